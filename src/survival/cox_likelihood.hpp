#pragma once
#include "stats/likelihood.hpp"
#include "survival/risk_sets.hpp"

namespace progsig {
/// Cox's (1972) log partial likelihood, with r = exp(eta):
///     l = sum over events e of [eta_e - log D_e],    D_e = sum of r over the risk set - f_e sum of r over e's ties,
/// where the k-th of d tied events has f = k / d (k from 0) by Efron's rule and f = 0 by Breslow's.
/// Rows are those of the risk sets, which must outlive this object. Its residuals are the martingale residuals.
class CoxLikelihood final : public Likelihood {
public:
    /// One lane that includes every row.
    explicit CoxLikelihood(const RiskSets& risk_sets) : CoxLikelihood(risk_sets, Matrix(1, risk_sets.row_count(), 1)) {}
    CoxLikelihood(const RiskSets& risk_sets, Matrix included);
    explicit CoxLikelihood(RiskSets&&) = delete;

    void evaluate(Values eta) override;
    /// sum over rows of expected x x' - sum over events of mean mean'.
    [[nodiscard]] Matrix compute_information(const Matrix& x, size_t lane) const override;
    /// The cross-validated partial likelihood of Verweij and van Houwelingen (1993), as a deviance.
    [[nodiscard]] Vector compute_held_out_deviances() override;
    [[nodiscard]] double get_saturated_log_likelihood(size_t lane) const override;
    [[nodiscard]] std::unique_ptr<Likelihood> clone_for_subsets(Matrix included) const override;

    /// The diagonal of each lane's information, lanes x features, in time linear in the features.
    [[nodiscard]] Matrix compute_information_diagonals(const Matrix& x) const;
    /// The block of lane 0's information between the columns of `narrow` and of `wide`, in time linear in the latter.
    [[nodiscard]] Matrix compute_cross_information(const Matrix& narrow, const Matrix& wide) const;
    /// The risk-weighted mean of x at each event, in the order of RiskSets::event_rows; 0 at an event outside the lane.
    /// An event's x minus this is its Schoenfeld residual, once the means of tied events are averaged.
    [[nodiscard]] Matrix compute_risk_set_means(const Matrix& x, size_t lane = 0) const;

    /// Intermediate values shared by the kernels; each is lanes x rows, or lanes x events.
    struct Terms {
        Matrix eta;       // clamped, so that no sum overflows
        Matrix risk;      // exp(eta), also for rows outside the lane
        Matrix expected;  // a row's expected number of events under the model
        Matrix fraction;  // f_e
        Matrix inverse;   // 1 / D_e, or 0
    };

private:
    const RiskSets& risk_sets_;
    Terms terms_;
    Vector saturated_;
    Vector all_fractions_;  // f_e and the saturated likelihood with all rows included
    double all_saturated_ = 0;
};

/// Observed minus expected events at the linear predictor `eta`, one per patient of y.
[[nodiscard]] Vector compute_martingale_residuals(const Survival& y, Values eta, Ties ties = Ties::efron);
/// The log partial likelihood of the linear predictor `eta`, which has one value per patient of y.
[[nodiscard]] double compute_cox_log_likelihood(const Survival& y, Values eta, Ties ties = Ties::efron);
}  // namespace progsig
