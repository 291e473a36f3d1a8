#include "survival/proportional_hazards.hpp"

#include "core/errors.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/maximum_likelihood.hpp"
#include "stats/summary.hpp"
#include "survival/timeline.hpp"

namespace progsig {
namespace {
/// Sums of r, r x and r x x' over some patients, r being their relative hazard.
struct RiskMoments {
    double total = 0;
    Vector first;
    Matrix second;

    explicit RiskMoments(size_t column_count) : first(column_count), second(column_count, column_count) {}
    void add_patient(Values x, double risk) {
        total += risk;
        for (size_t j = 0; j < x.size(); ++j) {
            first[j] += risk * x[j];
            for (size_t k = 0; k < x.size(); ++k) second(k, j) += risk * x[j] * x[k];
        }
    }
};

/// g at each patient's time, minus its mean over the events.
Vector compute_centred_time_scale(const Survival& survival) {
    const Timeline timeline = make_pooled_timeline(survival);
    Vector scale(survival.size());
    double survival_probability = 1;
    double mean = 0;
    for (const auto& time_point : timeline.time_points) {
        for (size_t k = time_point.begin; k < time_point.end; ++k)
            scale[timeline.patients[k]] = 1 - survival_probability;
        mean += (1 - survival_probability) * time_point.event_count();
        survival_probability *= 1 - static_cast<double>(time_point.event_count()) / time_point.at_risk_count();
    }
    mean /= survival.event_count();
    for (double& value : scale) value -= mean;
    return scale;
}

/// Adds one event's contribution, given the fraction of its tied events removed from the risk set. With V the variance
/// of x in that set, the information of (b, c) gains the blocks V, g V and g^2 V.
void add_time_interaction_terms(Values x, double g, const RiskMoments& at_risk, const RiskMoments& tied,
                                double tie_fraction, Vector& score, Matrix& information) {
    const size_t p = x.size();
    const double total = at_risk.total - tie_fraction * tied.total;
    const auto get_risk_set_mean = [&](size_t j) { return (at_risk.first[j] - tie_fraction * tied.first[j]) / total; };
    for (size_t j = 0; j < p; ++j) {
        score[p + j] += g * (x[j] - get_risk_set_mean(j));
        for (size_t k = 0; k < p; ++k) {
            const double covariance = (at_risk.second(k, j) - tie_fraction * tied.second(k, j)) / total -
                                      get_risk_set_mean(j) * get_risk_set_mean(k);
            information(k, j) += covariance;
            information(p + k, j) += g * covariance;
            information(k, p + j) += g * covariance;
            information(p + k, p + j) += g * g * covariance;
        }
    }
}
}  // namespace

ProportionalHazardsTest::ProportionalHazardsTest(const Matrix& x, Values coefficients, const Survival& survival)
    : score_(2 * x.column_count()), information_(2 * x.column_count(), 2 * x.column_count()) {
    Matrix centred_rows = x.transpose();
    for (size_t j = 0; j < x.column_count(); ++j) {
        const double mean = compute_mean(x.column(j));
        for (size_t i = 0; i < x.row_count(); ++i) centred_rows(j, i) -= mean;
    }
    const Vector scale = compute_centred_time_scale(survival);
    const Timeline timeline = make_timeline(survival);
    RiskMoments at_risk(x.column_count());
    for (size_t m = timeline.time_points.size(); m-- > 0;) {
        const auto& time_point = timeline.time_points[m];
        if (time_point.is_stratum_end()) at_risk = RiskMoments(x.column_count());
        RiskMoments tied(x.column_count());
        for (size_t k = time_point.begin; k < time_point.end; ++k) {
            const Values row = centred_rows.column(timeline.patients[k]);
            const double risk = std::exp(compute_dot_product(row, coefficients));
            at_risk.add_patient(row, risk);
            if (k < time_point.censored_begin) tied.add_patient(row, risk);
        }
        for (size_t k = time_point.begin; k < time_point.censored_begin; ++k)
            add_time_interaction_terms(centred_rows.column(timeline.patients[k]), scale[timeline.patients[k]], at_risk,
                                       tied, static_cast<double>(k - time_point.begin) / time_point.event_count(),
                                       score_, information_);
    }
}

double ProportionalHazardsTest::compute_statistic(const Indices& column_indices) const {
    const size_t p = score_.size() / 2;
    Indices parameter_indices = make_index_range(p);
    for (const size_t column : column_indices) parameter_indices.push_back(p + column);
    const Matrix information = information_.select_rows(parameter_indices).select_columns(parameter_indices);
    const auto factor = Cholesky::from_matrix(information);
    if (!factor || find_independent_columns(information).size() < parameter_indices.size())
        throw FitError("too few distinct event times");
    const Vector score = select_elements(score_, parameter_indices);
    return compute_dot_product(score, factor->solve(score));
}
}  // namespace progsig
