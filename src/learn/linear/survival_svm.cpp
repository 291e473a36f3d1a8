#include "learn/linear/survival_svm.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/progress.hpp"
#include "learn/linear/design.hpp"
#include "stats/hinge_fit.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"
#include "survival/risk_sets.hpp"

namespace progsig {
namespace {
Fit fit_svm_weights(const TrainingSet& data, const std::function<Vector(const Matrix&)>& solve) {
    const CentredDesign design = make_centred_design(data);
    const Vector weights = solve_in_row_space(design.x, solve);
    if (!(compute_dot_product(weights, weights) > 1e-14))
        throw FitError("the best fit gives every patient the same score");
    return linear_fit(design.to_original_coefficients(weights));
}

/// The weights of x in a prediction of time with an intercept for each stratum. Every patient has a hinge term for
/// underprediction, and each event a second one for overprediction.
Vector regress_time(const Matrix& x, const Survival& y, double cost) {
    Indices patients = make_index_range(y.size());
    append(patients, find_indices(y.size(), [&](size_t i) { return y.event[i] != 0; }));
    const size_t stratum_count = y.stratum.empty() ? 1 : std::ranges::max(y.stratum) + 1;
    Matrix hinges = concatenate_columns(x.select_rows(patients), Matrix(patients.size(), stratum_count));
    for (size_t k = 0; k < patients.size(); ++k) hinges(k, x.column_count() + y.get_stratum(patients[k])) = 1;
    Vector targets = select_elements(y.time, patients);
    const auto apply_signed_cost = [&](std::span<double> column) {
        for (size_t k = 0; k < column.size(); ++k) column[k] *= k < y.size() ? cost : -cost;
    };
    apply_signed_cost(targets);
    for (size_t j = 0; j < hinges.column_count(); ++j) apply_signed_cost(hinges.column(j));
    Vector weights = minimise_hinge_loss(std::move(hinges), std::move(targets), x.column_count());
    weights.resize(x.column_count());
    return weights;
}

/// The comparable pairs that violate the margin, never enumerated explicitly: a Fenwick tree over the ranks of the
/// scores sums over a patient's partners in O(log n).
class ViolatedPairs {
public:
    ViolatedPairs(const RiskSets& risk_sets, const Vector& scores)
        : risk_sets_(&risk_sets), rank_(scores.size()), margin_rank_(rank_) {
        const Indices order = argsort_descending(scores);
        size_t margin_rank = 0;
        for (size_t k = 0; k < order.size(); ++k) {
            while (margin_rank < order.size() && scores[order[margin_rank]] > scores[order[k]] - 1) ++margin_rank;
            rank_[order[k]] = k;
            margin_rank_[order[k]] = margin_rank;
        }
    }

    /// For each event, the sum of `values` (any number x rows) over the partners who survive longer.
    [[nodiscard]] Matrix sum_over_survivors(const Matrix& values) const {
        Matrix sums(values.row_count(), values.column_count());
        Matrix tree = sums;
        for (const RiskSets::Time& time : risk_sets_->times()) {
            if (time.is_stratum_start) std::ranges::fill(tree.values(), 0);
            for (size_t j = time.begin; j < time.first_event; ++j) add_to_tree(tree, rank_[j], values.column(j));
            for (size_t i = time.first_event; i < time.end; ++i) add_prefix_sum(tree, margin_rank_[i], sums.column(i));
            for (size_t j = time.first_event; j < time.end; ++j) add_to_tree(tree, rank_[j], values.column(j));
        }
        return sums;
    }

    /// For each row, the sum over the partners with an earlier event.
    [[nodiscard]] Matrix sum_over_events(const Matrix& values) const {
        const size_t n = values.column_count();
        Matrix sums(values.row_count(), n);
        Matrix tree = sums;
        for (size_t t = risk_sets_->times().size(); t-- > 0;) {
            const RiskSets::Time& time = risk_sets_->times()[t];
            for (size_t j = time.first_event; j < time.end; ++j) add_prefix_sum(tree, n - rank_[j], sums.column(j));
            for (size_t i = time.first_event; i < time.end; ++i)
                add_to_tree(tree, n - margin_rank_[i], values.column(i));
            for (size_t j = time.begin; j < time.first_event; ++j) add_prefix_sum(tree, n - rank_[j], sums.column(j));
            if (time.is_stratum_start) std::ranges::fill(tree.values(), 0);
        }
        return sums;
    }

private:
    static void add_to_tree(Matrix& tree, size_t index, Values values) {
        for (; index < tree.column_count(); index |= index + 1)
            for (size_t k = 0; k < values.size(); ++k) tree(k, index) += values[k];
    }
    static void add_prefix_sum(const Matrix& tree, size_t end, std::span<double> sums) {
        for (; end > 0; end &= end - 1)
            for (size_t k = 0; k < sums.size(); ++k) sums[k] += tree(k, end - 1);
    }

    const RiskSets* risk_sets_;
    Indices rank_;         // from the highest score
    Indices margin_rank_;  // the number of scores above this one minus the margin
};

/// The ranking objective at some weights, divided by the cost.
struct RankingPoint {
    Vector weights;
    ViolatedPairs pairs;
    Vector partner_counts;  // one per row
    Vector gradient;
    double objective = 0;
};

RankingPoint evaluate_ranking_objective(const Matrix& x, const RiskSets& risk_sets, double cost, Vector weights) {
    const Vector scores = multiply_matrix(x, weights);
    RankingPoint point{std::move(weights), ViolatedPairs(risk_sets, scores), Vector(x.row_count())};
    Matrix terms(2, x.row_count(), 1);
    for (size_t i = 0; i < x.row_count(); ++i) terms(1, i) = scores[i];
    const Matrix survivors = point.pairs.sum_over_survivors(terms);
    const Matrix events = point.pairs.sum_over_events(terms);
    Vector derivatives(x.row_count());
    for (size_t i = 0; i < x.row_count(); ++i) {
        const double as_event = survivors(0, i) * (1 - scores[i]) + survivors(1, i);  // sums of 1 - (s_i - s_j)
        const double as_survivor = events(0, i) * (1 + scores[i]) - events(1, i);
        point.partner_counts[i] = survivors(0, i) + events(0, i);
        derivatives[i] = as_survivor - as_event;
        point.objective += (as_event + derivatives[i] * scores[i]) / 2;
    }
    point.gradient = multiply_matrix(x, derivatives, Transpose::yes);
    for (size_t j = 0; j < x.column_count(); ++j) point.gradient[j] += point.weights[j] / cost;
    point.objective += compute_dot_product(point.weights, point.weights) / (2 * cost);
    return point;
}

/// Newton's method with step halving. The objective is piecewise quadratic, so it terminates at the exact optimum.
Vector fit_ranking_weights(const Matrix& x, const RiskSets& risk_sets, double cost) {
    const Matrix x_transposed = x.transpose();
    RankingPoint point = evaluate_ranking_objective(x, risk_sets, cost, Vector(x.column_count()));
    for (size_t iteration = 0; iteration < 200; ++iteration) {
        throw_if_cancelled();
        // The sum over pairs of (x_i - x_j)(x_i - x_j)' is H + H', for this H.
        Matrix terms = point.pairs.sum_over_survivors(x_transposed);
        for (size_t i = 0; i < x.row_count(); ++i)
            for (size_t j = 0; j < x.column_count(); ++j)
                terms(j, i) = point.partner_counts[i] / 2 * x_transposed(j, i) - terms(j, i);
        Matrix hessian = multiply_matrix(terms, x);
        for (size_t j = 0; j < x.column_count(); ++j) {
            for (size_t k = j; k < x.column_count(); ++k) hessian(k, j) += hessian(j, k);
            hessian(j, j) += 1 / cost;
        }
        const auto factor = Cholesky::from_matrix(std::move(hessian));
        if (!factor) throw FitError("the cost is too large for these genes; lower svm_cost");
        const Vector step = factor->solve(point.gradient);
        if (compute_dot_product(step, point.gradient) < 1e-12 * point.objective) break;
        for (int halving_count = 0;; ++halving_count) {
            if (halving_count == 30) return point.weights;
            Vector candidate = point.weights;
            for (size_t j = 0; j < candidate.size(); ++j) candidate[j] -= std::ldexp(step[j], -halving_count);
            RankingPoint next = evaluate_ranking_objective(x, risk_sets, cost, std::move(candidate));
            if (next.objective >= point.objective) continue;
            point = std::move(next);
            break;
        }
    }
    return point.weights;
}
}  // namespace

Fit fit_regression_svm(const TrainingSet& data, const LearnOptions& options) {
    return fit_svm_weights(data, [&](const Matrix& x) {
        Vector weights = regress_time(x, data.y, options.svm_cost);
        for (double& weight : weights) weight = -weight;
        return weights;
    });
}

Fit fit_ranking_svm(const TrainingSet& data, const LearnOptions& options) {
    const RiskSets risk_sets(data.y);
    return fit_svm_weights(data, [&](const Matrix& x) {
        return fit_ranking_weights(x.select_rows(risk_sets.patients()), risk_sets, options.svm_cost);
    });
}
}  // namespace progsig
