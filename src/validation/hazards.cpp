#include <algorithm>

#include "core/format.hpp"
#include "results/tables/validation.hpp"
#include "survival/cut_point.hpp"
#include "validation/group_comparison.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
void add_meta_analysis(const ValidationContext& context, Results& results) {
    std::vector<NormalEstimate> studies;
    Indices study_indices(context.cohorts_with_follow_up.size(), invalid_index);
    for (size_t c = 0; c < study_indices.size(); ++c) {
        const EvaluationCohort& cohort = context.cohorts_with_follow_up[c];
        if (cohort.basis == Basis::training) continue;
        try {
            studies.push_back(estimate_log_hazard_per_sd(cohort));
            study_indices[c] = studies.size() - 1;
        } catch (const FitError&) {
            continue;  // its row below gives the reason
        }
    }
    const MetaAnalysis meta = studies.size() > 1 ? fit_random_effects(studies) : MetaAnalysis{};
    EstimateTable table(schema::meta_analysis, {hazard_ratio_spec});
    for (size_t c = 0; c < study_indices.size(); ++c)
        table.add_estimate(context.cohorts_with_follow_up[c], {}, context.cohorts_with_follow_up[c], [&] {
            return EstimateRow{
                {study_indices[c] != invalid_index ? studies[study_indices[c]]
                                                   : estimate_log_hazard_per_sd(context.cohorts_with_follow_up[c])},
                {study_indices[c] < meta.weights.size() ? meta.weights[study_indices[c]] : missing}};
        });
    results.add_table(schema::meta_analysis, table.to_table());
    if (studies.size() < 2) return;

    TypedTable heterogeneity(schema::heterogeneity);
    heterogeneity.add_row({studies.size(), meta.tau_squared, meta.i_squared, meta.heterogeneity_p,
                           std::exp(meta.prediction_lower), std::exp(meta.prediction_upper)});
    results.add_table(schema::heterogeneity, heterogeneity);
    results.methods.push_back(
        {"Meta-analysis",
         "Hazard ratios were pooled by a random-effects model, with the variance between cohorts estimated by "
         "restricted maximum likelihood. Cohorts whose scores came from a model fitted to them were left out.",
         {"Viechtbauer 2005, J Educ Behav Stat 30:261", "Higgins et al. 2009, J R Stat Soc A 172:137"}});
}

Table make_cut_off_table(const ValidationContext& context) {
    TypedTable table(schema::cut_offs);
    const double years = context.options.get_main_horizon();
    for (const EvaluationCohort& cohort : context.cohorts_with_follow_up)
        for (const CutOffRule rule : {CutOffRule::median, CutOffRule::log_rank, CutOffRule::youden}) {
            std::string name = get_cut_off_rule_names()[static_cast<size_t>(rule)];
            if (rule == CutOffRule::youden) name += format_text(" at year {:g}", years);
            try {
                const CutOff cut_off = select_cut_off(cohort.score, cohort.survival, rule, years);
                const size_t high_count = std::count_if(cohort.score.begin(), cohort.score.end(),
                                                        [&](double s) { return s > cut_off.value; });
                add_cohort_row(table, cohort, name, cut_off.value, cohort.size() - high_count, high_count,
                               cut_off.naive_p, cut_off.p, "ok");
            } catch (const FitError& error) {
                add_cohort_row(table, cohort, name, missing, missing, missing, missing, missing, error.what());
            }
        }
    return table;
}

Table make_cut_off_search_table(const ValidationContext& context) {
    TypedTable table(schema::cut_off_search);
    for (const EvaluationCohort& cohort : context.cohorts_with_follow_up) {
        try {
            const CutPoint search = find_optimal_cut_point(cohort.score, cohort.survival);
            for (size_t k = 0; k < search.candidate_cut_offs.size(); ++k)
                add_cohort_row(table, cohort, search.candidate_cut_offs[k], search.statistics[k]);
        } catch (const FitError&) {
            continue;  // cut_offs gives the reason
        }
    }
    return table;
}
}  // namespace

Results evaluate_hazards(const ValidationContext& context) {
    Results results;
    if (context.cohorts_with_follow_up.empty()) return results;
    add_meta_analysis(context, results);
    results.add_table(schema::cut_offs, make_cut_off_table(context));
    results.add_table(schema::cut_off_search, make_cut_off_search_table(context));
    results.methods.push_back(
        {"Exploratory cut-offs",
         "Within each cohort we also report where the median, Youden's index and the maximally selected log-rank "
         "statistic (at least 10% of patients on each side) would cut the score. The p-value of the last was "
         "corrected for the search.",
         {"Lausen and Schumacher 1992, Biometrics 48:73", "Youden 1950, Cancer 3:32"}});
    return results;
}
}  // namespace progsig
