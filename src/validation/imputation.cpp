#include "validation/imputation.hpp"

#include <algorithm>

#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"
#include "validation/evaluation_cohort.hpp"

namespace progsig {
namespace {
constexpr size_t imputation_iteration_count = 10;
constexpr size_t imputation_donor_count = 5;

/// Encodes a numeric, ordinal or binary variable as one column, and any other as one column per level.
Matrix encode_for_imputation(const ClinicalVariable& variable) {
    if (variable.ordered || variable.levels.size() <= 2) return {variable.values.size(), 1, variable.values};
    Matrix columns(variable.values.size(), variable.levels.size());
    for (size_t i = 0; i < variable.values.size(); ++i) columns(i, static_cast<size_t>(variable.values[i])) = 1;
    return columns;
}

/// Predictive mean matching. Donors are predicted from the fit to all observed rows, and missing rows from a bootstrap
/// fit, so that the imputations reflect the uncertainty of the regression.
void match_predicted_means(ClinicalVariable& variable, const Matrix& x, const Indices& observed_indices,
                           const Indices& missing_indices, Random& random) {
    const Matrix y = encode_for_imputation(variable);
    const auto predict = [&](const Indices& training_rows, const Indices& target_rows) {
        return multiply_matrix(x.select_rows(target_rows),
                               solve_least_squares(x.select_rows(training_rows), y.select_rows(training_rows)));
    };
    const Matrix donor_predictions = predict(observed_indices, observed_indices);
    const Matrix recipient_predictions = predict(
        select_elements(observed_indices, random.draw_bootstrap_sample(observed_indices.size())), missing_indices);
    std::vector<std::pair<double, size_t>> donors(observed_indices.size());
    for (size_t g = 0; g < missing_indices.size(); ++g) {
        for (size_t d = 0; d < donors.size(); ++d) {
            donors[d] = {0, observed_indices[d]};
            for (size_t j = 0; j < y.column_count(); ++j)
                donors[d].first += std::pow(donor_predictions(d, j) - recipient_predictions(g, j), 2);
        }
        const auto donor = donors.begin() + random.draw_index(std::min(imputation_donor_count, donors.size()));
        std::nth_element(donors.begin(), donor, donors.end());
        variable.values[missing_indices[g]] = variable.values[donor->second];
    }
}
}  // namespace

std::vector<ClinicalVariable> impute_clinical_variables(std::vector<ClinicalVariable> variables,
                                                        const Matrix& auxiliary, Random random) {
    std::vector<Indices> observed_indices(variables.size());
    std::vector<Indices> missing_indices(variables.size());
    for (size_t t = 0; t < variables.size(); ++t) {
        Vector& values = variables[t].values;
        observed_indices[t] = find_observed_indices(values);
        missing_indices[t] = find_indices(values.size(), [&](size_t i) { return std::isnan(values[i]); });
        for (const size_t missing_index : missing_indices[t])
            values[missing_index] = values[observed_indices[t][random.draw_index(observed_indices[t].size())]];
    }
    for (size_t iteration = 0; iteration < imputation_iteration_count; ++iteration)
        for (size_t t = 0; t < variables.size(); ++t) {
            if (missing_indices[t].empty()) continue;
            Matrix x = auxiliary;
            x.append_column(Vector(auxiliary.row_count(), 1));
            for (size_t other = 0; other < variables.size(); ++other) {
                if (other == t) continue;
                const Matrix columns = encode_for_imputation(variables[other]);
                // The first of several levels is absorbed by the intercept.
                for (size_t j = columns.column_count() > 1 ? 1 : 0; j < columns.column_count(); ++j)
                    x.append_column(columns.column(j));
            }
            match_predicted_means(variables[t], x, observed_indices[t], missing_indices[t], random);
        }
    return variables;
}

NormalEstimate combine_imputations(std::span<const NormalEstimate> estimates) {
    if (estimates.size() == 1) return estimates.front();
    Vector values;
    values.reserve(estimates.size());
    double within_variance = 0;
    for (const NormalEstimate& estimate : estimates) {
        values.push_back(estimate.value);
        within_variance += std::pow(estimate.standard_error, 2) / estimates.size();
    }
    return {compute_mean(values), std::sqrt(within_variance + (1 + 1.0 / estimates.size()) * compute_variance(values))};
}
}  // namespace progsig
