#include "stats/hinge_fit.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/progress.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

// Each hinge is a constraint a_k'z + xi_k - target_k = s_k >= 0. Its multiplier alpha_k lies in (0, 1), and xi_k >= 0
// has the multiplier 1 - alpha_k.
namespace progsig {
namespace {
/// An iterate or a search direction.
struct HingePoint {
    Vector z;
    Vector alpha;
    Vector slack;       // s
    Vector hinge_loss;  // xi
};

class HingeNewton {
public:
    /// Starts from z = 0. Each step reduces the residual of A'alpha = costs + (w, 0) at least as much as the gap.
    explicit HingeNewton(HingeProblem& problem) : problem_(problem), n_(problem.targets.size()) {
        point_ = {Vector(problem.costs.size()), Vector(n_, problem.initial_multiplier), Vector(n_), Vector(n_)};
        const double initial_offset =
            initial_offset_scale * std::sqrt(compute_dot_product(problem.targets, problem.targets) / n_);
        for (size_t k = 0; k < n_; ++k) {
            point_.hinge_loss[k] = std::max(problem.targets[k], 0.0) + initial_offset;
            point_.slack[k] = point_.hinge_loss[k] - problem.targets[k];
        }
        step_ = point_;
        for (Vector* work :
             {&weight_, &inverse_alpha_, &inverse_complement_, &target_slack_, &target_loss_, &workspace_})
            work->resize(n_);
    }

    [[nodiscard]] const Vector& z() const { return point_.z; }

    /// Primal minus dual objective: sum of alpha s + (1 - alpha) xi.
    [[nodiscard]] double compute_duality_gap() const {
        return compute_dot_product(point_.alpha, point_.slack) + compute_sum(point_.hinge_loss) -
               compute_dot_product(point_.alpha, point_.hinge_loss);
    }
    [[nodiscard]] double compute_objective() const {
        const Values w(point_.z.data(), problem_.penalised_count);
        return compute_dot_product(w, w) / 2 + compute_dot_product(problem_.costs, point_.z) +
               compute_sum(point_.hinge_loss);
    }

    /// One predictor-corrector step. False if the system has become too ill-conditioned to factor.
    bool take_step(double current_gap) {
        throw_if_cancelled();
        const auto factor = Cholesky::from_matrix(compute_normal_matrix());
        if (!factor) return false;
        std::ranges::fill(target_slack_, 0);
        std::ranges::fill(target_loss_, 0);
        find_direction(*factor);
        // The predictor would scale the gap by 1 - length; the larger that factor, the stronger the centring.
        const double remaining_fraction = 1 - compute_max_step_length();
        const double target = remaining_fraction * remaining_fraction * current_gap / (2 * n_);
        for (size_t k = 0; k < n_; ++k) {
            target_slack_[k] = (target - step_.alpha[k] * step_.slack[k]) * inverse_alpha_[k];
            target_loss_[k] = (target + step_.alpha[k] * step_.hinge_loss[k]) * inverse_complement_[k];
        }
        find_direction(*factor);
        const double length = 0.995 * compute_max_step_length();
        for (const auto member : {&HingePoint::z, &HingePoint::alpha, &HingePoint::slack, &HingePoint::hinge_loss})
            add_scaled_vector(point_.*member, length, step_.*member);
        return true;
    }

private:
    static constexpr double initial_offset_scale = 0.1;

    /// H + A'DA, where D = 1 / (xi / (1 - alpha) + s / alpha) and H is 1 on the diagonal for w.
    Matrix compute_normal_matrix() {
        for (size_t k = 0; k < n_; ++k) inverse_alpha_[k] = 1 / point_.alpha[k];
        for (size_t k = 0; k < n_; ++k) inverse_complement_[k] = 1 / (1 - point_.alpha[k]);
        for (size_t k = 0; k < n_; ++k)
            weight_[k] = 1 / (point_.hinge_loss[k] * inverse_complement_[k] + point_.slack[k] * inverse_alpha_[k]);
        Matrix normal = problem_.compute_weighted_gram(weight_);
        // An unpenalised term may have no finite optimum; a tiny ridge penalty keeps the system nonsingular.
        for (size_t j = 0; j < normal.row_count(); ++j) normal(j, j) += j < problem_.penalised_count ? 1 : 1e-10;
        return normal;
    }

    /// Newton's direction towards alpha s = alpha target_slack and (1 - alpha) xi = (1 - alpha) target_loss.
    void find_direction(const Cholesky& factor) {
        for (size_t k = 0; k < n_; ++k)
            step_.alpha[k] = weight_[k] * (target_slack_[k] - point_.slack[k] - target_loss_[k] + point_.hinge_loss[k]);
        for (size_t k = 0; k < n_; ++k) workspace_[k] = point_.alpha[k] + step_.alpha[k];
        Vector rhs = problem_.multiply_transposed(workspace_);
        add_scaled_vector(rhs, -1, problem_.costs);
        add_scaled_vector({rhs.data(), problem_.penalised_count}, -1, point_.z);
        step_.z = factor.solve(rhs);

        const Vector margin_step = problem_.compute_margins(step_.z);
        for (size_t k = 0; k < n_; ++k) step_.alpha[k] -= weight_[k] * margin_step[k];
        for (size_t k = 0; k < n_; ++k)
            step_.slack[k] = target_slack_[k] - point_.slack[k] * (1 + step_.alpha[k] * inverse_alpha_[k]);
        for (size_t k = 0; k < n_; ++k)
            step_.hinge_loss[k] =
                target_loss_[k] - point_.hinge_loss[k] * (1 - step_.alpha[k] * inverse_complement_[k]);
    }

    /// Returns the step length, at most 1, at which the direction first reaches a bound.
    double compute_max_step_length() {
        for (size_t k = 0; k < n_; ++k)
            workspace_[k] =
                std::max(std::max(-step_.alpha[k] * inverse_alpha_[k], step_.alpha[k] * inverse_complement_[k]),
                         std::max(-step_.slack[k] / point_.slack[k], -step_.hinge_loss[k] / point_.hinge_loss[k]));
        return 1 / std::max(1.0, *std::ranges::max_element(workspace_));
    }

    HingeProblem& problem_;
    size_t n_;
    HingePoint point_;
    HingePoint step_;
    Vector weight_, inverse_alpha_, inverse_complement_, target_slack_, target_loss_, workspace_;
};

class DenseHinges final : public HingeProblem {
public:
    explicit DenseHinges(Matrix a) : a_(std::move(a)), weighted_(a_.row_count(), a_.column_count()) {
        costs.resize(a_.column_count());
    }

    [[nodiscard]] Vector compute_margins(Values z) const override { return multiply_matrix(a_, z); }
    [[nodiscard]] Vector multiply_transposed(Values v) const override { return multiply_matrix(a_, v, Transpose::yes); }
    [[nodiscard]] Matrix compute_weighted_gram(Values weights) override {
        Vector sqrt_weights(weights.size());
        for (size_t k = 0; k < sqrt_weights.size(); ++k) sqrt_weights[k] = std::sqrt(weights[k]);
        for (size_t j = 0; j < a_.column_count(); ++j)
            for (size_t k = 0; k < sqrt_weights.size(); ++k) weighted_(k, j) = a_(k, j) * sqrt_weights[k];
        return compute_gram_matrix(weighted_);
    }

private:
    Matrix a_;
    Matrix weighted_;
};
}  // namespace

Vector minimise_hinge_loss(HingeProblem& problem) {
    constexpr size_t max_step_count = 200;
    constexpr double tolerance = 1e-9;  // on the gap, relative to the objective
    constexpr double acceptable_tolerance = 1e-5;
    HingeNewton newton(problem);
    double gap = newton.compute_duality_gap();
    for (size_t step_count = 0;
         gap > tolerance * (1 + newton.compute_objective()) && step_count < max_step_count && newton.take_step(gap);
         ++step_count)
        gap = newton.compute_duality_gap();
    if (!(gap <= acceptable_tolerance * (1 + newton.compute_objective())))
        throw FitError("the support vector machine did not converge");
    return newton.z();
}

Vector minimise_hinge_loss(Matrix a, Vector targets, size_t penalised_count) {
    DenseHinges problem(std::move(a));
    problem.targets = std::move(targets);
    problem.penalised_count = penalised_count;
    return minimise_hinge_loss(problem);
}
}  // namespace progsig
