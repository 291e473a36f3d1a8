#include "run/study_cohorts.hpp"

#include <cmath>

#include "cohort/duplicate_patients.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "io/resources.hpp"
#include "results/tables/study.hpp"

namespace progsig {
namespace {
Results::Method describe_cohorts_method(const StudySpec& study, const Results& results) {
    const Table& cohorts = results.table(schema::cohorts);
    Names descriptions;
    for (size_t row = 0; row < cohorts.row_count(); ++row)
        descriptions.push_back(format_text("{} ({}; {} patients{})", cohorts.get_string(row, column::cohort),
                                           cohorts.get_string(row, schema::cohorts.role),
                                           cohorts.get_string(row, schema::cohorts.patients),
                                           std::isnan(cohorts.get_number(row, schema::cohorts.events))
                                               ? ""
                                               : ", " + cohorts.get_string(row, schema::cohorts.events) + " events"));
    std::string text = format_text("The cohorts were {}.", join_strings(descriptions));
    for (const CohortConfig& config : study.cohorts)
        if (!std::isnan(config.source().split))
            text += format_text(" {} was split at random, balanced on the outcome, with {:g}% for training.",
                                config.name(), 100 * config.source().split);
    if (results.excluded_sample_count > 0)
        text += format_text(" We left out {}; tables/excluded.tsv has each reason.",
                            format_count(results.excluded_sample_count, "measured sample"));
    return {"Cohorts", text};
}
}  // namespace

StudyCohorts load_study_cohorts(const StudySpec& study) {
    InputSources resources;
    for (const StudyStep& step : study.steps) append(resources, step.resources);
    require_resources(resources);

    std::vector<Results> cohort_results(study.cohorts.size());
    auto cohort_splits =
        parallel_map(study.cohorts.size(), [&](size_t c) { return study.cohorts[c].load_cohorts(cohort_results[c]); });
    StudyCohorts loaded;
    std::vector<Cohort> cohorts;
    for (size_t c = 0; c < cohort_splits.size(); ++c) {
        loaded.results.merge(cohort_results[c]);
        std::move(cohort_splits[c].begin(), cohort_splits[c].end(), std::back_inserter(cohorts));
    }
    compare_cohorts(cohorts, loaded.results);
    if (!study.keep_repeated_patients) drop_duplicate_patients(cohorts, loaded.results);
    find_by_name(loaded.results.tables, schema::cohorts.get_name())->table =
        summarise_cohorts(cohorts);  // now without those patients
    loaded.results.methods.insert(loaded.results.methods.begin(), describe_cohorts_method(study, loaded.results));
    check_validation(cohorts, study.validation);
    for (Cohort& cohort : cohorts)
        (cohort.role == Role::test ? loaded.test_cohorts : loaded.development_cohorts).push_back(std::move(cohort));
    return loaded;
}
}  // namespace progsig
