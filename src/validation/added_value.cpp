#include <algorithm>

#include "core/names.hpp"
#include "core/text.hpp"
#include "results/tables/validation.hpp"
#include "stats/summary.hpp"
#include "survival/concordance.hpp"
#include "survival/cox.hpp"
#include "survival/cox_screen.hpp"
#include "survival/time_roc.hpp"
#include "validation/clinical_design.hpp"
#include "validation/group_comparison.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
/// Returns the coefficients of `fit`, replacing each infinite one by a large finite value of the same sign.
Vector get_finite_cox_weights(const CoxFit& fit, const Matrix& x, const Survival& survival) {
    Vector weights = fit.get_zero_filled_coefficients();
    if (fit.has_converged()) return weights;
    const CoxScores scores = cox_scores(x, survival);
    for (const size_t j : fit.diverging_indices) {
        const auto [minimum, maximum] = std::minmax_element(x.column(j).begin(), x.column(j).end());
        weights[j] = std::copysign(10 / (*maximum - *minimum), scores.get_z_score(j));
    }
    return weights;
}

/// Returns the linear predictor of a Cox model of `x` fitted to the same patients, which favours the comparator.
Vector fit_comparator_score(const Matrix& x, const Survival& survival) {
    if (x.column_count() == 0) throw FitError("the trait is constant");
    return sum_weighted_columns(x, get_finite_cox_weights(fit_cox(x, survival), x, survival));
}

Matrix encode_clinical_variables(const ValidationContext& context, const EvaluationCohort& cohort, const Names& names) {
    return ClinicalDesign(select_nonconstant_variables(cohort, names), context.options.ordered)
        .encode_variables(cohort.variables, cohort.size());
}

EstimateRow estimate_added_value(const Matrix& clinical_x, const EvaluationCohort& cohort) {
    cohort.require_events_and_variation();
    const Accuracy clinical_c_index =
        compute_concordance(fit_comparator_score(clinical_x, cohort.survival), cohort.survival);
    const Matrix x = append_predictor(clinical_x, cohort.compute_standardised_score());
    const CoxFit fit = fit_cox(x, cohort.survival);
    const NormalEstimate adjusted = get_coefficient_estimate(fit, clinical_x.column_count());
    // The score's weight is forced positive, so an inversely associated score lowers the C-index.
    Vector weights = get_finite_cox_weights(fit, x, cohort.survival);
    weights.back() = std::abs(weights.back());
    const Accuracy combined_c_index = compute_concordance(sum_weighted_columns(x, weights), cohort.survival);
    return {{to_normal_estimate(clinical_c_index), to_normal_estimate(combined_c_index),
             compute_paired_difference(combined_c_index, clinical_c_index), adjusted}};
}

/// Has a row for each of `variable_names`, and one for `adjustment_variables` together.
EstimateTable tabulate_added_values(const ValidationContext& context, const Names& variable_names,
                                    const Names& adjustment_variables) {
    EstimateTable table(schema::added_value, {{EstimateSpec::proportion, schema::added_value.c_trait},
                                              {EstimateSpec::proportion, schema::added_value.c_both},
                                              {EstimateSpec::difference, schema::added_value.difference},
                                              hazard_ratio_spec});
    for (const EvaluationCohort& full_cohort : context.cohorts_with_follow_up) {
        const auto add_row = [&](const Names& names) {
            const EvaluationCohort cohort = select_complete_cases(full_cohort, names);
            table.add_estimate(cohort, {join_strings(names, " + ")}, cohort, [&] {
                return estimate_added_value(encode_clinical_variables(context, cohort, names), cohort);
            });
        };
        for (const ClinicalVariable& variable : select_nonconstant_variables(full_cohort, variable_names))
            add_row({variable.name});
        if (const Names adjustment_names = get_names(select_nonconstant_variables(full_cohort, adjustment_variables));
            adjustment_names.size() > 1)
            add_row(adjustment_names);
    }
    return table;
}

void add_comparator_rows(EstimateTable& table, const EvaluationCohort& cohort, const char* kind,
                         const std::string& name, const Matrix& x, const Vector& horizons) {
    Vector comparator;
    const auto fit_comparator = [&] {
        cohort.require_events_and_variation();
        if (comparator.empty()) comparator = fit_comparator_score(x, cohort.survival);
        require_variation(comparator, "the comparator");
    };
    table.add_estimate(cohort, {kind, name, "C", missing}, cohort, [&] {
        fit_comparator();
        return compare_concordance(cohort, compute_concordance(cohort.score, cohort.survival), comparator);
    });
    for (const double years : horizons)
        table.add_estimate(cohort, {kind, name, "AUC", years}, cohort, [&] {
            fit_comparator();
            const Horizon horizon(cohort.survival, years);
            return make_paired_estimate_row(compute_time_dependent_auc(cohort.score, horizon),
                                            compute_time_dependent_auc(comparator, horizon));
        });
}

Table make_score_comparison_table(const ValidationContext& context) {
    EstimateTable table(schema::score_against, make_paired_estimate_specs());
    for (const EvaluationCohort& full_cohort : context.cohorts_with_follow_up) {
        for (const ClinicalVariable& variable : select_nonconstant_variables(full_cohort, context.variable_names)) {
            const EvaluationCohort cohort = full_cohort.select_observed(variable.values);
            add_comparator_rows(table, cohort, "trait", variable.name,
                                encode_clinical_variables(context, cohort, {variable.name}), context.options.horizons);
        }
        for (size_t gene = 0; gene < context.get_single_gene_count(full_cohort); ++gene)
            add_comparator_rows(table, full_cohort, "gene", full_cohort.get_feature_names()[gene],
                                append_predictor({}, full_cohort.get_feature_values(gene)),
                                {context.options.get_main_horizon()});
    }
    return fill_fdr_column(table.to_table(), {column::cohort, schema::score_against.kind, schema::score_against.measure,
                                              schema::score_against.years});
}
}  // namespace

std::optional<AddedValue> estimate_added_value_over_stage(const ValidationContext& context) {
    Names stage_variables = context.variable_names;
    std::erase_if(stage_variables, [](const std::string& name) { return !to_lower_case(name).contains("stage"); });
    for (const EstimateTable::Row& row : tabulate_added_values(context, stage_variables, {}).compute_pooled_rows(1)) {
        const std::vector<NormalEstimate>& estimates = row.result.estimates;
        const NormalEstimate& log_ratio = estimates.back();
        if (std::isnan(log_ratio.get_lower_limit())) continue;
        return AddedValue{std::exp(log_ratio.value),
                          std::exp(log_ratio.get_lower_limit()),
                          std::exp(log_ratio.get_upper_limit()),
                          estimates[0].value,
                          estimates[1].value,
                          row.basis};
    }
    return std::nullopt;
}

Results evaluate_added_value(const ValidationContext& context) {
    Results results;
    results.add_table(schema::added_value,
                      tabulate_added_values(context, context.variable_names, context.options.adjust).to_table(1));
    results.add_table(schema::score_against, make_score_comparison_table(context));
    if (results.find_table(schema::added_value) != nullptr)
        results.methods.push_back(
            {"Added value",
             "Each clinical trait was compared with the trait and the score together, in the patients who had the "
             "trait. Both Cox models were fitted within the cohort, but the score's weight was kept positive, so a "
             "score that pointed the wrong way lost concordance. The test of added value is the Wald test of the "
             "score's adjusted hazard ratio; the gain in Harrell's C gives its size.",
             {"Pepe et al. 2013, Stat Med 32:1467"}});
    if (results.find_table(schema::score_against) != nullptr)
        results.methods.push_back(
            {"Paired comparisons",
             "The C-index and time-dependent AUC of the score were compared with those of each trait and each of its "
             "leading genes in the same patients, by the paired tests of Kang and of Blanche. Each "
             "rival was given the direction that suited it best in the cohort.",
             {"Kang et al. 2015, Stat Med 34:685", "Blanche et al. 2013, Stat Med 32:5381"}});
    return results;
}
}  // namespace progsig
