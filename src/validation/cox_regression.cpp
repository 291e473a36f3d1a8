#include <map>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "results/tables/validation.hpp"
#include "survival/baseline_hazard.hpp"
#include "survival/cox.hpp"
#include "survival/proportional_hazards.hpp"
#include "validation/clinical_design.hpp"
#include "validation/group_comparison.hpp"
#include "validation/imputation.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
/// Returns the complete cases of the variables `names`, with a stratum for each combination of their values.
EvaluationCohort stratify_cohort(const EvaluationCohort& full_cohort, const Names& names) {
    EvaluationCohort cohort = select_complete_cases(full_cohort, names);
    const std::vector<ClinicalVariable> variables = select_nonconstant_variables(cohort, names);
    if (variables.empty()) return cohort;
    std::map<Vector, size_t> stratum_indices;
    Indices strata(cohort.size());
    for (size_t i = 0; i < strata.size(); ++i) {
        Vector key{static_cast<double>(cohort.survival.get_stratum(i))};
        for (const ClinicalVariable& variable : variables) key.push_back(variable.values[i]);
        strata[i] = stratum_indices.try_emplace(key, stratum_indices.size()).first->second;
    }
    cohort.survival.stratum = std::move(strata);
    return cohort;
}

/// Returns one completed set of `variables` per imputation, or a single set if no value is missing. The outcome enters
/// the imputation model as the event indicator and the cumulative hazard (White and Royston 2009).
std::vector<std::vector<ClinicalVariable>> make_imputed_variable_sets(const ValidationContext& context,
                                                                      const EvaluationCohort& cohort,
                                                                      const std::vector<ClinicalVariable>& variables) {
    if (select_complete_cases(cohort, get_names(variables)).size() == cohort.size()) return {variables};
    const StepFunction hazard = estimate_baseline_hazard(Vector(cohort.size()), cohort.survival);
    Matrix auxiliary(cohort.size(), 2);
    for (size_t i = 0; i < cohort.size(); ++i) {
        auxiliary(i, 0) = cohort.survival.event[i];
        auxiliary(i, 1) = hazard.evaluate_at(cohort.survival.time[i]);
    }
    auxiliary.append_column(cohort.compute_standardised_score());
    std::vector<std::vector<ClinicalVariable>> imputed_sets(context.options.imputation_count);
    for (size_t m = 0; m < imputed_sets.size(); ++m)
        imputed_sets[m] =
            impute_clinical_variables(variables, auxiliary, Random(context.seed, "imputation " + cohort.get_name(), m));
    return imputed_sets;
}

class CoxTables {
public:
    explicit CoxTables(const ValidationContext& context) : context_(context) {}

    /// `score` is empty for a model of clinical variables only. Missing values in `cohort` are imputed.
    void add_model(const char* model, const EvaluationCohort& cohort, Values score, const Names& names) {
        const std::vector<ClinicalVariable> variables = select_nonconstant_variables(cohort, names);
        const ClinicalDesign design(variables, context_.options.ordered);
        std::vector<CoxFit> fits;
        const auto estimate_term = [&](size_t column) {
            if (cohort.survival.event_count() == 0) throw FitError("no events");
            if (fits.empty())
                for (const auto& imputed : make_imputed_variable_sets(context_, cohort, variables))
                    fits.push_back(fit_cox(make_predictor_matrix(design, imputed, cohort, score), cohort.survival));
            std::vector<NormalEstimate> estimates;
            estimates.reserve(fits.size());
            for (const CoxFit& fit : fits) estimates.push_back(get_coefficient_estimate(fit, column));
            return EstimateRow{{combine_imputations(estimates)}};
        };
        if (!score.empty())
            hazard_ratios_.add_estimate(cohort, {model, schema::score_term_name, schema::score_term_level, ""}, cohort,
                                        [&] {
                                            cohort.require_events_and_variation();
                                            return estimate_term(design.terms().size());
                                        });
        for (size_t t = 0; t < design.terms().size(); ++t) {
            const ClinicalDesign::Term& term = design.terms()[t];
            hazard_ratios_.add_estimate(cohort, {model, term.variable_name, term.level, term.reference}, cohort,
                                        [&] { return estimate_term(t); });
        }
    }

    /// Uses the complete cases of `names`.
    void add_proportional_hazards_tests(const char* model, const EvaluationCohort& full_cohort, const Names& names) {
        const EvaluationCohort cohort = select_complete_cases(full_cohort, names);
        const ClinicalDesign design(select_nonconstant_variables(cohort, names), context_.options.ordered);
        try {
            cohort.require_events_and_variation();
            const Matrix x = make_predictor_matrix(design, cohort.variables, cohort, cohort.score);
            const CoxFit fit = fit_cox(x, cohort.survival);
            if (!fit.has_converged() || !fit.aliased_indices.empty())
                throw FitError("a coefficient is infinite or redundant");
            const ProportionalHazardsTest test(x, fit.coefficients, cohort.survival);
            const auto add_test_row = [&](const std::string& variable_name, const Indices& column_indices) {
                const double statistic = test.compute_statistic(column_indices);
                add_cohort_row(proportional_hazards_, cohort, model, variable_name, statistic, column_indices.size(),
                               compute_chi_squared_upper_p(statistic, column_indices.size()), "ok");
            };
            add_test_row("score", {x.column_count() - 1});
            for (const std::string& variable_name : design.get_variable_names())
                add_test_row(variable_name, design.get_term_indices(variable_name));
            if (x.column_count() > 1) add_test_row("all", make_index_range(x.column_count()));
        } catch (const FitError& error) {
            add_cohort_row(proportional_hazards_, cohort, model, names.empty() ? "score" : "all", missing, missing,
                           missing, error.what());
        }
    }

    void write_to(Results& results) const {
        results.add_table(schema::cox, hazard_ratios_.to_table());
        results.add_table(schema::proportional_hazards, proportional_hazards_);
    }

private:
    static Matrix make_predictor_matrix(const ClinicalDesign& design, const std::vector<ClinicalVariable>& variables,
                                        const EvaluationCohort& cohort, Values score) {
        Matrix x = design.encode_variables(variables, cohort.size());
        if (!score.empty()) x.append_column(score);
        return x;
    }

    const ValidationContext& context_;
    EstimateTable hazard_ratios_{schema::cox, {hazard_ratio_spec}};
    TypedTable<schema::proportional_hazards_columns> proportional_hazards_;
};

Names remove_strata_variables(Names names, const Names& strata) {
    std::erase_if(names, [&](const std::string& name) { return NameIndex(strata).contains(name); });
    return names;
}

Results::Method describe_cox_method(const ValidateOptions& options) {
    Results::Method method{"Cox regression",
                           "Each trait and the score, per standard deviation, were tested alone by Cox regression.",
                           {"Grambsch and Therneau 1994, Biometrika 81:515"}};
    if (const Names adjustment_names = remove_strata_variables(options.adjust, options.strata);
        !adjustment_names.empty()) {
        method.text += format_text(" Multivariable models held the score and, where recorded, {}.",
                                   join_strings(adjustment_names));
        if (options.missing_data_method == ValidateOptions::MissingDataMethod::impute) {
            method.text += format_text(
                " Missing traits were imputed {} times by chained equations with predictive mean "
                "matching, and the estimates combined by Rubin's rules.",
                options.imputation_count);
            method.references.emplace_back("White and Royston 2009, Stat Med 28:1982");
        } else {
            method.text += " Patients who lacked one of these were left out of that model.";
        }
    }
    if (!options.strata.empty())
        method.text += format_text(" Models were stratified by {}.", join_strings(options.strata));
    method.text += " Proportional hazards were checked by the score test of Grambsch and Therneau.";
    return method;
}
}  // namespace

Results evaluate_cox_models(const ValidationContext& context) {
    const ValidateOptions& options = context.options;
    Results results;
    if (context.cohorts_with_follow_up.empty()) return results;
    CoxTables tables(context);
    for (const EvaluationCohort& full_cohort : context.cohorts_with_follow_up) {
        const EvaluationCohort cohort = stratify_cohort(full_cohort, options.strata);
        tables.add_model("univariable", cohort, cohort.compute_standardised_score(), {});
        tables.add_proportional_hazards_tests("univariable", cohort, {});
        for (const ClinicalVariable& variable :
             select_nonconstant_variables(cohort, remove_strata_variables(context.variable_names, options.strata)))
            tables.add_model("univariable", cohort.select_observed(variable.values), {}, {variable.name});

        const Names adjustment_names =
            get_names(select_nonconstant_variables(cohort, remove_strata_variables(options.adjust, options.strata)));
        if (adjustment_names.empty()) continue;
        const bool use_imputation = options.missing_data_method == ValidateOptions::MissingDataMethod::impute;
        const EvaluationCohort analysed = use_imputation ? cohort : select_complete_cases(cohort, adjustment_names);
        tables.add_model("multivariable", analysed, analysed.compute_standardised_score(), adjustment_names);
        tables.add_proportional_hazards_tests("multivariable", cohort, adjustment_names);
        if (analysed.size() < 0.8 * cohort.size())
            results.add_warning(
                validation_section_id,
                format_text("{}: the multivariable model rests on the {} of {} patients who have {}. "
                            "missing_traits = \"impute\" would keep them all.",
                            cohort.get_name(), analysed.size(), cohort.size(), join_strings(adjustment_names)));
    }
    tables.write_to(results);
    results.methods.push_back(describe_cox_method(options));
    return results;
}
}  // namespace progsig
