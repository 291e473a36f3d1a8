#include "study/jobs/screen.hpp"

#include "core/errors.hpp"
#include "core/names.hpp"
#include "results/tables/training.hpp"

namespace progsig {
Results screen_cohort(CohortSource source, const ScreenOptions& options) {
    source.needs_outcome = true;
    Results results;
    const Cohort cohort = load_cohort(source, results);
    const Assay& assay = cohort.assays.front().tumours;
    const Survival y =
        cohort.endpoints.front().survival.select_rows(NameIndex(cohort.patients).find_each(assay.samples));
    if (y.event_count() == 0) throw InputError("no patient has an event. Check the event column and its coding.");
    results.add_table(schema::screen,
                      make_screen_table(screen_features(assay.values, RiskSets(y), options), assay.features));
    return results;
}
}  // namespace progsig
