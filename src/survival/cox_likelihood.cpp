#include "survival/cox_likelihood.hpp"

#include <array>

#include "stats/linear_algebra.hpp"

namespace progsig {
namespace {
/// Sets one lane's f_e and returns its saturated log-likelihood, the limit as the tied events account for the total
/// risk of their risk set: D_e = d (1 - f_e).
double set_tie_fractions(const RiskSets& risk_sets, const Matrix& included, size_t lane, Matrix& fraction) {
    double saturated = 0;
    size_t event = 0;
    for (const RiskSets::Time& time : risk_sets.times()) {
        double tied = 0;
        for (size_t i = time.first_event; i < time.end; ++i) tied += included(lane, i);
        double preceding_count = 0;
        for (size_t i = time.first_event; i < time.end; ++i, ++event) {
            if (tied < 2 || included(lane, i) == 0) continue;
            if (risk_sets.ties() == Ties::efron) fraction(lane, event) = preceding_count++ / tied;
            saturated -= std::log(tied * (1 - fraction(lane, event)));
        }
    }
    return saturated;
}

CoxLikelihood evaluate_cox_likelihood_at(const RiskSets& risk_sets, Values eta) {
    CoxLikelihood likelihood(risk_sets);
    likelihood.evaluate(risk_sets.reorder_and_centre(Matrix(eta.size(), 1, Vector(eta.begin(), eta.end()))).values());
    return likelihood;
}
}  // namespace

CoxLikelihood::CoxLikelihood(const RiskSets& risk_sets, Matrix included)
    : Likelihood(std::move(included)), risk_sets_(risk_sets) {
    const size_t event_count = risk_sets.event_rows().size();
    terms_ = {residuals_, residuals_, residuals_, Matrix(lane_count(), event_count), Matrix(lane_count(), event_count)};
    for (size_t lane = 0; lane < lane_count(); ++lane)
        saturated_.push_back(set_tie_fractions(risk_sets, included_, lane, terms_.fraction));
    Matrix fractions(1, event_count);
    all_saturated_ = set_tie_fractions(risk_sets, Matrix(1, row_count(), 1), 0, fractions);
    all_fractions_ = fractions.copy_row(0);
}

double CoxLikelihood::get_saturated_log_likelihood(size_t lane) const {
    return saturated_[lane];
}

std::unique_ptr<Likelihood> CoxLikelihood::clone_for_subsets(Matrix included) const {
    return std::make_unique<CoxLikelihood>(risk_sets_, std::move(included));
}

Matrix CoxLikelihood::compute_risk_set_means(const Matrix& x, size_t lane) const {
    Vector risk(row_count());
    for (size_t i = 0; i < row_count(); ++i) risk[i] = included_(lane, i) * terms_.risk(lane, i);
    Matrix means(risk_sets_.event_rows().size(), x.column_count());
    constexpr size_t batch_size = 4;  // independent accumulators, to hide the latency of addition
    for (size_t first = 0; first < x.column_count(); first += batch_size) {
        std::array<size_t, batch_size> column_indices{};
        for (size_t k = 0; k < batch_size; ++k) column_indices[k] = std::min(first + k, x.column_count() - 1);
        std::array<double, batch_size> untied_sums{};
        size_t event = 0;
        for (const RiskSets::Time& time : risk_sets_.times()) {
            if (time.is_stratum_start) untied_sums = {};
            std::array<double, batch_size> tied{};
            for (size_t i = time.begin; i < time.first_event; ++i)
                for (size_t k = 0; k < batch_size; ++k) untied_sums[k] += risk[i] * x(i, column_indices[k]);
            for (size_t i = time.first_event; i < time.end; ++i)
                for (size_t k = 0; k < batch_size; ++k) tied[k] += risk[i] * x(i, column_indices[k]);
            for (size_t i = time.first_event; i < time.end; ++i, ++event) {
                const double remaining = 1 - terms_.fraction(lane, event);
                const double inverse = terms_.inverse(lane, event);
                for (size_t k = 0; k < batch_size; ++k)
                    means(event, column_indices[k]) = (untied_sums[k] + remaining * tied[k]) * inverse;
            }
            for (size_t k = 0; k < batch_size; ++k) untied_sums[k] += tied[k];
        }
    }
    return means;
}

Matrix CoxLikelihood::compute_information(const Matrix& x, size_t lane) const {
    Vector sqrt_weights(row_count());
    for (size_t i = 0; i < row_count(); ++i) sqrt_weights[i] = std::sqrt(terms_.expected(lane, i));
    Matrix weighted = x;
    for (size_t j = 0; j < x.column_count(); ++j)
        for (size_t i = 0; i < row_count(); ++i) weighted(i, j) *= sqrt_weights[i];
    Matrix information = compute_gram_matrix(weighted);
    const Matrix means_gram = compute_gram_matrix(compute_risk_set_means(x, lane));
    for (size_t j = 0; j < x.column_count(); ++j) {
        for (size_t k = 0; k < x.column_count(); ++k) information(k, j) -= means_gram(k, j);
        // For a column that is constant in every risk set, the difference is only rounding error.
        if (information(j, j) < 1e-13 * means_gram(j, j)) information(j, j) = 0;
    }
    return information;
}

Matrix CoxLikelihood::compute_cross_information(const Matrix& narrow, const Matrix& wide) const {
    // Minus the second derivative in eta times each column of `narrow`, accumulated from the earliest time.
    const Matrix means = compute_risk_set_means(narrow);
    Matrix hessian_product(row_count(), narrow.column_count());
    for (size_t j = 0; j < narrow.column_count(); ++j) {
        double total = 0;
        size_t event = means.row_count();
        for (size_t t = risk_sets_.times().size(); t-- > 0;) {
            const RiskSets::Time& time = risk_sets_.times()[t];
            double tie_correction = 0;
            for (size_t i = time.first_event; i < time.end; ++i) {
                --event;
                const double term = means(event, j) * terms_.inverse(0, event);
                total += term;
                tie_correction += terms_.fraction(0, event) * term;
            }
            for (size_t i = time.begin; i < time.end; ++i)
                hessian_product(i, j) =
                    terms_.expected(0, i) * narrow(i, j) -
                    included_(0, i) * terms_.risk(0, i) * (i < time.first_event ? total : total - tie_correction);
            if (time.is_stratum_start) total = 0;
        }
    }
    return multiply_matrix(hessian_product, wide, Transpose::yes);
}

Vector compute_martingale_residuals(const Survival& y, Values eta, Ties ties) {
    const RiskSets risk_sets(y, ties);
    const CoxLikelihood likelihood = evaluate_cox_likelihood_at(risk_sets, eta);
    Vector residuals(y.size());
    for (size_t i = 0; i < risk_sets.row_count(); ++i) residuals[risk_sets.patients()[i]] = likelihood.residuals()[i];
    return residuals;
}

double compute_cox_log_likelihood(const Survival& y, Values eta, Ties ties) {
    const RiskSets risk_sets(y, ties);
    return evaluate_cox_likelihood_at(risk_sets, eta).log_likelihood();
}
}  // namespace progsig
