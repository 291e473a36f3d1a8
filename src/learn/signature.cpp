#include "learn/signature.hpp"

#include <algorithm>

namespace progsig {
Names get_feature_names(const std::vector<Feature>& features) {
    Names names;
    names.reserve(features.size());
    for (const Feature& feature : features) names.push_back(feature.get_name());
    return names;
}

double AbsoluteRisk::predict_survival(double score, double years) const {
    const size_t upper_index = std::lower_bound(times.begin(), times.end(), years) - times.begin();
    if (upper_index == times.size()) return missing;
    double hazard = cumulative_hazard[upper_index];
    if (upper_index > 0)
        hazard = std::lerp(cumulative_hazard[upper_index - 1], hazard,
                           (years - times[upper_index - 1]) / (times[upper_index] - times[upper_index - 1]));
    return hazard > 0 ? std::exp(-hazard * std::exp(slope * (score - centre))) : 1;
}
}  // namespace progsig
