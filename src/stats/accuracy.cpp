#include "stats/accuracy.hpp"

#include <algorithm>

#include "stats/summary.hpp"

namespace progsig {
double Accuracy::get_lower_limit() const {
    return std::max(value - z_95 * standard_error, 0.0);
}

double Accuracy::get_upper_limit() const {
    return std::min(value + z_95 * standard_error, 1.0);
}

Accuracy make_accuracy(double value, Vector influence) {
    const double standard_error = std::sqrt(compute_dot_product(influence, influence));
    return {value, standard_error, std::move(influence)};
}

NormalEstimate compute_paired_difference(const Accuracy& first, const Accuracy& second) {
    Vector influence_difference = first.influence;
    for (size_t i = 0; i < influence_difference.size(); ++i) influence_difference[i] -= second.influence[i];
    return {first.value - second.value, std::sqrt(compute_dot_product(influence_difference, influence_difference))};
}
}  // namespace progsig
