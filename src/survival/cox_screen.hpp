#pragma once
#include "survival/risk_sets.hpp"

namespace progsig {
/// The score U and information I of each column's univariate Cox model at coefficient 0, summed over the strata.
/// Both are exactly 0 for a column that is constant within them. Cohorts may be pooled by adding their U and their I.
struct CoxScores {
    Vector score;
    Vector information;

    /// U / sqrt(I): standard normal under the null, positive if high values raise the hazard; 0 if I is 0.
    [[nodiscard]] double get_z_score(size_t j) const {
        return information[j] > 0 ? score[j] / std::sqrt(information[j]) : 0;
    }
};

/// One pass over x (patients x genes, finite). RiskSets(y, patients) restricts it to a fold without copying x.
[[nodiscard]] CoxScores cox_scores(const Matrix& x, const RiskSets& risk_sets);
[[nodiscard]] inline CoxScores cox_scores(const Matrix& x, const Survival& y) {
    return cox_scores(x, RiskSets(y));
}

/// A gene's univariate Cox model. The Wald values are `missing` unless `status` is `fitted`.
struct UnivariateCox {
    enum class Status {
        fitted,
        constant,   // within every risk set
        diverging,  // each event has the highest value of its risk set, or each the lowest
    };
    Status status = Status::constant;
    double coefficient = missing;
    double standard_error = missing;
    double z = missing;
    double p = missing;
    double score_z = missing;  // of the score test, which a diverging gene has too

    /// For ranking and thresholding: the Wald z, or the score z of a diverging gene. `missing` for a constant gene.
    [[nodiscard]] double get_ranking_z() const { return status == Status::fitted ? z : score_z; }
    [[nodiscard]] double get_ranking_p() const;
};

/// One fit for each column of x (patients x genes, finite), vectorised and parallelised over genes.
[[nodiscard]] std::vector<UnivariateCox> fit_univariate_cox(const Matrix& x, const RiskSets& risk_sets);
/// With Efron's ties.
[[nodiscard]] inline std::vector<UnivariateCox> fit_univariate_cox(const Matrix& x, const Survival& y) {
    return fit_univariate_cox(x, RiskSets(y));
}
}  // namespace progsig
