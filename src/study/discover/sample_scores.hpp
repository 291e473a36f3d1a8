#pragma once
#include "core/input_source.hpp"
#include "omics/estimate.hpp"

namespace progsig {
class Options;

/// The sources of ESTIMATE's reference data: resource names or user-supplied files.
struct EstimateSource {
    InputSource sets = "estimate_sets";
    InputSource genes = "estimate_common_genes";

    void declare_options(Options& options);
    [[nodiscard]] InputSources get_resources() const { return {sets, genes}; }
    [[nodiscard]] EstimateReference load_reference() const;
};
}  // namespace progsig
