#pragma once
#include "core/types.hpp"
#include "stats/distributions.hpp"

namespace progsig {
/// An approximately normal statistic, with its 95% confidence interval and its test against zero.
struct NormalEstimate {
    double value = missing;
    double standard_error = missing;

    [[nodiscard]] double get_lower_limit() const { return value - z_95 * standard_error; }
    [[nodiscard]] double get_upper_limit() const { return value + z_95 * standard_error; }
    /// Returns 0 if value and standard_error are both 0: two scores that rank all patients identically do not differ.
    [[nodiscard]] double get_z_score() const { return value == 0 && standard_error == 0 ? 0 : value / standard_error; }
    [[nodiscard]] double get_p_value() const { return compute_normal_two_sided_p(get_z_score()); }
};

/// A statistic between 0 and 1, such as a C-index or an AUC, with each patient's influence value.
struct Accuracy {
    double value = missing;
    double standard_error = missing;
    Vector influence;  // one per patient; the squares sum to the variance

    /// The 95% confidence interval, clamped to [0, 1].
    [[nodiscard]] double get_lower_limit() const;
    [[nodiscard]] double get_upper_limit() const;
};
[[nodiscard]] Accuracy make_accuracy(double value, Vector influence);

/// first - second, both measured on the same patients.
[[nodiscard]] NormalEstimate compute_paired_difference(const Accuracy& first, const Accuracy& second);
}  // namespace progsig
