#pragma once
#include "immune/estimates.hpp"

namespace progsig {
struct SvrFractionOptions {
    size_t permutation_count = 500;  // 0 gives no p-values
    double min_coverage = default_min_coverage;
    std::uint64_t seed = 1;
};

/// The CIBERSORT method (Newman et al. 2015). The signature matrix is standardised as a whole and each sample over the
/// shared genes; of nu = 0.25, 0.5 and 0.75 the fit of lowest RMSE is selected; negative weights become 0 and the
/// others sum to 1. Diagnostics: nu, rmse, correlation, and p, the fraction of random mixtures that correlate as
/// highly.
[[nodiscard]] Estimates estimate_svr_fractions(const Transcriptome& expression, const Profiles& signature,
                                               const SvrFractionOptions& options = {});
}  // namespace progsig
