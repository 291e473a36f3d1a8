#include "validation/group_comparison.hpp"

#include <algorithm>

#include "results/tables/validation.hpp"
#include "survival/concordance.hpp"
#include "survival/concordance_difference.hpp"
#include "survival/cox.hpp"
#include "survival/kaplan_meier.hpp"

namespace progsig {
GroupComparison::GroupComparison(const TableSchema& curves, const TableSchema& contrasts)
    : curves_(curves), contrasts_(contrasts, {hazard_ratio_spec}) {}

void GroupComparison::add_cohort(const EvaluationCohort& cohort, const std::vector<Cell>& keys, Values group,
                                 double p) {
    const Indices grouped_indices = find_observed_indices(group);
    const Vector group_codes = select_elements(group, grouped_indices);
    const Survival survival = cohort.survival.select_rows(grouped_indices);
    EstimateRow result{.extras = {0, 0, missing, missing}};
    for (const size_t level : {0U, 1U}) {
        const Indices member_indices =
            find_indices(group_codes.size(), [&](size_t i) { return group_codes[i] == level; });
        if (member_indices.empty()) continue;
        KaplanMeier curve = fit_kaplan_meier(survival.select_rows(member_indices));
        result.extras[level] = member_indices.size();
        result.extras[2 + level] = curve.compute_median_time();
        curve.steps.insert(curve.steps.begin(), {.at_risk_count = member_indices.size()});
        for (const auto& step : curve.steps)
            add_keyed_row(curves_, cohort, keys,
                          {level == 0 ? "low" : "high", step.time, step.at_risk_count, step.event_count,
                           step.censored_count, step.survival, step.lower, step.upper});
    }
    contrasts_.add_estimate(cohort, keys, {survival.size(), survival.event_count()}, [&] {
        try {
            if (group_codes.empty()) throw FitError("there are no groups");
            if (survival.event_count() == 0) throw FitError("no events");
            require_variation(group_codes, "the group");
            result.p =
                std::isnan(p) ? run_log_rank_test(Indices(group_codes.begin(), group_codes.end()), survival).p : p;
            result.estimates = {get_coefficient_estimate(fit_cox(group_codes, survival), 0)};
        } catch (const FitError& error) {
            result.status = error.what();
        }
        return result;
    });
}

NormalEstimate get_coefficient_estimate(const Regression& fit, size_t column) {
    if (std::find(fit.aliased_indices.begin(), fit.aliased_indices.end(), column) != fit.aliased_indices.end())
        throw FitError("the predictor is constant or collinear with the others");
    if (std::isnan(fit.coefficients[column])) throw FitError("the estimate is infinite: the outcomes are separated");
    return {fit.coefficients[column], fit.get_standard_error(column)};
}

EstimateRow compare_concordance(const EvaluationCohort& cohort, const Accuracy& score_c_index, Values comparator) {
    const Accuracy comparator_c_index = compute_concordance(comparator, cohort.survival);
    return {
        {to_normal_estimate(score_c_index), to_normal_estimate(comparator_c_index),
         compute_concordance_difference(cohort.score, score_c_index, comparator, comparator_c_index, cohort.survival)}};
}

NormalEstimate estimate_log_hazard_per_sd(const EvaluationCohort& cohort) {
    cohort.require_events_and_variation();
    return get_coefficient_estimate(fit_cox(cohort.compute_standardised_score(), cohort.survival), 0);
}

Results compare_risk_groups(std::span<const ScoredCohort> cohorts) {
    GroupComparison comparison(schema::kaplan_meier, schema::risk_groups);
    TypedTable endpoints(schema::judged_endpoints);
    for (const ScoredCohort& scored : cohorts) {
        if (scored.cohort.endpoints.empty()) continue;
        const EvaluationCohort cohort = EvaluationCohort(scored).select_endpoint(scored.cohort.endpoints.front());
        comparison.add_cohort(cohort, {}, cohort.group);
        endpoints.add_row({scored.cohort.name, scored.cohort.endpoints.front().name});
    }
    Results results;
    results.add_table(schema::judged_endpoints, endpoints);
    results.add_table(schema::kaplan_meier, comparison.curves());
    results.add_table(schema::risk_groups, comparison.make_contrast_table());
    if (results.find_table(schema::risk_groups) == nullptr) return results;
    results.methods.push_back(
        {"Risk groups",
         "Survival in the low- and high-risk groups was estimated by the Kaplan-Meier method, with Greenwood's 95% "
         "intervals on the log scale, and compared by the log-rank test. Hazard ratios come from Cox regression with "
         "Efron's rule for ties.",
         {"Kaplan and Meier 1958, J Am Stat Assoc 53:457", "Cox 1972, J R Stat Soc B 34:187"}});
    return results;
}
}  // namespace progsig
