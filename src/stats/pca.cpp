#include "stats/pca.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
Pca compute_pca(Matrix x, const PcaOptions& options) {
    for (size_t j = 0; j < x.column_count(); ++j) {
        const Scaling scaling = standardise_values(x.column(j));
        if (!options.scale)
            for (double& value : x.column(j)) value *= scaling.sd;
    }
    const double total = compute_dot_product(x.values(), x.values());
    if (!(total > 0)) throw FitError("PCA is undefined: all features are constant");

    const bool is_wide = x.column_count() > x.row_count();
    const EigenSystem eigen =
        compute_symmetric_eigensystem(compute_gram_matrix(x, is_wide ? Transpose::yes : Transpose::no),
                                      std::min({options.component_count, x.row_count(), x.column_count()}));
    Pca pca;
    for (size_t k = 0; k < eigen.values.size() && eigen.values[k] > 1e-12 * total; ++k) {
        const Values vector = eigen.vectors.column(k);
        Vector loading = is_wide ? multiply_matrix(x, vector, Transpose::yes) : Vector(vector.begin(), vector.end());
        const double signed_norm =
            std::copysign(std::sqrt(compute_dot_product(loading, loading)), compute_sum(loading));
        for (double& value : loading) value /= signed_norm;
        pca.loadings.append_column(loading);
        pca.variance_proportions.push_back(eigen.values[k] / total);
    }
    pca.scores = multiply_matrix(x, pca.loadings);
    return pca;
}
}  // namespace progsig
