#pragma once
#include "learn/linear/coordinate_descent.hpp"
#include "learn/linear/fold_lanes.hpp"
#include "stats/likelihood.hpp"

namespace progsig {
/// Maximises l(b) - n lambda [alpha |b|_1 + (1 - alpha) |b|^2 / 2] for any likelihood, in every lane at once.
///
/// A proximal Newton method in which all lanes reuse the information matrix of lane 0, recomputed only after a large
/// change in that lane. Gradients are exact, so this approximation affects the step count but not the solution.
class PenalisedSolver {
public:
    /// The first `unpenalised_count` columns of x (rows x features) have no penalty. Every lane begins at `start`.
    PenalisedSolver(const Likelihood& likelihood, FoldLanes lanes, Matrix x, size_t unpenalised_count, double alpha,
                    Values start);

    /// Warm-starts from the last solution and iterates until a step would reduce the deviance by less than `tolerance`.
    void solve(double lambda, double tolerance);

    /// Of lane 0, in the original column order.
    [[nodiscard]] Vector get_coefficients() const;
    /// The likelihood, evaluated at the solution.
    [[nodiscard]] Likelihood& likelihood() { return *likelihood_; }

private:
    void evaluate_gradient();
    /// Adds the columns whose gradient is near the lasso threshold. Returns true if there were any.
    bool expand_working_set(double threshold_fraction);
    void update_hessian();
    [[nodiscard]] bool is_hessian_stale() const;
    [[nodiscard]] Vector compute_objectives() const;
    /// Finds the best step of the quadratic model with `predicted_gradient_` as its gradient, and returns each lane's
    /// gain.
    Vector propose_step(double tolerance);
    /// Accepts the proposal, except in lanes where it lowers the objective.
    void apply_step(double tolerance, bool adapt_curvature);

    std::unique_ptr<Likelihood> likelihood_;
    Vector patient_counts_;
    Matrix x_;                  // reordered so that the working columns come first
    Indices original_indices_;  // each column's index in the original x
    size_t unpenalised_count_;
    size_t working_set_size_;
    double alpha_;
    LanePenalties penalties_;
    Matrix hessian_;      // of the working columns
    Vector hessian_eta_;  // lane 0's predictor when it was formed
    Matrix eta_;          // lanes x rows
    // Each of these is lanes x features.
    Matrix coefficients_;
    Matrix gradient_;
    Matrix proposal_;
    Matrix predicted_gradient_;  // the gradient that the quadratic model predicts at the proposal
    Matrix gradient_error_;      // its error over the last lambda, which approximates its error over the next
};
}  // namespace progsig
