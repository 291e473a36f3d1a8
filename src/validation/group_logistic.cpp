#include "core/names.hpp"
#include "results/tables/validation.hpp"
#include "stats/logistic.hpp"
#include "stats/stepwise.hpp"
#include "stats/summary.hpp"
#include "validation/clinical_design.hpp"
#include "validation/group_comparison.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
class GroupRegression {
public:
    GroupRegression(const EvaluationCohort& full_cohort, const Names& variable_names,
                    ValidateOptions::OrdinalCoding ordinal_coding)
        : cohort_(select_complete_cases(full_cohort.select_observed(full_cohort.group), variable_names)),
          design_(select_nonconstant_variables(cohort_, variable_names), ordinal_coding),
          x_(design_.encode_variables(cohort_.variables, cohort_.size())) {}

    void add_full_model(EstimateTable& table, const char* model) const {
        Regression fit;
        for (size_t t = 0; t < x_.column_count(); ++t)
            add_term(table, model, t, [&] {
                require_variation(cohort_.group, "the group");
                if (fit.coefficients.empty()) fit = fit_logistic(x_, cohort_.group);
                return EstimateRow{{get_coefficient_estimate(fit, t + 1)}};
            });
    }

    void add_stepwise_model(EstimateTable& table) const {
        if (x_.column_count() == 0 || is_constant(cohort_.group)) return;
        StepwiseOptions options;
        for (const std::string& variable_name : design_.get_variable_names())
            options.terms.push_back(design_.get_term_indices(variable_name));
        const StepwiseFit selected = fit_stepwise_logistic(x_, cohort_.group, options);
        for (size_t k = 1; k < selected.column_indices.size(); ++k)
            add_term(table, "stepwise", selected.column_indices[k] - 1,
                     [&] { return EstimateRow{{get_coefficient_estimate(selected.fit, k)}}; });
    }

private:
    void add_term(EstimateTable& table, const char* model, size_t t,
                  const std::function<EstimateRow()>& estimate) const {
        const ClinicalDesign::Term& term = design_.terms()[t];
        table.add_estimate(cohort_, {model, term.variable_name, term.level, term.reference},
                           {cohort_.size(), static_cast<size_t>(compute_sum(cohort_.group))}, estimate);
    }

    EvaluationCohort cohort_;
    ClinicalDesign design_;
    Matrix x_;
};
}  // namespace

Results regress_groups_on_variables(const ValidationContext& context) {
    const ValidateOptions& options = context.options;
    EstimateTable prespecified(schema::group_logistic,
                               {{EstimateSpec::ratio, schema::group_logistic.odds_ratio, schema::group_logistic.p}});
    EstimateTable stepwise_table = prespecified;
    for (const EvaluationCohort& cohort : context.cohorts) {
        for (const ClinicalVariable& variable : select_nonconstant_variables(cohort, context.variable_names))
            GroupRegression(cohort, {variable.name}, options.ordered).add_full_model(prespecified, "univariable");
        const Names adjustment_names = get_names(select_nonconstant_variables(cohort, options.adjust));
        if (adjustment_names.size() < 2) continue;
        const GroupRegression regression(cohort, adjustment_names, options.ordered);
        regression.add_full_model(prespecified, "multivariable");
        regression.add_stepwise_model(stepwise_table);
    }
    Results results;
    results.add_table(schema::group_logistic, prespecified.to_table());
    results.add_table(schema::group_logistic, stepwise_table.to_table(invalid_index));
    if (results.find_table(schema::group_logistic) != nullptr)
        results.methods.push_back(
            {"Traits of the risk groups",
             "Membership of the high-risk group was regressed on each trait, and on the adjusting traits together, by "
             "logistic regression. The latter model was also reduced stepwise by Akaike's criterion; its p-values do "
             "not allow for that search.",
             {}});
    return results;
}
}  // namespace progsig
