#pragma once
#include "omics/regulators.hpp"
#include "study/discover/candidate_inputs.hpp"
#include "study/discover/purity.hpp"

namespace progsig {
struct RegulatorConfig {
    enum class CallRule { error_controlled, published };
    CandidateInputs data;
    PuritySource purity;
    RegulatorOptions screen;
    CallRule call_rule = CallRule::error_controlled;
    bool include_all_pairs = true;  // if false, the table contains only the pairs that meet the published rule

    void declare_options(Options& options);
};
/// Produces `regulators` (one row per pair), `regulator_calls` (one row per regulator) and `regulator_pathways`.
[[nodiscard]] StepResult find_regulators(const Cohort& cohort, const RegulatorConfig& config, std::uint64_t seed,
                                         const CacheKey& cache_key, const StepInput* input = nullptr);
[[nodiscard]] Results run_regulators(const MatrixFilePair& files, RegulatorConfig config, std::uint64_t seed,
                                     const CacheKey& cache_key = {});
}  // namespace progsig
