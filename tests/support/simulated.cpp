#include "support/simulated.hpp"

#include "core/random.hpp"

namespace progsig::testing {
Matrix simulate_normal_matrix(size_t row_count, size_t column_count, std::uint64_t seed) {
    Random random(seed, "test matrix");
    Matrix x(row_count, column_count);
    for (double& value : x.values()) value = random.draw_normal();
    return x;
}

TrainingSet simulate_training_set(size_t patient_count, size_t feature_count, const Vector& effects,
                                  std::uint64_t seed) {
    TrainingSet data{simulate_normal_matrix(patient_count, feature_count, seed)};
    Random random(seed, "test outcome");
    for (size_t i = 0; i < patient_count; ++i) {
        double log_hazard = 0;
        for (size_t j = 0; j < effects.size(); ++j) log_hazard += effects[j] * data.x(i, j);
        const double event_time = -3 * std::log(random.draw_uniform()) / std::exp(log_hazard);
        const double censoring_time = -4.5 * std::log(random.draw_uniform());
        data.y.time.push_back(std::min(event_time, censoring_time));
        data.y.event.push_back(event_time <= censoring_time ? 1 : 0);
    }
    return data;
}
}  // namespace progsig::testing
