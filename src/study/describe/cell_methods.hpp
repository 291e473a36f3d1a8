#pragma once
#include "core/options.hpp"
#include "study/describe/sample_method.hpp"
#include "study/discover/sample_scores.hpp"

namespace progsig {
struct CellOptions {
    enum class Platform { detect, rnaseq, array };

    InputSource sets = "immune28";
    bool raw = false;
    EstimateSource estimate;
    InputSource markers = "mcpcounter_genes";
    InputSource signature = "abis_rnaseq";
    size_t permutation_count = 500;
    double max_p = 1;
    InputSource epic_reference = "epic_tref";
    InputSource epic_mrna;  // empty: EPIC's mRNA amounts with EPIC's profiles, otherwise none
    InputSource timer_reference;
    InputSource timer_markers = "timer_markers";
    std::string cancer;
    Platform platform = Platform::detect;
    bool tumour = true;
    bool all_aliases = false;
    double min_coverage = default_min_coverage;
};
void declare_options(Options& options, CellOptions& values);

/// Returns the named cell-type methods, or every one for "all". Throws InputError for an unknown name.
[[nodiscard]] std::vector<SampleMethod> make_cell_methods(const Names& names, const CellOptions& options,
                                                          std::uint64_t seed);
}  // namespace progsig
