#include "learn/linear/penalised_solver.hpp"

#include <algorithm>

#include "core/progress.hpp"
#include "stats/linear_algebra.hpp"

namespace progsig {
namespace {
constexpr size_t proximal_step_limit = 200;
// Up to this many columns, a smaller working set saves less than recomputing the information matrix costs.
constexpr size_t min_working_set_size = 64;
}  // namespace

PenalisedSolver::PenalisedSolver(const Likelihood& likelihood, FoldLanes lanes, Matrix x, size_t unpenalised_count,
                                 double alpha, Values start)
    : likelihood_(likelihood.clone_for_subsets(std::move(lanes.included))),
      patient_counts_(std::move(lanes.patient_counts)),
      x_(std::move(x)),
      original_indices_(make_index_range(x_.column_count())),
      unpenalised_count_(unpenalised_count),
      working_set_size_(std::min(x_.column_count(), unpenalised_count + min_working_set_size)),
      alpha_(alpha),
      penalties_{patient_counts_, patient_counts_, patient_counts_},
      eta_(patient_counts_.size(), x_.row_count()),
      coefficients_(patient_counts_.size(), x_.column_count()),
      gradient_(coefficients_),
      gradient_error_(coefficients_) {
    for (size_t j = 0; j < start.size(); ++j) {
        std::ranges::fill(coefficients_.column(j), start[j]);
        if (start[j] == 0 || j < working_set_size_) continue;
        std::ranges::swap_ranges(x_.column(j), x_.column(working_set_size_));
        std::ranges::swap_ranges(coefficients_.column(j), coefficients_.column(working_set_size_));
        std::swap(original_indices_[j], original_indices_[working_set_size_++]);
    }
    evaluate_gradient();
    update_hessian();
}

Vector PenalisedSolver::get_coefficients() const {
    Vector original(x_.column_count());
    for (size_t j = 0; j < working_set_size_; ++j) original[original_indices_[j]] = coefficients_(0, j);
    return original;
}

void PenalisedSolver::evaluate_gradient() {
    const size_t lane_count = patient_counts_.size();
    gemm(Transpose::no, Transpose::yes, lane_count, x_.row_count(), working_set_size_, 1.0,
         coefficients_.values().data(), lane_count, x_.values().data(), x_.row_count(), 0.0, eta_.values().data(),
         lane_count);
    likelihood_->evaluate(eta_.values());
    gemm(Transpose::no, Transpose::no, lane_count, x_.column_count(), x_.row_count(), 1.0,
         likelihood_->residuals().data(), lane_count, x_.values().data(), x_.row_count(), 0.0,
         gradient_.values().data(), lane_count);
}

bool PenalisedSolver::expand_working_set(double threshold_fraction) {
    const auto exceeds_threshold = [&](size_t j, double fraction) {
        for (size_t lane = 0; lane < patient_counts_.size(); ++lane)
            if (std::abs(gradient_(lane, j)) > fraction * penalties_.lasso[lane]) return true;
        return false;
    };
    size_t first = working_set_size_;
    while (first < x_.column_count() && !exceeds_threshold(first, threshold_fraction)) ++first;
    if (first == x_.column_count()) return false;
    for (size_t j = working_set_size_; j < x_.column_count(); ++j) {
        if (!exceeds_threshold(j, 0.9)) continue;
        std::ranges::swap_ranges(x_.column(j), x_.column(working_set_size_));
        std::ranges::swap_ranges(gradient_.column(j), gradient_.column(working_set_size_));
        std::swap(original_indices_[j], original_indices_[working_set_size_++]);
    }
    return true;
}

void PenalisedSolver::update_hessian() {
    hessian_ = working_set_size_ == x_.column_count()
                   ? likelihood_->compute_information(x_, 0)
                   : likelihood_->compute_information(x_.select_columns(make_index_range(working_set_size_)), 0);
    hessian_eta_ = eta_.copy_row(0);
}

bool PenalisedSolver::is_hessian_stale() const {
    double squares = 0;
    for (size_t i = 0; i < x_.row_count(); ++i)
        squares += (eta_(0, i) - hessian_eta_[i]) * (eta_(0, i) - hessian_eta_[i]);
    return squares > 0.2 * 0.2 * static_cast<double>(x_.row_count());
}

Vector PenalisedSolver::compute_objectives() const {
    Vector values(patient_counts_.size());
    for (size_t lane = 0; lane < values.size(); ++lane) values[lane] = likelihood_->log_likelihood(lane);
    for (size_t j = unpenalised_count_; j < working_set_size_; ++j)
        for (size_t lane = 0; lane < values.size(); ++lane) {
            const double magnitude = std::abs(coefficients_(lane, j));
            values[lane] -= magnitude * (penalties_.lasso[lane] + magnitude * penalties_.ridge[lane] / 2);
        }
    return values;
}

Vector PenalisedSolver::propose_step(double tolerance) {
    proposal_ = coefficients_;
    run_coordinate_descent(hessian_, unpenalised_count_, penalties_, tolerance / 20, proposal_, predicted_gradient_);
    Vector gains(patient_counts_.size());
    for (size_t j = 0; j < working_set_size_; ++j)
        for (size_t lane = 0; lane < gains.size(); ++lane) {
            const double step = proposal_(lane, j) - coefficients_(lane, j);
            const double ridge = j < unpenalised_count_ ? 0 : penalties_.ridge[lane];
            gains[lane] += step * (gradient_(lane, j) - predicted_gradient_(lane, j) + ridge * step);
        }
    return gains;
}

void PenalisedSolver::apply_step(double tolerance, bool adapt_curvature) {
    const Vector before = compute_objectives();
    const Matrix old_gradient = gradient_;
    std::swap(coefficients_, proposal_);
    const Matrix& previous = proposal_;
    evaluate_gradient();
    for (size_t k = 0; k < working_set_size_ * patient_counts_.size(); ++k)
        gradient_error_.values()[k] += gradient_.values()[k] - predicted_gradient_.values()[k];

    const Vector after = compute_objectives();
    bool is_reverted = false;
    for (size_t lane = 0; lane < after.size(); ++lane) {
        double& curvature = penalties_.curvature[lane];
        if (!(after[lane] >= before[lane] - tolerance - 1e-13 * std::abs(before[lane]))) {
            for (size_t j = 0; j < working_set_size_; ++j) coefficients_(lane, j) = previous(lane, j);
            curvature *= 3;
            is_reverted = true;
        } else if (adapt_curvature) {  // the curvature observed along the step (Barzilai and Borwein 1988)
            double observed = 0;
            double expected = 0;
            for (size_t j = 0; j < working_set_size_; ++j) {
                const double step = coefficients_(lane, j) - previous(lane, j);
                observed += step * (old_gradient(lane, j) - gradient_(lane, j));
                expected += step * (old_gradient(lane, j) - predicted_gradient_(lane, j));
            }
            if (expected > tolerance) curvature *= std::clamp(observed / expected, 0.5, 2.0);
        }
    }
    if (is_reverted) evaluate_gradient();
}

void PenalisedSolver::solve(double lambda, double tolerance) {
    for (size_t lane = 0; lane < patient_counts_.size(); ++lane) {
        penalties_.curvature[lane] = patient_counts_[lane] / patient_counts_[0];
        penalties_.lasso[lane] = patient_counts_[lane] * lambda * alpha_;
        penalties_.ridge[lane] = patient_counts_[lane] * lambda * (1 - alpha_);
    }
    if (expand_working_set(0.97) || is_hessian_stale()) update_hessian();
    predicted_gradient_ = gradient_;
    for (size_t k = 0; k < working_set_size_ * patient_counts_.size(); ++k)
        predicted_gradient_.values()[k] += gradient_error_.values()[k];
    propose_step(tolerance);
    apply_step(tolerance, false);

    for (size_t step = 1; step < proximal_step_limit; ++step) {
        throw_if_cancelled();
        const bool is_expanded = expand_working_set(1);
        if (is_expanded || is_hessian_stale()) update_hessian();
        predicted_gradient_ = gradient_;
        if (std::ranges::max(propose_step(tolerance)) < tolerance) break;
        apply_step(tolerance, true);
        if (step > 1) std::ranges::fill(gradient_error_.values(), 0);
    }
}
}  // namespace progsig
