#include "validation/validate.hpp"

#include <algorithm>
#include <array>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "survival/timeline.hpp"
#include "validation/published_signatures.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
// Each is defined in its own file under validate/.
Results evaluate_discrimination(const ValidationContext& context);
Results evaluate_hazards(const ValidationContext& context);
Results evaluate_cox_models(const ValidationContext& context);
Results evaluate_added_value(const ValidationContext& context);
Results evaluate_subgroups(const ValidationContext& context);
Results evaluate_endpoints(const ValidationContext& context);
Results evaluate_calibration(const ValidationContext& context);
Results evaluate_binary_outcomes(const ValidationContext& context);
Results tabulate_baseline(const ValidationContext& context);
Results test_score_associations(const ValidationContext& context);
Results regress_groups_on_variables(const ValidationContext& context);
Results evaluate_single_genes(const ValidationContext& context);

namespace {
constexpr std::array validation_analyses{
    evaluate_discrimination,      evaluate_hazards,   evaluate_cox_models,     evaluate_added_value,
    evaluate_subgroups,           evaluate_endpoints, evaluate_calibration,    evaluate_binary_outcomes,
    compare_published_signatures, tabulate_baseline,  test_score_associations, regress_groups_on_variables,
    evaluate_single_genes,
};

void check_cohorts_and_options(const std::vector<const Cohort*>& cohorts, const ValidateOptions& options) {
    if (options.horizons.empty()) throw InputError("horizons is empty; give at least one, in years.");
    for (const Cohort* cohort : cohorts)
        if (cohort->name == pooled_cohort_name)
            throw InputError("A cohort is named '{}', as are the rows that combine cohorts. Rename it.",
                             pooled_cohort_name);
    check_variable_options(cohorts, options);
}
}  // namespace

double ValidateOptions::get_main_horizon() const {
    Vector sorted = horizons;
    std::sort(sorted.begin(), sorted.end());
    return sorted[sorted.size() / 2];
}

void declare_options(Options& options, ValidateOptions& values) {
    options.add_number_list("horizons", values.horizons, "Years at which ROC curves and predicted risks are judged",
                            {0.01, 50});
    options.add_choice("roc", values.roc, {"weighted", "nearest-neighbour", "kaplan-meier"},
                       "A further estimator of the time-dependent ROC curve, shown beside the censoring-weighted one");
    options.add_count("resamples", values.resample_count, "Bootstrap draws for the intervals that have no formula",
                      {20, 1e4});
    options.add_string_list(
        "adjust", values.adjust,
        "Traits of the multivariable models and the nomogram (default: age, sex, stage, grade; or none)");
    options.add_string_list("strata", values.strata,
                            "Traits whose levels each get their own baseline hazard in the Cox tables");
    options.add_string_list("subgroups", values.subgroups,
                            "Traits within which the risk groups are compared (default: adjust)");
    options.add_string_list(
        "binary", values.binary,
        "Binary outcomes, as TRAIT or TRAIT=CASE_LEVEL (default: response and msi, if they have two levels)");
    options.add_string_list("mutated", values.mutated, "Genes whose mutation status counts as a trait");
    options.add_string_list("dichotomise", values.dichotomise,
                            "Numeric traits to cut in two, as TRAIT or TRAIT=CUT_OFF");
    options.add_choice("cut_rule", values.cut_rule, get_cut_off_rule_names(),
                       "How traits and single genes are cut in two");
    options.add_choice("ordered", values.ordered, {"trend", "levels"},
                       "A hazard ratio per step of an ordered trait such as stage, or one for each level");
    options.add_choice("missing_traits", values.missing_data_method, {"complete-cases", "impute"},
                       "What the multivariable Cox model does with patients who lack a trait");
    options.add_count("imputations", values.imputation_count, "Imputed data sets", {2, 200});
    options.add_choice("tests", values.tests, {"ranks", "parametric"},
                       "Wilcoxon, Kruskal-Wallis and Spearman; or t, analysis of variance and Pearson");
    options.add_string("death", values.death_endpoint, "The endpoint whose event competes with those of the others");
    options.add_count("single_genes", values.single_gene_count,
                      "The signature's leading genes that are also judged alone", {0, 1000});
    options.add_count("gene_curves", values.gene_curve_count, "Those of them that get Kaplan-Meier curves", {0, 100});
    options.add_file("signatures", values.signatures, "Published signatures to compare with: name, gene, coefficient");
    options.add_number("min_coverage", values.min_coverage,
                       "The share of a published signature's weight that a cohort must measure", {0, 1});
}

void check_validation(std::span<const Cohort> cohorts, const ValidateOptions& options) {
    std::vector<const Cohort*> cohort_pointers;
    cohort_pointers.reserve(cohorts.size());
    for (const Cohort& cohort : cohorts) cohort_pointers.push_back(&cohort);
    check_cohorts_and_options(cohort_pointers, options);
    if (!options.signatures.empty()) (void)read_published_signatures(options.signatures);
}

ValidationResults validate_scores(std::span<const ScoredCohort> cohorts, const Signature* signature,
                                  const ValidateOptions& options, std::uint64_t seed) {
    ValidationContext context{options, signature, seed};
    Vector& horizons = context.options.horizons;
    std::sort(horizons.begin(), horizons.end());
    horizons.erase(std::unique(horizons.begin(), horizons.end()), horizons.end());
    std::vector<const Cohort*> cohort_pointers;
    cohort_pointers.reserve(cohorts.size());
    for (const ScoredCohort& scored : cohorts) {
        cohort_pointers.push_back(&scored.cohort);
        context.cohorts.emplace_back(scored);
    }
    check_cohorts_and_options(cohort_pointers, options);

    Results results = prepare_clinical_variables(context);
    for (const EvaluationCohort& cohort : context.cohorts)
        if (const Endpoint* main_endpoint = cohort.source->cohort.find_endpoint()) {
            const EvaluationCohort with_follow_up = cohort.select_endpoint(*main_endpoint);
            context.cohorts_with_follow_up.push_back(
                with_follow_up.select_patients(make_timeline(with_follow_up.survival).patients));
        }

    Progress progress("Validating", validation_analyses.size());
    for (const Results& analysis_results : parallel_map(validation_analyses.size(), [&](size_t a) {
             Results result = validation_analyses[a](context);
             progress.advance();
             return result;
         }))
        results.merge(analysis_results);
    std::erase_if(results.tables, [](const Results::NamedTable& entry) { return entry.table.row_count() == 0; });
    return {std::move(results), estimate_added_value_over_stage(context)};
}
}  // namespace progsig
