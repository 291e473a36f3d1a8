#include <algorithm>

#include "core/format.hpp"
#include "core/text.hpp"
#include "io/feature_ids.hpp"
#include "io/resources.hpp"
#include "omics/normalise.hpp"
#include "results/tables/description.hpp"
#include "results/tables/discovery.hpp"
#include "stats/accuracy.hpp"
#include "stats/correlation_tests.hpp"
#include "stats/group_tests.hpp"
#include "stats/summary.hpp"
#include "study/describe/description.hpp"
#include "study/discover/gsea.hpp"
#include "survival/cox_screen.hpp"

namespace progsig {
namespace {
Names truncate_names(Names names, size_t max_count) {
    names.resize(std::min(max_count, names.size()));
    return names;
}

Results run_risk_group_gsea(const DescribedCohort& cohort, const GeneSets& sets, const GseaConfig& config,
                            std::uint64_t seed) {
    const Assay& assay = cohort.expression().assay();
    const Vector group = align_to_samples(cohort.scored, cohort.scored.group.values, assay.samples);
    const Indices high_risk_indices = find_indices(group.size(), [&](size_t i) { return group[i] == 1; });
    const bool is_log_scale = assay.scale == Scale::log2 || assay.scale == Scale::centred;
    const Assay converted = is_log_scale ? Assay() : to_log2_scale(assay);
    const Results gsea_results = make_gsea_tables(
        run_two_group_gsea(is_log_scale ? assay : converted, high_risk_indices, sets, config.test, seed), config,
        "high risk", "low risk");
    Results results;
    const auto add_rows = [&](const TableSchema& target, const TableSchema& source) {
        results.add_table(target, gsea_results.table(source)
                                      .prepend_column(schema::risk_gsea.collection, get_resource_label(config.sets))
                                      .prepend_column(column::cohort, cohort.name()));
    };
    add_rows(schema::risk_gsea, schema::gsea);
    add_rows(schema::risk_gsea_walks, schema::gsea_walks);
    add_rows(schema::risk_gsea_ranking, schema::gsea_ranking);
    return results;
}

void add_factor_survival(const SampleMeasurements& cohort, Results& results) {
    const Endpoint* endpoint = cohort.scored->cohort.find_endpoint();
    if (endpoint == nullptr) return;
    const Indices patient_indices = NameIndex(cohort.scored->cohort.patients).find_each(cohort.values.samples);
    const Indices indices_with_follow_up = find_indices(
        patient_indices.size(), [&](size_t i) { return !std::isnan(endpoint->survival.time[patient_indices[i]]); });
    const Survival survival = endpoint->survival.select_rows(select_elements(patient_indices, indices_with_follow_up));
    if (survival.event_count() == 0) return;
    Assay factors = cohort.values.select_samples(indices_with_follow_up);
    factors = factors.select_features(
        find_indices(factors.features.size(), [&](size_t j) { return !std::isnan(factors.values(0, j)); }));
    for (size_t j = 0; j < factors.features.size(); ++j) standardise_values(factors.values.column(j));
    const std::vector<UnivariateCox> fits = fit_univariate_cox(factors.values, survival);
    TypedTable table(schema::factor_survival);
    for (size_t j = 0; j < fits.size(); ++j) {
        const NormalEstimate fit{fits[j].coefficient, fits[j].standard_error};
        table.add_row({cohort.scored->cohort.name, factors.features[j], std::exp(fit.value),
                       std::exp(fit.get_lower_limit()), std::exp(fit.get_upper_limit()), fits[j].p, missing});
    }
    results.add_table(schema::factor_survival, table);
}

void add_methylation(const DescribedCohort& cohort, const CohortAssay& methylation, const Names& candidates,
                     Results& results) {
    const Assay& tumours = methylation.tumours;
    const Indices columns = NameIndex(tumours.features).find_present(candidates);
    if (columns.empty()) throw InputError("no gene of the signature, nor of its factors, has methylation values");
    const Assay expression = extract_gene_expression(cohort.expression(), select_elements(tumours.features, columns));
    TypedTable tests(schema::methylation_tests);
    TypedTable points(schema::methylation_values);
    for (size_t k = 0; k < columns.size(); ++k) {
        const std::string& gene = expression.features[k];
        const auto add_test = [&](const char* comparison, size_t sample_count, const TestResult& test) {
            if (!std::isnan(test.p))
                tests.add_row({cohort.name(), gene, comparison, sample_count, test.effect, test.lower, test.upper,
                               test.p, missing});
        };
        const Values tumour_methylation = tumours.values.column(columns[k]);
        const Vector tumour_expression =
            lookup_values_by_name(tumours.samples, expression.samples, expression.values.column(k));
        for (size_t i = 0; i < tumour_expression.size(); ++i)
            points.add_row(
                {cohort.name(), gene, tumours.samples[i], "tumour", tumour_methylation[i], tumour_expression[i]});
        const auto [x, y] = select_complete_pairs(tumour_methylation, tumour_expression);
        add_test("with expression", x.size(), run_spearman_test(x, y));
        if (methylation.normals.samples.empty()) continue;
        const Values normal_methylation = methylation.normals.values.column(columns[k]);
        for (size_t i = 0; i < normal_methylation.size(); ++i)
            points.add_row(
                {cohort.name(), gene, methylation.normals.samples[i], "normal", normal_methylation[i], missing});
        add_test("tumour against normal", tumour_methylation.size() + normal_methylation.size(),
                 run_rank_sum_test(tumour_methylation, normal_methylation));
    }
    results.add_table(schema::methylation_tests, tests);
    results.add_table(schema::methylation_values, points);
}

bool has_gene_signature(const DescriptionContext& context) {
    return !context.signature_genes.empty() && detect_mirna_kind(context.signature_genes) == MirnaKind::none;
}

InputSources list_gene_set_collections(const Names& names, const InputSources& pathways) {
    InputSources collections;
    append(collections, compute_name_union(remove_none_keyword(names), {}));
    for (const InputSource& input : pathways)
        if (!std::ranges::contains(collections, input)) collections.push_back(input);
    return collections;
}
}  // namespace

void describe_gsea(DescriptionContext& context) {
    const DescribeOptions& options = context.options;
    for (const InputSource& collection : list_gene_set_collections(options.gsea, options.pathways)) {
        const GseaConfig config{.sets = collection, .test = {.permutation_count = options.gsea_permutation_count}};
        GeneSets sets;
        context.run_for_each_cohort(
            "GSEA of " + get_resource_label(collection),
            [&] {
                require_installed_resources({collection});
                sets = load_gene_sets(collection);
            },
            [&](const DescribedCohort& cohort) {
                context.results.merge(run_risk_group_gsea(cohort, sets, config, context.seed));
            });
    }
    if (const Table* tested = context.results.find_table(schema::risk_gsea))
        context.results.methods.push_back(
            {"Pathways of the risk groups",
             format_text(
                 "Genes were ranked by their signal-to-noise ratio between the high and low risk groups of each "
                 "cohort, and the sets of {} tested by GSEA with {} permutations of the groups.",
                 join_strings(tested->get_unique_strings(schema::risk_gsea.collection)),
                 options.gsea_permutation_count),
             {"Subramanian et al. 2005, Proc Natl Acad Sci USA 102:15545"}});
}

void describe_enrichment(DescriptionContext& context) {
    if (context.signature_genes.empty()) return;
    const Names background = context.cohorts.empty() ? Names() : context.cohorts.front().expression().assay().features;
    for (const InputSource& collection : list_gene_set_collections(context.options.enrich, context.options.pathways))
        context.try_analysis("over-representation in " + get_resource_label(collection), {}, [&] {
            context.results.merge(enrich_genes(context.signature_genes, background,
                                               {.sets = collection, .targets = context.options.targets}, context.seed));
        });
}

void describe_hubs(DescriptionContext& context) {
    if (has_gene_signature(context))
        context.try_analysis("hub genes", {}, [&] {
            context.results.merge(
                rank_hub_genes(truncate_names(context.signature_genes, 50), context.options.ontology));
        });
}

void describe_factors(DescriptionContext& context) {
    if (!has_gene_signature(context)) return;
    Results& results = context.results;
    const InputSources& user_libraries = context.options.factor_libraries;
    if (!context.try_analysis("transcription factors", {}, [&] {
            results.merge(enrich_factors(context.signature_genes,
                                         user_libraries.empty() ? list_factor_libraries() : user_libraries));
        }))
        return;
    context.top_factors = truncate_names(results.table(schema::factors).get_strings(schema::factors.factor), 20);
    std::vector<SampleMeasurements> cohorts;
    for (const DescribedCohort& cohort : context.cohorts) {
        cohorts.push_back({&cohort.scored, extract_gene_expression(cohort.expression(), context.top_factors)});
        add_factor_survival(cohorts.back(), results);
    }
    add_fdr_within(schema::factor_survival, {column::cohort}, results);
    results.add_table(schema::factor_tests, make_measure_tests_table("factors", cohorts));
}

void describe_methylation(DescriptionContext& context) {
    Results& results = context.results;
    Names genes = compute_name_union(context.options.genes, truncate_names(context.signature_genes, 30));
    genes = compute_name_union(genes, context.top_factors);
    for (const DescribedCohort& cohort : context.cohorts)
        if (const CohortAssay* methylation = cohort.scored.cohort.find_assay("methylation"))
            context.try_analysis("methylation", cohort.name(),
                                 [&] { add_methylation(cohort, *methylation, genes, results); });
    add_fdr_within(schema::methylation_tests, {column::cohort, schema::methylation_tests.comparison}, results);
    if (results.find_table(schema::methylation_tests) != nullptr)
        results.methods.push_back(
            {"Methylation",
             "Methylation of the signature's genes and of their leading transcription factors was "
             "compared with their expression by Spearman's correlation, and between tumours and "
             "normal samples by the rank-sum test.",
             {}});
}
}  // namespace progsig
