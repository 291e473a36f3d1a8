#include <algorithm>
#include <cmath>

#include "cohort/cohort_builder.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace progsig {
// Systematic sampling over shuffled strata: every stratum is split to within one patient.
void assign_training_patients(CohortBuilder& builder, const CohortSource& source, std::uint64_t seed,
                              const DataLog& log) {
    const Cohort& cohort = builder.cohort;
    const double training_fraction = source.split;
    Indices order = make_index_range(cohort.patients.size());

    const ClinicalVariable* variable = cohort.find_clinical_variable(source.split_by);
    if (!source.split_by.empty() && variable == nullptr)
        throw InputError("{}: `split_by` names '{}', which is not among its `traits`. {}", source.name, source.split_by,
                         format_suggestion(source.split_by, get_names(cohort.clinical_variables)));
    const auto get_stratum = [&](size_t i) {
        return std::pair(!cohort.endpoints.empty() && cohort.endpoints[0].survival.event[i] == 1,
                         variable == nullptr || std::isnan(variable->values[i]) ? infinity : variable->values[i]);
    };
    std::sort(order.begin(), order.end(),
              [&](size_t a, size_t b) { return builder.patient_keys[a] < builder.patient_keys[b]; });
    Random(seed, "split " + source.name).shuffle(order);
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return get_stratum(a) < get_stratum(b); });
    for (size_t k = 0; k < order.size(); ++k)
        builder.is_training[order[k]] = std::round((k + 1) * training_fraction) > std::round(k * training_fraction);
    const size_t training_count = std::count(builder.is_training.begin(), builder.is_training.end(), true);
    if (training_count == 0 || training_count == order.size())
        throw InputError("{}: {} cannot be split.", source.name, format_count(order.size(), "patient"));
    log.add_note(format_text("split at random into {} patients that train and {} that test", training_count,
                             order.size() - training_count));
}

std::vector<Cohort> split_cohort(CohortBuilder builder) {
    std::vector<Cohort> parts;
    const Indices test_indices =
        find_indices(builder.is_training.size(), [&](size_t i) { return !builder.is_training[i]; });
    if (test_indices.empty()) {
        parts.push_back(std::move(builder.cohort));
        return parts;
    }
    parts.push_back(builder.cohort.select_patients(
        find_indices(builder.is_training.size(), [&](size_t i) { return builder.is_training[i]; })));
    parts.push_back(builder.cohort.select_patients(test_indices));
    parts[0].name += "-train";
    parts[1].name += "-test";
    parts[1].role = Role::test;
    for (CohortAssay& assay : parts[1].assays) assay.normals = assay.normals.select_samples({});
    return parts;
}
}  // namespace progsig
