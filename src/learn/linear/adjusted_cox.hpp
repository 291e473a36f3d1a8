#pragma once
#include "stats/maximum_likelihood.hpp"
#include "survival/cox_likelihood.hpp"
#include "survival/cox_screen.hpp"

namespace progsig {
/// A Cox model extended one column at a time, with each gene's adjusted score test. Rows are those of the risk sets.
class AdjustedCox {
public:
    /// `risk_sets` must outlive this object.
    AdjustedCox(const RiskSets& risk_sets, Matrix columns);
    void add_column(Values column);

    [[nodiscard]] const Matrix& columns() const { return columns_; }
    [[nodiscard]] const Regression& fit() const { return fit_; }
    /// Each gene's score at the model, and the part of its information that the model's columns do not explain.
    /// Both are 0 for a gene that those columns make redundant.
    [[nodiscard]] CoxScores compute_gene_scores(const Matrix& genes) const;

private:
    CoxLikelihood likelihood_;
    Matrix columns_;
    Regression fit_;
};
}  // namespace progsig
