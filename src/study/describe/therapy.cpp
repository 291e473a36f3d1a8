#include <algorithm>
#include <numbers>
#include <optional>

#include "cohort/load_assay.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "results/tables/description.hpp"
#include "stats/correlation_tests.hpp"
#include "stats/group_tests.hpp"
#include "stats/roc.hpp"
#include "stats/summary.hpp"
#include "study/describe/description.hpp"

namespace progsig {
namespace {
/// 1 for a response and 0 for any other level.
Vector encode_treatment_responses(const ClinicalVariable& variable, const Names& responder_levels) {
    const Names default_levels = split_string(
        "r,cr,pr,cr/pr,pr/cr,cr|pr,responder,response,complete response,partial response,sensitive,benefit,yes,true,1",
        ',');
    Names responders = responder_levels.empty() ? default_levels : responder_levels;
    for (std::string& level : responders) level = to_lower_case(level);
    const NameIndex responder_index(responders);
    Vector values = variable.values;
    for (double& value : values) {
        if (std::isnan(value)) continue;
        const std::string level =
            variable.levels.empty() ? Cell(value).to_string() : variable.levels[static_cast<size_t>(value)];
        value = responder_index.contains(to_lower_case(level)) ? 1 : 0;
    }
    if (is_constant(remove_missing_values(values)))
        throw InputError(
            "'{}' needs both responders and non-responders. List its response levels in `responders`: it has {}",
            variable.name, variable.levels.empty() ? "numbers" : format_truncated_list(variable.levels));
    return values;
}

struct ResponsePredictor {
    std::string name;
    double direction;  // 1 if high values predict a response, -1 if low ones; prespecified, never estimated
    Vector values;     // one per patient
};

std::vector<ResponsePredictor> collect_response_predictors(const ScoredCohort& scored,
                                                           const DescriptionContext& context) {
    std::vector<ResponsePredictor> predictors{{"score", -1, scored.score}};
    const auto add_measure = [&](const std::vector<SampleMeasurements>& cohorts, const char* measure, const char* name,
                                 double direction) {
        const auto cohort = std::ranges::find(cohorts, &scored, &SampleMeasurements::scored);
        if (cohort == cohorts.end()) return;
        const Assay& assay = cohort->values;
        predictors.push_back({name, direction,
                              lookup_values_by_name(scored.cohort.patients, assay.samples,
                                                    assay.values.column(NameIndex(assay.features).find(measure)))});
    };
    add_measure(context.marker_expression, "CD274", "PD-L1", 1);
    add_measure(context.marker_expression, "CD8A", "CD8A", 1);
    add_measure(context.tide_scores, "TIDE", "TIDE", -1);
    if (const ClinicalVariable* tmb = scored.cohort.find_clinical_variable("tmb");
        tmb != nullptr && tmb->levels.empty())
        predictors.push_back({"TMB", 1, tmb->values});
    return predictors;
}

void add_response_prediction(const ScoredCohort& scored, const ResponsePredictor& predictor, Values responses,
                             Results& results) {
    const Indices complete_indices = find_indices(
        responses.size(), [&](size_t i) { return !std::isnan(responses[i] + predictor.values[i] + scored.score[i]); });
    const Vector responded = select_elements(responses, complete_indices);
    if (complete_indices.empty() || is_constant(responded)) return;
    const auto orient_to_response = [&](Values patient_values, double direction) {
        Vector values = select_elements(patient_values, complete_indices);
        for (double& value : values) value *= direction;
        return values;
    };
    const Vector values = orient_to_response(predictor.values, predictor.direction);
    const Accuracy auc = compute_auc(values, responded);
    const NormalEstimate difference =
        predictor.name == "score"
            ? NormalEstimate()
            : compute_paired_difference(compute_auc(orient_to_response(scored.score, -1), responded), auc);
    const std::vector<Vector> group_values = split_by_level(values, responded, 2);
    TypedTable row(schema::response_auc);
    row.add_row({scored.cohort.name, predictor.name, predictor.direction > 0 ? "high" : "low", complete_indices.size(),
                 compute_sum(responded), auc.value, auc.get_lower_limit(), auc.get_upper_limit(),
                 run_rank_sum_test(group_values[1], group_values[0]).p, missing, difference.value,
                 difference.get_p_value()});
    results.add_table(schema::response_auc, row);
    TypedTable curve(schema::response_roc);
    for (const RocPoint& point : compute_roc_curve(values, responded))
        curve.add_row({scored.cohort.name, predictor.name, point.sensitivity, point.specificity});
    results.add_table(schema::response_roc, curve);
}

Table make_drug_hits_table(const SampleMeasurements& cohort, const Vector& accuracy, const DescribeOptions& options) {
    const Assay& imputed = cohort.values;
    const Vector score = align_to_samples(*cohort.scored, cohort.scored->score, imputed.samples);
    const Vector group = align_to_samples(*cohort.scored, cohort.scored->group.values, imputed.samples);
    Vector r, r_p, change, p;
    for (size_t d = 0; d < imputed.features.size(); ++d) {
        const auto [x, y] = select_complete_pairs(imputed.values.column(d), score);
        const TestResult correlation = run_pearson_test(x, y);
        const std::vector<Vector> group_values = split_by_level(imputed.values.column(d), group, 2);
        r.push_back(correlation.effect);
        r_p.push_back(correlation.p);
        change.push_back(options.drugs.measure == DrugMeasure::auc
                             ? std::log2(compute_mean(group_values[1]) / compute_mean(group_values[0]))
                             : (compute_mean(group_values[1]) - compute_mean(group_values[0])) / std::numbers::ln2);
        p.push_back(run_welch_t_test(group_values[1], group_values[0]).p);
    }
    const Vector r_fdr = compute_fdr(r_p);
    const Vector fdr = compute_fdr(p);
    TypedTable table(schema::drug_hits);
    for (const size_t d : find_indices(r.size(), [&](size_t k) { return !std::isnan(r[k]); })) {
        const bool hit = std::abs(r[d]) > options.drug_correlation && r_fdr[d] < 0.05 &&
                         std::abs(change[d]) > options.drug_fold_change && fdr[d] < 0.05 && r[d] * change[d] > 0;
        const char* side = change[d] < 0 ? "high risk is more sensitive" : "low risk is more sensitive";
        table.add_row({cohort.scored->cohort.name, imputed.features[d], accuracy[d], r[d], r_fdr[d], change[d], fdr[d],
                       hit ? side : "none"});
    }
    return table;
}
}  // namespace

void describe_tide(DescriptionContext& context) {
    const DescribeOptions& options = context.options;
    Results& results = context.results;
    const std::vector<SampleMeasurements>& cohorts = context.tide_scores = context.apply_method(
        make_tide_method({parse_tide_cancer(options.cells.cancer), options.pretreated, options.cells.min_coverage},
                         options.tide_model),
        "therapy");
    results.add_table(schema::tide_values, make_measure_values_table(cohorts));
    results.add_table(schema::tide_tests, make_measure_tests_table("tide", cohorts));
    for (const auto& [scored, values, calls] : cohorts) {
        const Values responds = calls.values.column(NameIndex(calls.features).find("responder"));
        add_level_comparison(
            schema::tide_call_counts, schema::tide_call_tests, *scored,
            {"predicted by TIDE", Vector(responds.begin(), responds.end()), {"not responding", "responding"}},
            calls.samples, results);
    }
    add_fdr_within(schema::tide_call_tests, {}, results);
}

void describe_response(DescriptionContext& context) {
    Results& results = context.results;
    for (const ScoredCohort& scored : context.scored) {
        const ClinicalVariable* variable = scored.cohort.find_clinical_variable(context.options.response);
        if (variable == nullptr) continue;
        context.try_analysis("observed response", scored.cohort.name, [&] {
            const Vector responses = encode_treatment_responses(*variable, context.options.responders);
            add_level_comparison(schema::response_counts, schema::response_tests, scored,
                                 {"observed", responses, {"not responding", "responding"}}, scored.cohort.patients,
                                 results);
            for (const ResponsePredictor& predictor : collect_response_predictors(scored, context))
                add_response_prediction(scored, predictor, responses, results);
        });
    }
    add_fdr_within(schema::response_tests, {schema::LevelTests::variable}, results);
    add_fdr_within(schema::response_auc, {column::cohort}, results);
    if (results.find_table(schema::response_auc) != nullptr)
        results.methods.push_back(
            {"Observed response",
             "Response to treatment was predicted by a low score, high PD-L1 (CD274), CD8A or mutational "
             "burden, and a low TIDE score; these directions were fixed beforehand. Areas under the "
             "ROC curve were compared by DeLong's test.",
             {"DeLong et al. 1988, Biometrics 44:837"}});
}

void describe_submap(DescriptionContext& context) {
    const DescribeOptions& options = context.options;
    if (options.submap_expression.empty()) return;
    Results& results = context.results;
    Assay assay;
    std::optional<TumourExpression> reference;
    ClinicalVariable classes;
    context.run_for_each_cohort(
        "SubMap",
        [&] {
            assay = load_assay(options.submap_expression, {}, results);
            reference.emplace(assay, "SubMap's reference", results);
            classes = read_classes(options.submap_classes, options.submap_by, reference->expression().samples());
        },
        [&](const DescribedCohort& cohort) {
            const ClinicalVariable groups{
                "group",
                align_to_samples(cohort.scored, cohort.scored.group.values, cohort.expression().samples()),
                {"low risk", "high risk"}};
            Results submap_results =
                map_subclasses(cohort.expression(), groups, reference->expression(), classes, {.seed = context.seed});
            submap_results.tables.front().table =
                submap_results.table(schema::submap).prepend_column(column::cohort, cohort.name());
            results.merge(submap_results);
        },
        /*has_user_reference=*/true);
}

void describe_drugs(DescriptionContext& context) {
    const DescribeOptions& options = context.options;
    if (options.drugs.responses.empty()) return;
    Results& results = context.results;
    DrugScreen screen;
    std::vector<SampleMeasurements> cohorts;
    context.run_for_each_cohort(
        "drugs", [&] { screen = load_drug_screen(options.drugs); },
        [&](const DescribedCohort& cohort) {
            DrugResponses responses = impute_drug_responses(cohort.expression(), screen, options.cells.min_coverage);
            report_gene_coverage(responses.imputed, "drugs", cohort.name(), "therapy", results);
            const Table accuracy = make_drug_accuracy_table(responses, options.drugs);
            results.add_table(schema::drug_accuracy, accuracy.prepend_column(column::cohort, cohort.name()));
            Assay& imputed = responses.imputed.values;
            for (size_t d = 0; d < accuracy.row_count(); ++d)
                if (!accuracy.get_flag(d, schema::DrugAccuracies::predictable))
                    std::ranges::fill(imputed.values.column(d), missing);
            cohorts.push_back({&cohort.scored, std::move(imputed)});
            results.add_table(
                schema::drug_hits,
                make_drug_hits_table(cohorts.back(), accuracy.numbers(schema::DrugAccuracies::correlation), options));
        },
        /*has_user_reference=*/true);
    if (cohorts.empty()) return;
    results.add_table(schema::drug_values, make_measure_values_table(cohorts));
    results.add_table(schema::drug_tests, make_measure_tests_table(get_drug_scale_label(options.drugs), cohorts));
    const Table hits =
        results.table(schema::drug_hits).filter_rows(column::cohort, cohorts.front().scored->cohort.name);
    results.add_note("therapy",
                     format_text("{}: {} of {} can be predicted from the cell lines, and {} of those differ with risk.",
                                 cohorts.front().scored->cohort.name, hits.row_count(),
                                 format_count(screen.responses.features.size(), "drug"),
                                 hits.row_count() - hits.filter_rows(schema::drug_hits.call, "none").row_count()));
    Results::Method paragraph = make_drug_paragraph(options.drugs);
    paragraph.text += format_text(
        " A predictable drug was called if it correlated with the score (Pearson's |r| > {}) and "
        "differed between the groups (|log2 fold change| > {}), each at an FDR below 0.05.",
        options.drug_correlation, options.drug_fold_change);
    results.methods.push_back(paragraph);
}

void describe_subtypes(DescriptionContext& context) {
    const DescribeOptions& options = context.options;
    for (const std::string& name : compute_name_union(remove_none_keyword(options.subtypes), {}))
        for (const auto& [scored, evidence, diagnostics] : context.apply_method(
                 make_subtype_method(name, options.subtype_options, options.cells.min_coverage, context.seed),
                 "subtypes")) {
            ClinicalVariable calls = make_subtype_variable(diagnostics, evidence.features, "call");
            calls.name = name;
            add_level_comparison(schema::subtype_counts, schema::subtype_tests, *scored, calls, evidence.samples,
                                 context.results);
            TypedTable table(schema::subtype_calls);
            for (size_t i = 0; i < diagnostics.samples.size(); ++i)
                table.add_row({scored->cohort.name, name, diagnostics.samples[i],
                               get_subtype_cell(diagnostics, evidence.features, "call", i),
                               get_subtype_cell(diagnostics, evidence.features, "nearest", i)});
            context.results.add_table(schema::subtype_calls, table);
        }
    add_fdr_within(schema::subtype_tests, {schema::LevelTests::variable}, context.results);
}
}  // namespace progsig
