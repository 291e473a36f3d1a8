#include "core/format.hpp"
#include "core/names.hpp"
#include "results/tables/validation.hpp"
#include "stats/pca.hpp"
#include "stats/summary.hpp"
#include "survival/cox.hpp"
#include "validation/group_comparison.hpp"
#include "validation/group_tests.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
void add_gene_survival(const ValidationContext& context, Results& results) {
    const ValidateOptions& options = context.options;
    EstimateTable hazards(schema::gene_cox, {hazard_ratio_spec});
    GroupComparison groups(schema::gene_kaplan_meier, schema::gene_groups);
    for (const EvaluationCohort& full_cohort : context.cohorts_with_follow_up) {
        const EvaluationCohort cohort = full_cohort.to_single_gene_basis();
        for (size_t gene = 0; gene < context.get_single_gene_count(cohort); ++gene) {
            const std::string& name = cohort.get_feature_names()[gene];
            Vector values = cohort.get_feature_values(gene);
            standardise_values(values);
            hazards.add_estimate(cohort, {name}, cohort, [&] {
                require_variation(values, "the gene");
                return EstimateRow{{get_coefficient_estimate(fit_cox(values, cohort.survival), 0)}};
            });
            if (gene >= options.gene_curve_count) continue;
            CutOff cut_off;
            try {
                cut_off = select_cut_off(values, cohort.survival, options.cut_rule, options.get_main_horizon());
            } catch (const FitError&) {
                cut_off = {};  // the row's status then reports that there are no groups
            }
            groups.add_cohort(cohort, {name}, assign_risk_groups(values, cut_off.value).values, cut_off.p);
        }
    }
    results.add_table(schema::gene_cox, fill_fdr_column(hazards.to_table(), {column::cohort}));
    results.add_table(schema::gene_groups, groups.make_contrast_table());
    results.add_table(schema::gene_kaplan_meier, groups.curves());
    if (results.find_table(schema::gene_groups) != nullptr && options.cut_rule != CutOffRule::median)
        results.add_warning(
            validation_section_id,
            "Each gene's cut-off was searched for within each cohort, which exaggerates the hazard ratios in "
            "gene_groups. Only the log-rank rule's p-values by cohort allow for that.");
}

/// Paired if at least five patients have both tissues.
void add_tumour_normal_comparison(const ValidationContext& context, const EvaluationCohort& cohort, Results& results) {
    const CohortAssay* assay = cohort.source->cohort.find_assay(context.get_assay_name());
    if (assay == nullptr || assay->normals.samples.empty()) return;
    const Indices matched_tumour_indices = NameIndex(assay->tumours.samples).find_each(assay->normals.samples);
    Indices normal_indices = find_indices(matched_tumour_indices.size(),
                                          [&](size_t i) { return matched_tumour_indices[i] != invalid_index; });
    const bool paired = normal_indices.size() >= 5;
    const Indices tumour_indices = paired ? select_elements(matched_tumour_indices, normal_indices)
                                          : make_index_range(assay->tumours.samples.size());
    if (!paired) normal_indices = make_index_range(matched_tumour_indices.size());
    const auto paired_test =
        context.options.tests == ValidateOptions::TestFamily::ranks ? run_signed_rank_test : run_paired_t_test;

    TypedTable test_table(schema::tumour_normal);
    TypedTable points(schema::tumour_normal_values);
    const Names genes =
        select_elements(cohort.get_feature_names(), make_index_range(context.get_single_gene_count(cohort)));
    for (const size_t column : NameIndex(assay->tumours.features).find_present(genes)) {
        const std::string& gene = assay->tumours.features[column];
        const Vector normal = select_elements(assay->normals.values.column(column), normal_indices);
        const Vector tumour = select_elements(assay->tumours.values.column(column), tumour_indices);
        add_group_test_row(
            test_table, cohort, gene, paired ? normal.size() : normal.size() + tumour.size(),
            paired ? paired_test(tumour, normal) : compare_group_values({normal, tumour}, context.options.tests));
        for (size_t i = 0; i < normal.size(); ++i)
            add_cohort_row(points, cohort, gene, "normal", assay->normals.samples[normal_indices[i]], normal[i]);
        for (size_t i = 0; i < tumour.size(); ++i)
            add_cohort_row(points, cohort, gene, "tumour", assay->tumours.samples[tumour_indices[i]], tumour[i]);
    }
    results.add_table(schema::tumour_normal, fill_fdr_column(test_table, {}));
    results.add_table(schema::tumour_normal_values, points);
}

void add_gene_pca(const EvaluationCohort& full_cohort, Results& results) {
    const EvaluationCohort cohort = full_cohort.select_observed(full_cohort.group);
    if (cohort.get_feature_names().size() < 2 || cohort.size() < 3) return;
    try {
        const Pca pca = compute_pca(cohort.source->features.values.select_rows(cohort.patient_indices));
        if (pca.scores.column_count() < 2) throw FitError("their matrix has rank 1");
        TypedTable table(schema::pca);
        for (size_t i = 0; i < cohort.size(); ++i)
            add_cohort_row(table, cohort, cohort.source->cohort.patients[cohort.patient_indices[i]],
                           cohort.group[i] == 1 ? "high" : "low", pca.scores(i, 0), pca.scores(i, 1),
                           pca.variance_proportions[0], pca.variance_proportions[1]);
        results.add_table(schema::pca, table);
    } catch (const FitError& error) {
        results.add_note(validation_section_id, format_text("{}: the genes have no principal components: {}.",
                                                            cohort.get_name(), error.what()));
    }
}
}  // namespace

Results evaluate_single_genes(const ValidationContext& context) {
    Results results;
    add_gene_survival(context, results);
    for (const EvaluationCohort& cohort : context.cohorts) {
        add_tumour_normal_comparison(context, cohort, results);
        add_gene_pca(cohort, results);
    }
    if (results.find_table(schema::gene_cox) != nullptr)
        results.methods.push_back(
            {"Single genes",
             format_text(
                 "Each of the signature's leading genes was tested alone by Cox regression, and cut within each "
                 "cohort by the {} rule for Kaplan-Meier curves. Principal components were taken of the "
                 "signature's genes, each scaled to unit variance.",
                 get_cut_off_rule_names()[static_cast<size_t>(context.options.cut_rule)]),
             {}});
    return results;
}
}  // namespace progsig
