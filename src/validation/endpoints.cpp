#include <algorithm>
#include <array>

#include "results/tables/validation.hpp"
#include "survival/competing_risks.hpp"
#include "survival/concordance.hpp"
#include "validation/group_comparison.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
/// A patient censored for the endpoint on the day of death has a competing event.
CompetingRisks make_competing_death_outcome(const EvaluationCohort& cohort, const Endpoint& death) {
    constexpr double one_day = 1 / 365.25;
    CompetingRisks outcome{cohort.survival, std::vector<std::uint8_t>(cohort.size())};
    for (size_t i = 0; i < cohort.size(); ++i) {
        const size_t row = cohort.patient_indices[i];
        if (cohort.survival.event[i] == 0 && death.survival.event[row] == 1 &&
            death.survival.time[row] <= cohort.survival.time[i] + one_day)
            outcome.is_competing[i] = outcome.first_event.event[i] = 1;
    }
    return outcome;
}

/// The interval is formed on the scale log(-log(incidence)), which keeps it between 0 and 1.
void add_incidence_rows(TypedTable<schema::cumulative_incidence_columns>& table, const EvaluationCohort& cohort,
                        const std::string& endpoint, const char* group, const CompetingRisks& outcome) {
    if (outcome.first_event.size() == 0) return;
    std::vector<IncidenceStep> steps = estimate_cumulative_incidence(outcome);
    steps.insert(steps.begin(), {.at_risk_count = outcome.first_event.size()});
    for (const IncidenceStep& step : steps) {
        const double f = step.incidence;
        const double power = f > 0 && f < 1 ? std::exp(-z_95 * std::sqrt(step.variance) / (f * std::log(f))) : 1;
        add_cohort_row(table, cohort, endpoint, group, step.time, step.at_risk_count, step.event_count,
                       step.competing_count, f, std::pow(f, power), std::pow(f, 1 / power));
    }
}

void add_competing_risks(const EvaluationCohort& full_cohort, const std::string& endpoint, const Endpoint& death,
                         Results& results) {
    const EvaluationCohort cohort = full_cohort.select_observed(full_cohort.group);
    const CompetingRisks outcome = make_competing_death_outcome(cohort, death);
    const size_t competing_count = std::count(outcome.is_competing.begin(), outcome.is_competing.end(), 1);
    if (competing_count == 0) return;
    TypedTable curves(schema::cumulative_incidence);
    std::array<CompetingRisks, 2> groups;
    for (const size_t level : {0U, 1U}) {
        groups[level] =
            outcome.select_rows(find_indices(cohort.size(), [&](size_t i) { return cohort.group[i] == level; }));
        add_incidence_rows(curves, cohort, endpoint, level == 0 ? "low" : "high", groups[level]);
    }
    double statistic = missing;
    std::string status = "ok";
    try {
        require_variation(cohort.group, "the group");
        statistic = compute_gray_statistic(groups[1], groups[0]);
    } catch (const FitError& error) {
        status = error.what();
    }
    TypedTable test(schema::competing_risks);
    add_cohort_row(test, cohort, endpoint, cohort.size(), cohort.survival.event_count(), competing_count, statistic,
                   compute_chi_squared_upper_p(statistic, 1), status);
    results.add_table(schema::cumulative_incidence, curves);
    results.add_table(schema::competing_risks, test);
}
}  // namespace

Results evaluate_endpoints(const ValidationContext& context) {
    Results results;
    EstimateTable scores(schema::endpoints, {{EstimateSpec::proportion, schema::endpoints.c_index}, hazard_ratio_spec});
    GroupComparison groups(schema::endpoint_kaplan_meier, schema::endpoint_groups);
    for (const EvaluationCohort& full_cohort : context.cohorts) {
        const Cohort& source = full_cohort.source->cohort;
        const Endpoint* death = source.find_endpoint(context.options.death_endpoint);
        for (const Endpoint& endpoint : source.endpoints) {
            const EvaluationCohort cohort = full_cohort.select_endpoint(endpoint);
            if (death != nullptr && death != &endpoint) add_competing_risks(cohort, endpoint.name, *death, results);
            if (&endpoint == &source.endpoints.front()) continue;
            groups.add_cohort(cohort, {endpoint.name}, cohort.group);
            scores.add_estimate(cohort, {endpoint.name}, cohort, [&] {
                const NormalEstimate log_hazard = estimate_log_hazard_per_sd(cohort);
                return EstimateRow{
                    {to_normal_estimate(compute_concordance(cohort.score, cohort.survival)), log_hazard}};
            });
        }
    }
    results.add_table(schema::endpoints, scores.to_table());
    results.add_table(schema::endpoint_groups, groups.make_contrast_table());
    results.add_table(schema::endpoint_kaplan_meier, groups.curves());
    if (results.find_table(schema::competing_risks) != nullptr)
        results.methods.push_back(
            {"Competing risks",
             "Where death ended the follow-up for another endpoint, that endpoint's cumulative incidence was "
             "estimated by the method of Aalen and Johansen and compared between the risk groups by Gray's test.",
             {"Aalen and Johansen 1978, Scand J Stat 5:141", "Gray 1988, Ann Stat 16:1141"}});
    return results;
}
}  // namespace progsig
