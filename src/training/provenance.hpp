#pragma once
#include "learn/signature.hpp"
#include "training/dataset.hpp"

// What a saved model records about its development cohorts, for survival and binary outcomes alike.
namespace progsig {
/// Returns the partitions of `data` that have at least `min_patient_count` patients: train, then validate.
[[nodiscard]] std::vector<const Dataset::Partition*> select_reference_partitions(const Dataset& data,
                                                                                 size_t min_patient_count);

struct ModelOrigin {
    std::uint64_t seed = 0;
    size_t patient_count = 0;  // in `fitted_cohorts`
    size_t compared_model_count = 0;
    Names fitted_cohorts;
    Names unfitted_cohorts;  // the other development cohorts; they select the model if several were compared
};
/// Sets the provenance keys program, seed, fitted_to, patients and, if cohorts selected the model, chosen_in.
void record_model_origin(const ModelOrigin& origin, Signature& signature);
}  // namespace progsig
