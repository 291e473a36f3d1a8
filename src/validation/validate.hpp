#pragma once
#include "core/input_source.hpp"
#include "core/options.hpp"
#include "scoring/risk_groups.hpp"

namespace progsig {
struct Signature;

/// An empty list of clinical variables selects the default of each analysis; `none` selects no variable.
struct ValidateOptions {
    enum class MissingDataMethod { complete_cases, impute };
    enum class OrdinalCoding { trend, levels };
    enum class TestFamily { ranks, parametric };
    enum class RocEstimator { weighted, nearest_neighbour, kaplan_meier };

    Vector horizons{1, 3, 5};  // years
    RocEstimator roc = RocEstimator::weighted;
    size_t resample_count = 200;
    Names adjust;
    Names strata;
    Names subgroups;
    Names binary;
    Names mutated;
    Names dichotomise;
    CutOffRule cut_rule = CutOffRule::median;
    OrdinalCoding ordered = OrdinalCoding::trend;
    MissingDataMethod missing_data_method = MissingDataMethod::complete_cases;
    size_t imputation_count = 20;
    TestFamily tests = TestFamily::ranks;
    std::string death_endpoint = "os";
    size_t single_gene_count = 50;
    size_t gene_curve_count = 4;
    InputSource signatures;  // published signatures to compare with
    double min_coverage = 0.5;

    /// Returns the median horizon, for analyses that use only one.
    [[nodiscard]] double get_main_horizon() const;
};
void declare_options(Options& options, ValidateOptions& values);

/// Throws before training the InputError that validate_scores() would throw after it: for a clinical variable or gene
/// that no cohort has, or an invalid signatures file.
void check_validation(std::span<const Cohort> cohorts, const ValidateOptions& options);

struct ValidationResults {
    Results results;
    std::optional<AddedValue> added_value_over_stage;
};

/// Runs every analysis that the cohorts' outcomes and clinical variables allow, other than compare_risk_groups().
/// `signature` is null for a user-supplied score. Each table is documented in the file that builds it. A table of
/// estimates has the columns cohort, basis, ..., patients, events, ..., status, and "pooled" rows (estimate_table.hpp).
[[nodiscard]] ValidationResults validate_scores(std::span<const ScoredCohort> cohorts, const Signature* signature,
                                                const ValidateOptions& options, std::uint64_t seed);
}  // namespace progsig
