#pragma once
#include "core/types.hpp"

namespace progsig {
/// A learner's estimated error at each value of its tuning parameter. Empty if it was not recorded.
struct TuningCurve {
    std::string parameter;  // such as "lambda" or "trees"
    // One element per evaluated value.
    Vector values;
    Vector errors;
    Vector standard_errors;  // NaN if not estimated
    Vector feature_counts;   // likewise
    size_t selected_index = invalid_index;

    void add_point(double value, double error, double standard_error, double feature_count) {
        values.push_back(value);
        errors.push_back(error);
        standard_errors.push_back(standard_error);
        feature_counts.push_back(feature_count);
    }
};

/// For each value of a TuningCurve, one coefficient per column of the training set.
using CoefficientPath = std::vector<Vector>;
}  // namespace progsig
