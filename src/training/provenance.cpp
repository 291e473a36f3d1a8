#include "training/provenance.hpp"

#include "core/format.hpp"
#include "core/text.hpp"
#include "core/version.hpp"

namespace progsig {
std::vector<const Dataset::Partition*> select_reference_partitions(const Dataset& data, size_t min_patient_count) {
    std::vector<const Dataset::Partition*> partitions;
    for (const Role role : {Role::train, Role::validate})
        for (const Dataset::Partition& partition : data.partitions)
            if (partition.role == role && partition.row_indices.size() >= min_patient_count)
                partitions.push_back(&partition);
    return partitions;
}

void record_model_origin(const ModelOrigin& origin, Signature& signature) {
    signature.provenance["program"] = format_text("progsig {}", get_version());
    signature.provenance["seed"] = std::to_string(origin.seed);
    signature.provenance["fitted_to"] = join_strings(origin.fitted_cohorts);
    signature.provenance["patients"] = std::to_string(origin.patient_count);
    if (!origin.unfitted_cohorts.empty() && origin.compared_model_count > 1)
        signature.provenance["chosen_in"] = join_strings(origin.unfitted_cohorts);
}
}  // namespace progsig
