#include "learn/linear/adjusted_cox.hpp"

#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
AdjustedCox::AdjustedCox(const RiskSets& risk_sets, Matrix columns)
    : likelihood_(risk_sets), columns_(std::move(columns)), fit_(maximise_likelihood(likelihood_, columns_)) {}

void AdjustedCox::add_column(Values column) {
    columns_.append_column(column);
    fit_ = maximise_likelihood(likelihood_, columns_, fit_.get_zero_filled_coefficients());
}

CoxScores AdjustedCox::compute_gene_scores(const Matrix& genes) const {
    CoxScores scores{multiply_matrix(genes, likelihood_.residuals(), Transpose::yes),
                     likelihood_.compute_information_diagonals(genes).copy_row(0)};
    const Indices estimable_indices =
        find_indices(columns_.column_count(), [&](size_t k) { return !std::isnan(fit_.coefficients[k]); });
    const Matrix cross_information =
        likelihood_.compute_cross_information(columns_.select_columns(estimable_indices), genes);
    const Matrix weights = multiply_matrix(
        fit_.covariance.select_columns(estimable_indices).select_rows(estimable_indices), cross_information);
    for (size_t j = 0; j < genes.column_count(); ++j) {
        const double explained = compute_dot_product(cross_information.column(j), weights.column(j));
        scores.information[j] -= explained;
        if (scores.information[j] < 1e-9 * (1e-6 + explained)) scores.score[j] = scores.information[j] = 0;
    }
    return scores;
}
}  // namespace progsig
