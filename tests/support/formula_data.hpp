#pragma once
#include "learn/learner.hpp"

namespace progsig::testing {
/// Deterministic data from a formula, so that a reference tool can reproduce them. In R, with i in 1:n, j in 1:p:
///     x <- outer(i, j, function(i, j) sin(i * i * (0.37 + 0.11 * j) + j) + 0.5 * cos(1.3 * i))
///     time <- ceiling(10 * exp(0.8 * x[, 2] - x[, 1] - 0.4 * x[, 3] + 1.5 * sin(2.1 * i * i))); event <- i %% 4 != 0
/// Times are heavily tied. Patient i is in stratum i %% stratum_count. Requires feature_count >= 3.
[[nodiscard]] inline TrainingSet make_formula_data(size_t patient_count, size_t feature_count,
                                                   size_t stratum_count = 1) {
    TrainingSet data{Matrix(patient_count, feature_count)};
    for (size_t row = 0; row < patient_count; ++row) {
        const double i = row + 1.0;
        for (size_t j = 1; j <= feature_count; ++j)
            data.x(row, j - 1) = std::sin(i * i * (0.37 + 0.11 * j) + j) + 0.5 * std::cos(1.3 * i);
        const double log_time = 0.8 * data.x(row, 1) - data.x(row, 0) - 0.4 * data.x(row, 2);
        data.y.time.push_back(std::ceil(10 * std::exp(log_time + 1.5 * std::sin(2.1 * i * i))));
        data.y.event.push_back((row + 1) % 4 != 0 ? 1 : 0);
        if (stratum_count > 1) data.y.stratum.push_back((row + 1) % stratum_count);
    }
    return data;
}
}  // namespace progsig::testing
