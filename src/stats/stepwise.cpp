#include "stats/stepwise.hpp"

#include <algorithm>

#include "core/progress.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/logistic.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
// Moves are ranked by their Wald or score statistic, and refitted only if a likelihood ratio within this factor of it
// could give the lowest AIC. A rare 0/1 column without events attains the factor: its ratio is twice its statistic.
constexpr double statistic_margin_factor = 2;

/// A model that differs from the current one by one term, under the quadratic approximation of the likelihood.
struct StepwiseMove {
    double aic_lower_bound = 0;
    Indices column_indices;
    Vector start;
};

Matrix select_submatrix(const Matrix& square, const Indices& row_indices, const Indices& column_indices) {
    return square.select_columns(column_indices).select_rows(row_indices);
}

class StepwiseSearch {
public:
    StepwiseSearch(Likelihood& likelihood, const Matrix& x, const StepwiseOptions& options)
        : likelihood_(likelihood), x_(x), options_(options), terms_(options.terms) {
        if (terms_.empty())
            for (size_t j = options.fixed_count; j < x.column_count(); ++j) terms_.push_back({j});
    }

    StepwiseFit run_search() {
        const bool is_forward = options_.direction == StepDirection::forward;
        model_ = fit_model(make_index_range(is_forward ? options_.fixed_count : x_.column_count()), {});
        Vector history{compute_aic(model_)};
        while (model_.fit.has_converged() && !terms_.empty() &&
               model_.column_indices.size() < options_.max_column_count && apply_best_move())
            history.push_back(compute_aic(model_));
        const Indices order = argsort_ascending(Vector(model_.column_indices.begin(), model_.column_indices.end()));
        StepwiseFit result = fit_model(select_elements(model_.column_indices, order),
                                       select_elements(model_.fit.get_zero_filled_coefficients(), order));
        if (!model_.fit.has_converged()) result = fit_model(result.column_indices, {});
        result.aic = std::move(history);
        return result;
    }

private:
    static double compute_aic(const StepwiseFit& model) {
        return 2 * (static_cast<double>(model.column_indices.size()) - model.fit.log_likelihood);
    }

    StepwiseFit fit_model(Indices column_indices, Vector start) {
        Regression fit = maximise_likelihood(likelihood_, x_.select_columns(column_indices), std::move(start));
        if (fit.aliased_indices.empty()) return {std::move(column_indices), std::move(fit)};
        const auto is_independent = [&](size_t k) { return !std::ranges::binary_search(fit.aliased_indices, k); };
        return fit_model(select_elements(column_indices, find_indices(column_indices.size(), is_independent)), {});
    }

    /// Returns the indices of the term's columns within the current model.
    [[nodiscard]] Indices find_term_indices(const Indices& term) const {
        return find_indices(model_.column_indices.size(),
                            [&](size_t k) { return std::ranges::find(term, model_.column_indices[k]) != term.end(); });
    }

    /// Returns the score of every column of x, given `coefficients` for `column_indices` and zero for the others.
    Vector compute_scores(const Indices& column_indices, const Vector& coefficients) {
        Vector full_coefficients(x_.column_count());
        for (size_t k = 0; k < column_indices.size(); ++k) full_coefficients[column_indices[k]] = coefficients[k];
        likelihood_.evaluate(multiply_matrix(x_, full_coefficients));
        return multiply_matrix(x_, likelihood_.residuals(), Transpose::yes);
    }

    void propose_drops(std::vector<StepwiseMove>& moves, const Matrix& covariance) const {
        const Vector& coefficients = model_.fit.coefficients;
        const double aic = compute_aic(model_);
        for (const Indices& term : terms_) {
            const Indices term_indices = find_term_indices(term);
            if (term_indices.empty()) continue;
            const Vector dropped = select_elements(coefficients, term_indices);
            const Matrix covariances = covariance.select_columns(term_indices);
            const auto variance = Cholesky::from_matrix(covariances.select_rows(term_indices));
            if (!variance) continue;
            const Vector scaled_coefficients = variance->solve(dropped);
            const double lower_bound = aic +
                                       compute_dot_product(dropped, scaled_coefficients) / statistic_margin_factor -
                                       2 * static_cast<double>(term_indices.size());
            if (lower_bound >= aic) continue;
            Vector start = multiply_matrix(covariances, scaled_coefficients);
            for (size_t k = 0; k < start.size(); ++k) start[k] = coefficients[k] - start[k];
            const Indices remaining_indices =
                find_indices(start.size(), [&](size_t k) { return !std::ranges::binary_search(term_indices, k); });
            moves.push_back({lower_bound, select_elements(model_.column_indices, remaining_indices),
                             select_elements(start, remaining_indices)});
        }
    }

    void propose_additions(std::vector<StepwiseMove>& moves, const Matrix& covariance, const Vector& scores) const {
        for (const Indices& term : terms_) {
            if (!find_term_indices(term).empty()) continue;
            const Matrix cross_information = select_submatrix(information_, model_.column_indices, term);
            const Matrix explained =
                multiply_matrix(cross_information, multiply_matrix(covariance, cross_information), Transpose::yes);
            Matrix residual_information = select_submatrix(information_, term, term);
            for (size_t k = 0; k < residual_information.values().size(); ++k)
                residual_information.values()[k] -= explained.values()[k];
            for (size_t k = 0; k < term.size(); ++k)
                if (residual_information(k, k) < 1e-8 * explained(k, k)) residual_information(k, k) = 0;
            const Indices independent = find_independent_columns(residual_information);
            const auto factor = Cholesky::from_matrix(select_submatrix(residual_information, independent, independent));
            if (independent.empty() || !factor) continue;
            const Indices added = select_elements(term, independent);
            const Vector score = select_elements(scores, added);
            const double max_gain = compute_dot_product(score, factor->solve(score)) * statistic_margin_factor;
            StepwiseMove move{compute_aic(model_) + 2 * static_cast<double>(added.size()) - max_gain,
                              model_.column_indices, model_.fit.coefficients};
            append(move.column_indices, added);
            move.start.resize(move.column_indices.size());
            moves.push_back(std::move(move));
        }
    }

    /// Returns the move's model, or nullopt if its AIC cannot fall below `aic`. Newton steps with the current model's
    /// information cost O(n p) each; a new information matrix, at O(n p^2), is needed only if they converge slowly.
    std::optional<StepwiseFit> refit_move(const StepwiseMove& move, double aic) {
        StepwiseFit model{move.column_indices, {move.start}};
        const auto factor =
            Cholesky::from_matrix(select_submatrix(information_, move.column_indices, move.column_indices));
        for (double previous_decrement = infinity; factor;) {
            const Vector score =
                select_elements(compute_scores(model.column_indices, model.fit.coefficients), model.column_indices);
            const Vector step = factor->solve(score);
            const double decrement = compute_dot_product(score, step);  // approximately the remaining decrease in AIC
            if (!(decrement < previous_decrement / 4)) break;
            model.fit.log_likelihood = likelihood_.log_likelihood();
            if (decrement < 0.1 && compute_aic(model) - 4 * decrement > aic) return std::nullopt;
            if (decrement < 1e-8) return model;
            for (size_t k = 0; k < step.size(); ++k) model.fit.coefficients[k] += step[k];
            previous_decrement = decrement;
        }
        return fit_model(move.column_indices, move.start);
    }

    bool apply_best_move() {
        throw_if_cancelled();
        const Vector scores = compute_scores(model_.column_indices, model_.fit.coefficients);
        information_ = likelihood_.compute_information(x_, 0);
        const auto factor =
            Cholesky::from_matrix(select_submatrix(information_, model_.column_indices, model_.column_indices));
        if (!factor) return false;
        const Matrix covariance = factor->compute_inverse();
        std::vector<StepwiseMove> moves;
        if (options_.direction != StepDirection::forward) propose_drops(moves, covariance);
        if (options_.direction != StepDirection::backward) propose_additions(moves, covariance, scores);
        std::ranges::stable_sort(moves, {}, &StepwiseMove::aic_lower_bound);

        double best_aic = compute_aic(model_) - 1e-7;
        bool moved = false;
        for (const StepwiseMove& move : moves) {
            if (move.aic_lower_bound >= best_aic) break;
            auto candidate = refit_move(move, best_aic);
            if (!candidate || !(compute_aic(*candidate) < best_aic)) continue;
            best_aic = compute_aic(*candidate);
            model_ = std::move(*candidate);
            moved = true;
        }
        return moved;
    }

    Likelihood& likelihood_;
    const Matrix& x_;
    const StepwiseOptions& options_;
    std::vector<Indices> terms_;
    StepwiseFit model_;   // its columns in order of entry
    Matrix information_;  // of every column of x, at that model
};
}  // namespace

StepwiseFit fit_stepwise(Likelihood& likelihood, const Matrix& x, const StepwiseOptions& options) {
    return StepwiseSearch(likelihood, x, options).run_search();
}

StepwiseFit fit_stepwise_logistic(const Matrix& x, Values y, StepwiseOptions options) {
    require_logistic_data(x, y);
    ++options.fixed_count;
    for (Indices& term : options.terms)
        for (size_t& column : term) ++column;
    LogisticLikelihood likelihood(y);
    return fit_stepwise(likelihood, prepend_intercept(x, y.size()), options);
}
}  // namespace progsig
