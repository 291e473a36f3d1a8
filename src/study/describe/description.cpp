#include "study/describe/description.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "io/feature_ids.hpp"
#include "results/tables/description.hpp"
#include "results/tables/study.hpp"
#include "stats/correlation_tests.hpp"
#include "stats/count_tests.hpp"
#include "stats/group_tests.hpp"
#include "stats/summary.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
struct MeasureTest {
    size_t patient_count = 0;
    double median_low = missing;
    double median_high = missing;
    TestResult groups;
    TestResult score;
    double null_standard_error = missing;  // under the null hypothesis; unlike DeLong's it is never zero
};

MeasureTest test_measure(Values values, Values score, Values group) {
    const auto [x, y] = select_complete_pairs(values, score);
    if (x.size() < 4 || is_constant(x)) return {x.size()};
    const std::vector<Vector> group_values = split_by_level(values, group, 2);
    const double low_count = group_values[0].size();
    const double high_count = group_values[1].size();
    return {x.size(),
            compute_median(group_values[0]),
            compute_median(group_values[1]),
            run_rank_sum_test(group_values[1], group_values[0]),
            run_spearman_test(x, y),
            std::sqrt((low_count + high_count + 1) / (3 * low_count * high_count))};
}

TestResult compute_pooled_test(const std::vector<NormalEstimate>& estimates, double (*back_transform)(double)) {
    if (estimates.empty()) return {};
    const NormalEstimate pooled = fit_random_effects(estimates).pooled;
    return {.p = pooled.get_p_value(),
            .effect = back_transform(pooled.value),
            .lower = back_transform(pooled.get_lower_limit()),
            .upper = back_transform(pooled.get_upper_limit())};
}

MeasureTest pool_measure(const std::vector<std::vector<MeasureTest>>& cohorts, size_t measure_index) {
    MeasureTest pooled;
    std::vector<NormalEstimate> effects;
    std::vector<NormalEstimate> correlations;
    for (const auto& tests : cohorts) {
        const MeasureTest& test = tests[measure_index];
        if (std::isnan(test.score.effect)) continue;
        pooled.patient_count += test.patient_count;
        correlations.push_back(
            {std::atanh(std::clamp(test.score.effect, -0.9999, 0.9999)), std::sqrt(1.06 / (test.patient_count - 3))});
        if (std::isfinite(test.groups.effect + test.null_standard_error))
            effects.push_back({test.groups.effect, test.null_standard_error});
    }
    pooled.groups = compute_pooled_test(effects, [](double r) { return std::clamp(r, -1.0, 1.0); });
    pooled.score = compute_pooled_test(correlations, [](double z) { return std::tanh(z); });
    return pooled;
}

void add_measure_rows(TypedTable<schema::MeasureTests>& table, std::string_view cohort, const std::string& method,
                      const Names& measures, const std::vector<MeasureTest>& tests) {
    Matrix p(tests.size(), 2);
    for (size_t j = 0; j < tests.size(); ++j) {
        p(j, 0) = tests[j].groups.p;
        p(j, 1) = tests[j].score.p;
    }
    const Vector fdr = compute_fdr(p.column(0));
    const Vector rho_fdr = compute_fdr(p.column(1));
    for (size_t j = 0; j < tests.size(); ++j) {
        const auto& [patient_count, low, high, groups, score, error] = tests[j];
        if (patient_count > 0)
            table.add_row({cohort, method, measures[j], patient_count, low, high, groups.effect, groups.lower,
                           groups.upper, groups.p, fdr[j], score.effect, score.lower, score.upper, score.p,
                           rho_fdr[j]});
    }
}

bool is_count_derived_assay(const Results& load_results, const std::string& cohort, const std::string& assay) {
    const Table* counted_assays = load_results.find_table(schema::counted_assays);
    return counted_assays != nullptr && counted_assays->filter_rows(column::cohort, cohort)
                                                .filter_rows(schema::counted_assays.assay, assay)
                                                .row_count() > 0;
}
}  // namespace

DescriptionContext::DescriptionContext(std::span<const ScoredCohort> scored_cohorts, const DescribeOptions& settings,
                                       std::uint64_t random_seed, const Results& load_results)
    : scored(scored_cohorts), options(settings), seed(random_seed) {
    for (const std::string& feature : scored_cohorts.front().features.features)
        append(signature_genes, split_string(feature, '>'));
    signature_genes = compute_name_union(signature_genes, {});
    Names mirna_cohorts;
    for (const ScoredCohort& cohort : scored_cohorts) {
        const std::string& name = cohort.cohort.name;
        const std::vector<CohortAssay>& assays = cohort.cohort.assays;
        const auto is_mirna_assay = [](const CohortAssay& assay) {
            return detect_mirna_kind(assay.tumours.features) != MirnaKind::none;
        };
        const CohortAssay* assay = cohort.cohort.find_assay(options.assay);
        const bool has_mirna_features =
            assay != nullptr ? is_mirna_assay(*assay) : !assays.empty() && std::ranges::all_of(assays, is_mirna_assay);
        if (has_mirna_features) mirna_cohorts.push_back(name);
        if (has_mirna_features && assay == nullptr) continue;
        try {
            if (assay == nullptr) throw InputError("it has no assay '{}'", options.assay);
            cohorts.push_back({cohort,
                               TumourExpression(assay->tumours, name, results, options.cells.all_aliases,
                                                is_count_derived_assay(load_results, name, options.assay)),
                               has_mirna_features});
        } catch (const InputError&) {
            try_analysis("all that need expression", name, [] { throw; });
        }
    }
    if (!mirna_cohorts.empty())
        results.add_note("immune",
                         format_text("Cell types, marker genes, TIDE, subtypes and GSEA need the expression of "
                                     "genes, so they were left out for the miRNAs of {}.",
                                     join_strings(mirna_cohorts)));
}

bool DescriptionContext::try_analysis(const std::string& analysis, const std::string& cohort,
                                      const std::function<void()>& work) {
    std::optional<std::string> failure;
    try {
        work();
    } catch (const Error& error) {
        failure = error.what();
    }
    TypedTable row(schema::analyses);
    row.add_row({analysis, cohort.empty() ? "all" : cohort, failure.value_or("ok")});
    results.add_table(schema::analyses, row);
    return !failure;
}

void DescriptionContext::run_for_each_cohort(const std::string& analysis, const std::function<void()>& prepare,
                                             const std::function<void(const DescribedCohort&)>& work,
                                             bool has_user_reference) {
    const auto is_eligible = [&](const DescribedCohort& cohort) {
        return has_user_reference || !cohort.has_mirna_features;
    };
    if (std::ranges::none_of(cohorts, is_eligible)) return;
    try {
        prepare();
    } catch (const Error&) {
        try_analysis(analysis, {}, [] { throw; });
        return;
    }
    for (const DescribedCohort& cohort : cohorts)
        if (is_eligible(cohort)) try_analysis(analysis, cohort.name(), [&] { work(cohort); });
}

std::vector<SampleMeasurements> DescriptionContext::apply_method(const SampleMethod& method, const char* section) {
    std::vector<SampleMeasurements> measurements;
    SampleMethod::Estimator estimator;
    run_for_each_cohort(
        method.name,
        [&] {
            require_installed_resources(method.resources);
            estimator = method.load();
        },
        [&](const DescribedCohort& cohort) {
            Estimates estimates = estimator(cohort.tumours.get_method_input(method, results));
            // The few remaining samples would not represent the cohort.
            if (const size_t failure_count = estimates.failures.size();
                4 * failure_count > 3 * cohort.expression().size())
                throw FitError("{} of {} have no result (the first: {})", failure_count,
                               format_count(cohort.expression().size(), "sample"), estimates.failures.front().reason);
            report_gene_coverage(estimates, method.name, cohort.name(), section, results);
            measurements.push_back({&cohort.scored, std::move(estimates.values), std::move(estimates.diagnostics)});
        });
    if (!measurements.empty()) results.methods.push_back(method.paragraph);
    return measurements;
}

Names remove_none_keyword(Names names) {
    std::erase(names, "none");
    return names;
}

Vector lookup_values_by_name(const Names& requested, const Names& names, Values values) {
    Vector matched_values;
    for (const size_t index : NameIndex(names).find_each(requested))
        matched_values.push_back(index == invalid_index ? missing : values[index]);
    return matched_values;
}

Vector align_to_samples(const ScoredCohort& scored, Values patient_values, const Names& samples) {
    return lookup_values_by_name(samples, scored.cohort.patients, patient_values);
}

Assay extract_gene_expression(const Transcriptome& expression, const Names& genes) {
    Assay assay{expression.samples(), genes};
    for (const size_t column : expression.find_columns_by_any_name(genes))
        assay.values.append_column(
            (column == invalid_index ? Matrix(expression.size(), 1, missing) : expression.get_log2({column}))
                .column(0));
    return assay;
}

Table make_measure_values_table(const std::vector<SampleMeasurements>& cohorts) {
    Names columns = get_column_names(schema::MeasureValues::column_list.specs);
    if (!cohorts.empty()) append(columns, cohorts.front().values.features);
    Table table(columns);
    for (const auto& [scored, values, diagnostics] : cohorts) {
        const Vector score = align_to_samples(*scored, scored->score, values.samples);
        const Vector group = align_to_samples(*scored, scored->group.values, values.samples);
        for (size_t i = 0; i < score.size(); ++i) {
            std::vector<Cell> cells{scored->cohort.name, values.samples[i], score[i],
                                    std::isnan(group[i]) ? Cell() : Cell(group[i] == 1 ? "high" : "low")};
            append(cells, values.values.copy_row(i));
            table.add_row(std::move(cells));
        }
    }
    return table;
}

Table make_measure_tests_table(const std::string& method, const std::vector<SampleMeasurements>& cohorts) {
    TypedTable<schema::MeasureTests> table;
    std::vector<std::vector<MeasureTest>> tests;
    for (const SampleMeasurements& cohort : cohorts) {
        const Assay& values = cohort.values;
        const Vector score = align_to_samples(*cohort.scored, cohort.scored->score, values.samples);
        const Vector group = align_to_samples(*cohort.scored, cohort.scored->group.values, values.samples);
        tests.push_back(parallel_map(values.features.size(),
                                     [&](size_t j) { return test_measure(values.values.column(j), score, group); }));
        add_measure_rows(table, cohort.scored->cohort.name, method, values.features, tests.back());
    }
    if (cohorts.size() > 1)
        add_measure_rows(table, pooled_cohort_name, method, cohorts.front().values.features,
                         parallel_map(tests.front().size(), [&](size_t j) { return pool_measure(tests, j); }));
    return table;
}

void add_level_comparison(const TypedSchema<schema::LevelCounts>& counts_schema,
                          const TypedSchema<schema::LevelTests>& tests_schema, const ScoredCohort& scored,
                          const ClinicalVariable& variable, const Names& samples, Results& results) {
    const size_t level_count = variable.levels.size();
    const Matrix counts =
        make_contingency_table(align_to_samples(scored, scored.group.values, samples), 2, variable.values, level_count);
    TypedTable count_table(counts_schema);
    for (size_t group = 0; group < 2; ++group)
        for (size_t level = 0; level < level_count; ++level)
            count_table.add_row({scored.cohort.name, variable.name, variable.levels[level], group == 1 ? "high" : "low",
                                 counts(group, level), counts(group, level) / compute_sum(counts.copy_row(group))});
    results.add_table(counts_schema, count_table);
    const TestResult groups = run_contingency_test(counts);
    const TestResult score = run_kruskal_wallis_test(
        split_by_level(align_to_samples(scored, scored.score, samples), variable.values, level_count));
    TypedTable test(tests_schema);
    test.add_row({scored.cohort.name, variable.name, compute_sum(counts.values()), groups.test, groups.measure,
                  groups.effect, groups.p, missing, score.effect, score.p});
    results.add_table(tests_schema, test);
}

void add_fdr_within(const TableSchema& table, std::initializer_list<ColumnSpec> family, Results& results) {
    if (Results::NamedTable* entry = find_by_name(results.tables, table.get_name()))
        entry->table = fill_fdr_column(std::move(entry->table), family);
}
}  // namespace progsig
