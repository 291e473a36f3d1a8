#include <algorithm>

#include "core/assets.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/text_table.hpp"
#include "results/tables/description.hpp"
#include "stats/correlation_tests.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"
#include "study/describe/description.hpp"
#include "validation/estimate_table.hpp"

namespace progsig {
namespace {
/// Sums a method's measures within each lineage, since methods subdivide the same cells differently.
SampleMeasurements sum_by_lineage(const SampleMeasurements& cohort) {
    static const TextTable lineages = parse_text_table(get_asset("cell-lineages.tsv"), "cell-lineages.tsv");
    const NameIndex measures(cohort.values.features);
    Assay sums{cohort.values.samples};
    for (size_t row = 0; row < lineages.row_count(); ++row) {
        Indices measure_indices = measures.find_present(split_string(lineages.get_cells("measures")[row], '|'));
        if (measures.contains("Macrophages"))  // it includes its subsets
            std::erase_if(measure_indices,
                          [&](size_t j) { return cohort.values.features[j].starts_with("Macrophages M"); });
        if (measure_indices.empty()) continue;
        sums.features.push_back(lineages.get_cells("lineage")[row]);
        sums.values.append_column(
            multiply_matrix(cohort.values.values.select_columns(measure_indices), Vector(measure_indices.size(), 1)));
    }
    return {cohort.scored, std::move(sums)};
}

/// The pooled rows, or those of the only cohort.
Table select_overall_rows(const Table& tests) {
    const Table pooled = tests.filter_rows(column::cohort, pooled_cohort_name);
    return pooled.row_count() > 0 ? pooled : tests;
}

const char* classify_method_agreement(size_t method_count, size_t positive_count, size_t negative_count) {
    if (positive_count + negative_count == 0) return "no clear link";
    if (positive_count > 0 && negative_count > 0) return "methods conflict";
    if (method_count == 1) return positive_count > 0 ? "rises, by one method" : "falls, by one method";
    if (2 * (positive_count + negative_count) <= method_count) return "no majority";
    return positive_count > 0 ? "rises with risk" : "falls with risk";
}

void add_cell_agreement(const Table& overall, Results& results) {
    TypedTable table(schema::cell_agreement);
    for (const std::string& lineage : overall.get_unique_strings(schema::MeasureTests::measure)) {
        const Table rows = overall.filter_rows(schema::MeasureTests::measure, lineage);
        const Vector rho = remove_missing_values(rows.numbers(schema::MeasureTests::rho));
        size_t positive_count = 0;
        size_t negative_count = 0;
        for (size_t row = 0; row < rows.row_count(); ++row)
            if (rows.get_number(row, schema::MeasureTests::rho_fdr) < 0.05)
                ++(rows.get_number(row, schema::MeasureTests::rho) > 0 ? positive_count : negative_count);
        if (!rho.empty())
            table.add_row({lineage, rho.size(), positive_count, negative_count, compute_median(rho),
                           classify_method_agreement(rho.size(), positive_count, negative_count)});
    }
    results.add_table(schema::cell_agreement, table);
    std::string summary;
    for (const auto& [verdict, prefix] :
         {std::pair{"rises with risk", "Most methods agree that these rise with the score"},
          {"falls with risk", "Most methods agree that these fall with the score"},
          {"methods conflict", "The methods conflict on"}})
        if (const Names lineages =
                table.filter_rows(schema::cell_agreement.verdict, verdict).get_strings(schema::cell_agreement.lineage);
            !lineages.empty())
            summary += format_text("{}: {}. ", prefix, join_strings(lineages));
    if (overall.get_unique_strings(schema::MeasureTests::method).size() < 2) return;
    results.notes.insert(results.notes.begin(),
                         {"immune", summary.empty() ? "No cell type goes with the score by most methods."
                                                    : std::string(trim_whitespace(summary))});
}

/// Correlates every column of `first` with every column of `second`, or if that is null, each pair of `first` once.
Table make_pair_correlation_table(const std::string& cohort, const Assay& first, const Assay* second = nullptr) {
    const Assay& other = second != nullptr ? *second : first;
    TypedTable<schema::PairCorrelations> table;
    for (size_t a = 0; a < first.features.size(); ++a)
        for (size_t b = second != nullptr ? 0 : a + 1; b < other.features.size(); ++b) {
            const auto [x, y] = select_complete_pairs(first.values.column(a), other.values.column(b));
            if (const TestResult test = run_spearman_test(x, y); !std::isnan(test.effect))
                table.add_row({cohort, first.features[a], other.features[b], test.effect, test.p, missing});
        }
    return table;
}

/// Adds the correlations among the score and the `max_count` measures most correlated with it.
void add_score_correlations(const TableSchema& table, const SampleMeasurements& cohort, size_t max_count,
                            Results& results) {
    const Vector score = align_to_samples(*cohort.scored, cohort.scored->score, cohort.values.samples);
    Vector strength;
    for (size_t j = 0; j < cohort.values.features.size(); ++j) {
        const auto [x, y] = select_complete_pairs(cohort.values.values.column(j), score);
        strength.push_back(std::fmax(std::abs(compute_spearman_correlation(x, y)), -1));
    }
    Indices top_indices = argsort_descending(strength);
    top_indices.resize(std::min(max_count, top_indices.size()));
    std::ranges::sort(top_indices);
    results.add_table(table, make_pair_correlation_table(
                                 cohort.scored->cohort.name,
                                 concatenate_columns({cohort.values.samples, {"score"}, Matrix::from_columns({score})},
                                                     cohort.values.select_features(top_indices))));
    add_fdr_within(table, {}, results);
}

GeneSets get_marker_families(const Names& user_genes) {
    GeneSets families{
        {"checkpoints",
         split_string("CD274 PDCD1 PDCD1LG2 CTLA4 LAG3 HAVCR2 TIGIT IDO1 BTLA VSIR CD276 VTCN1 HHLA2 SIGLEC15 LGALS9 "
                      "CD200 NRP1 CD44 CD27 CD28 CD40 CD80 CD86 ICOS TNFRSF4 TNFRSF9 TNFRSF18",
                      ' ')},
        {"effectors", split_string("CD8A GZMA GZMB PRF1 IFNG CXCL9 CXCL10", ' ')},
        {"HLA class I", split_string("HLA-A HLA-B HLA-C HLA-E HLA-F HLA-G B2M", ' ')},
        {"HLA class II",
         split_string("HLA-DRA HLA-DRB1 HLA-DRB5 HLA-DPA1 HLA-DPB1 HLA-DQA1 HLA-DQA2 HLA-DQB1 HLA-DQB2 HLA-DMA "
                      "HLA-DMB HLA-DOA HLA-DOB",
                      ' ')},
        {"mismatch repair", split_string("MLH1 MSH2 MSH6 PMS2", ' ')}};
    if (!user_genes.empty()) families.push_back({"chosen genes", compute_name_union(user_genes, {})});
    return families;
}

std::vector<SampleMeasurements> select_measures(const std::vector<SampleMeasurements>& cohorts, const Names& measures) {
    std::vector<SampleMeasurements> selected;
    selected.reserve(cohorts.size());
    for (const SampleMeasurements& cohort : cohorts)
        selected.push_back(
            {cohort.scored, cohort.values.select_features(NameIndex(cohort.values.features).find_present(measures))});
    return selected;
}

void add_feature_markers(const std::vector<SampleMeasurements>& cohorts, Results& results) {
    for (const SampleMeasurements& cohort :
         select_measures(cohorts, {"CD274", "PDCD1", "CTLA4", "CD8A", "MLH1", "MSH2", "MSH6", "PMS2"})) {
        const Assay& features = cohort.scored->features;
        Assay top_features;
        for (size_t j = 0; j < std::min<size_t>(20, features.features.size()); ++j) {
            top_features.features.push_back(features.features[j]);
            top_features.values.append_column(
                align_to_samples(*cohort.scored, features.values.column(j), cohort.values.samples));
        }
        results.add_table(schema::feature_markers,
                          make_pair_correlation_table(cohort.scored->cohort.name, top_features, &cohort.values));
    }
    add_fdr_within(schema::feature_markers, {column::cohort}, results);
}

Results::Method make_landscape_paragraph() {
    return {"Immune landscape",
            "Cell types, marker genes and predicted responses were compared between the risk groups by the Wilcoxon "
            "rank-sum test, with the rank-biserial correlation as the effect, and with the score by Spearman's "
            "correlation. Cohorts were pooled by random effects. False discovery rates were taken within each cohort "
            "and method.",
            {"Benjamini and Hochberg 1995, J R Stat Soc B 57:289"}};
}
}  // namespace

void describe_cell_types(DescriptionContext& context) {
    Results& results = context.results;
    TypedTable completed_methods(schema::cell_methods);
    Table overall;
    for (const SampleMethod& method :
         make_cell_methods(remove_none_keyword(context.options.methods), context.options.cells, context.seed)) {
        const std::vector<SampleMeasurements> cohorts = context.apply_method(method, "immune");
        if (cohorts.empty()) continue;
        if (completed_methods.row_count() == 0)
            add_score_correlations(schema::cell_correlations, cohorts.front(), 28, results);
        completed_methods.add_row({method.name, method.fractions});
        results.add_table(std::string(schema::cells_) + method.name, make_measure_values_table(cohorts));
        results.add_table(schema::cell_tests, make_measure_tests_table(method.name, cohorts));
        std::vector<SampleMeasurements> lineages(cohorts.size());
        std::ranges::transform(cohorts, lineages.begin(), sum_by_lineage);
        const Table tests = make_measure_tests_table(method.name, lineages);
        results.add_table(schema::lineage_tests, tests);
        overall.append(select_overall_rows(tests));
    }
    results.add_table(schema::cell_methods, completed_methods);
    if (overall.row_count() > 0) add_cell_agreement(overall, results);
    if (completed_methods.row_count() > 0) results.merge({.methods = {make_landscape_paragraph()}});
}

void describe_markers(DescriptionContext& context) {
    const GeneSets families = get_marker_families(context.options.genes);
    Names genes;
    for (const GeneSet& family : families) genes = compute_name_union(genes, family.genes);
    Results& results = context.results;
    std::vector<SampleMeasurements> cohorts;
    context.run_for_each_cohort(
        "marker genes", [] {},
        [&](const DescribedCohort& cohort) {
            Assay values = extract_gene_expression(cohort.expression(), genes);
            const Names missing_genes = select_elements(
                genes, find_indices(genes.size(), [&](size_t g) { return std::isnan(values.values(0, g)); }));
            if (missing_genes.size() == genes.size()) throw InputError("no checkpoint or HLA gene was measured");
            if (const Names user_genes = intersect_names(context.options.genes, missing_genes); !user_genes.empty())
                results.add_warning(
                    "markers", format_text("{}: not measured: {}.", cohort.name(), format_truncated_list(user_genes)));
            cohorts.push_back({&cohort.scored, std::move(values)});
        });
    if (cohorts.empty()) return;
    results.add_table(schema::marker_values, make_measure_values_table(cohorts));
    for (const GeneSet& family : families)
        results.add_table(schema::marker_tests,
                          make_measure_tests_table(family.name, select_measures(cohorts, family.genes)));
    add_score_correlations(schema::marker_correlations, select_measures(cohorts, families.front().genes).front(), 7,
                           results);
    add_feature_markers(cohorts, results);
    context.marker_expression = std::move(cohorts);
    results.merge({.methods = {make_landscape_paragraph()}});
}

void describe_clinical_variables(DescriptionContext& context) {
    const Names names = remove_none_keyword(context.options.clinical_variables);
    Results& results = context.results;
    std::vector<SampleMeasurements> cohorts;
    for (const ScoredCohort& scored : context.scored) {
        const Names& patients = scored.cohort.patients;
        Assay numeric_variables{patients, names, Matrix(patients.size(), names.size(), missing)};
        for (size_t j = 0; j < names.size(); ++j) {
            const ClinicalVariable* variable = scored.cohort.find_clinical_variable(names[j]);
            if (variable == nullptr) continue;
            if (variable->levels.empty())
                std::ranges::copy(variable->values, numeric_variables.values.column(j).begin());
            else
                add_level_comparison(schema::trait_level_counts, schema::trait_level_tests, scored, *variable, patients,
                                     results);
        }
        if (!remove_missing_values(numeric_variables.values.values()).empty())
            cohorts.push_back({&scored, std::move(numeric_variables)});
    }
    add_fdr_within(schema::trait_level_tests, {column::cohort}, results);
    results.add_table(schema::burden_values, make_measure_values_table(cohorts));
    results.add_table(schema::burden_tests, make_measure_tests_table("traits", cohorts));
}
}  // namespace progsig
