#include "immune/cells/svr_fractions.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "immune/cells/linear_svr.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
struct SvrMixture {
    Vector fractions;
    double nu = missing;
    double rmse = infinity;
    double correlation = missing;
};

SvrMixture deconvolve_mixture(const LinearSvr& solver, const Matrix& signature, Vector mixture) {
    if (is_constant(mixture)) throw FitError("all its signature genes have the same value");
    standardise_values(mixture);
    SvrMixture best;
    for (const double nu : {0.25, 0.5, 0.75}) {
        Vector fractions = solver.fit(mixture, nu).weights;
        for (double& fraction : fractions) fraction = std::max(fraction, 0.0);
        const double total = compute_sum(fractions);
        if (total == 0) continue;
        for (double& fraction : fractions) fraction /= total;
        const Vector fitted = multiply_matrix(signature, fractions);
        double sum_of_squares = 0;
        for (size_t g = 0; g < fitted.size(); ++g)
            sum_of_squares += (fitted[g] - mixture[g]) * (fitted[g] - mixture[g]);
        const double rmse = std::sqrt(sum_of_squares / fitted.size());
        if (rmse < best.rmse) best = {fractions, nu, rmse, compute_pearson_correlation(fitted, mixture)};
    }
    if (best.fractions.empty()) throw FitError("no cell type has a positive weight");
    return best;
}

/// Returns the correlations of mixtures sampled from all the cohort's values. A failed fit counts as -1.
Vector compute_null_mixture_correlations(const LinearSvr& solver, const Matrix& signature, Values pool,
                                         const SvrFractionOptions& options) {
    return parallel_map(options.permutation_count, [&](size_t draw) {
        Random random(options.seed, "nusvr null", draw);
        Vector mixture(signature.row_count());
        for (double& value : mixture) value = pool[random.draw_index(pool.size())];
        try {
            return deconvolve_mixture(solver, signature, mixture).correlation;
        } catch (const FitError&) {
            return -1.0;
        }
    });
}
}  // namespace

Estimates estimate_svr_fractions(const Transcriptome& expression, const Profiles& signature,
                                 const SvrFractionOptions& options) {
    Estimates estimates(expression.samples(), signature.cell_types, {"nu", "rmse", "correlation", "p"});
    const Overlap overlap("signature", expression.find_columns(signature.genes));
    estimates.record_coverage(overlap.coverage, options.min_coverage);
    const Matrix mixtures = expression.get_linear(overlap.column_indices);
    Matrix profiles = signature.values.select_rows(overlap.gene_indices);
    standardise_values(profiles.values());

    const LinearSvr solver(profiles);
    const Vector null = compute_null_mixture_correlations(solver, profiles, mixtures.values(), options);
    estimates.fill_rows([&](size_t i) {
        SvrMixture fit = deconvolve_mixture(solver, profiles, mixtures.copy_row(i));
        const double extreme_count =
            std::count_if(null.begin(), null.end(), [&](double r) { return r >= fit.correlation; });
        append(fit.fractions, Vector{fit.nu, fit.rmse, fit.correlation,
                                     null.empty() ? missing : (extreme_count + 1) / (null.size() + 1)});
        return fit.fractions;
    });
    return estimates;
}
}  // namespace progsig
