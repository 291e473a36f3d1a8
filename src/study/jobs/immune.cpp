#include "study/jobs/immune.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/feature_ids.hpp"
#include "io/gene_sets.hpp"
#include "io/model_file.hpp"
#include "io/resources.hpp"
#include "results/tables/commands.hpp"
#include "results/tables/description.hpp"

namespace progsig {
namespace {
/// A command's expression matrix, with the Results that log its preprocessing.
struct TumourInput {
    TumourInput(const ExpressionInput& file, Results& results_log, bool all_aliases = false)
        : results(results_log),
          label(get_resource_label(file.source)),
          assay(load_assay(file.source, file.input, results)),
          tumours(assay, label, results, all_aliases) {}

    void report_coverage(const Estimates& estimates, const std::string& method, const char* section) {
        const Coverage& genes = estimates.coverage.front();
        results.add_note(section, format_text("{}: {} of the {} {} genes were measured.", method, genes.found_count,
                                              genes.expected_count, genes.label));
        report_gene_coverage(estimates, method, label, section, results);
    }

    Estimates run_method(const SampleMethod& method, const char* section) {
        const SampleMethod::Estimator estimator = method.load();
        Estimates estimates = estimator(tumours.get_method_input(method, results));
        report_coverage(estimates, method.name, section);
        results.methods.push_back(method.paragraph);
        return estimates;
    }

    Results& results;
    std::string label;
    Assay assay;
    TumourExpression tumours;
};

void warn_of_poor_fits(const Estimates& estimates, const CellOptions& options, Results& results) {
    if (options.max_p < 1) return;
    const Values p = estimates.get_diagnostic("p");
    const Names poor_fit_samples =
        select_elements(estimates.values.samples, find_indices(p.size(), [&](size_t i) { return p[i] >= 0.05; }));
    if (!poor_fit_samples.empty())
        results.add_warning(
            "immune",
            format_text("nusvr: the fit is no better than chance (p >= 0.05) in {}: {}. --diagnostics "
                        "shows p, and --max-p 0.05 blanks them.{}",
                        format_count(poor_fit_samples.size(), "sample"), format_truncated_list(poor_fit_samples, 3),
                        options.signature == CellOptions().signature
                            ? " ABIS was made for blood; for tumours, give LM22 as --signature."
                            : ""));
}
}  // namespace

Results estimate_cell_types(ImmuneRequest request, std::uint64_t seed) {
    CellOptions& options = request.cells;
    if (request.methods.size() == 1 && options.sets != CellOptions().sets) {
        const std::string method_name = to_lower_case(request.methods.front());
        if (method_name == "mcpcounter")
            options.markers = options.sets;
        else if (method_name == "estimate")
            options.estimate.sets = options.sets;
        else if (method_name != "ssgsea" && method_name != "all")
            throw InputError("--sets is for the methods ssgsea, mcpcounter and estimate, not for {}", method_name);
        if (method_name == "estimate" && find_resource(options.sets) == nullptr &&
            options.estimate.genes == CellOptions().estimate.genes)
            options.estimate.genes = "all";
    }
    const std::vector<SampleMethod> methods = make_cell_methods(request.methods, options, seed);
    if (methods.size() == 1) require_resources(methods.front().resources);
    Results results;
    TumourInput file(request.expression, results, options.all_aliases);
    Assay table{file.tumours.expression().samples()};
    Names failure_reasons;
    for (const SampleMethod& method : methods) {
        try {
            require_installed_resources(method.resources);
            const Estimates estimates = file.run_method(method, "immune");
            warn_of_poor_fits(estimates, options, results);
            Assay method_output =
                request.diagnostics ? concatenate_columns(estimates.values, estimates.diagnostics) : estimates.values;
            if (methods.size() > 1)
                for (std::string& measure : method_output.features) measure.insert(0, method.name + ":");
            table = concatenate_columns(std::move(table), method_output);
        } catch (const Error& error) {
            if (methods.size() == 1) throw InputError("{}: {}", method.name, error.what());
            failure_reasons.push_back(format_text("{} did not run: {}.", method.name, error.what()));
            results.add_warning("immune", failure_reasons.back());
        }
    }
    if (table.features.empty()) throw InputError("no method could run.\n{}", join_strings(failure_reasons, "\n"));
    results.add_table(schema::immune, Table::from_assay(table));
    return results;
}

Results predict_immunotherapy(const ExpressionInput& file, const SampleMethod& tide) {
    require_resources(tide.resources);
    Results results;
    const Estimates estimates = TumourInput(file, results).run_method(tide, "therapy");
    results.add_table(schema::tide, Table::from_assay(concatenate_columns(estimates.values, estimates.diagnostics)));
    return results;
}

Results call_subtypes(const ExpressionInput& file, const SampleMethod& classifier) {
    require_resources(classifier.resources);
    Results results;
    const Estimates estimates = TumourInput(file, results).run_method(classifier, "therapy");
    const Assay& diagnostics = estimates.diagnostics;
    const Names& subtypes = estimates.values.features;
    const Indices numeric_indices = find_indices(diagnostics.features.size(), [&](size_t j) {
        return !is_one_of(diagnostics.features[j], {"call", "nearest"});
    });
    const Assay numbers = concatenate_columns(estimates.values, diagnostics.select_features(numeric_indices));
    Table table(schema::cms, numbers.features);
    for (size_t i = 0; i < diagnostics.samples.size(); ++i) {
        std::vector<Cell> cells{diagnostics.samples[i], get_subtype_cell(diagnostics, subtypes, "call", i),
                                get_subtype_cell(diagnostics, subtypes, "nearest", i)};
        append(cells, numbers.values.copy_row(i));
        table.add_row(std::move(cells));
    }
    results.add_table(schema::cms, table);
    return results;
}

Results impute_drugs(const DrugRequest& request) {
    const DrugScreen screen = load_drug_screen(request.drugs);
    Results results;
    TumourInput file(request.expression, results);
    const DrugResponses responses = impute_drug_responses(file.tumours.expression(), screen, request.min_coverage);
    file.report_coverage(responses.imputed, "drugs", "therapy");
    const Table accuracy = make_drug_accuracy_table(responses, request.drugs);
    const Indices predictable_indices = find_indices(
        accuracy.row_count(), [&](size_t d) { return accuracy.get_flag(d, schema::DrugAccuracies::predictable); });
    results.add_note(
        "therapy",
        format_text("{} of {} can be predicted from {} (--show accuracy). Values are {}: lower is more sensitive.",
                    predictable_indices.size(), format_count(accuracy.row_count(), "drug"),
                    format_count(screen.expression.samples.size(), "cell line"), get_drug_scale_label(request.drugs)));
    const Assay& imputed = responses.imputed.values;
    if (request.output_selection == DrugRequest::OutputSelection::predictable && predictable_indices.empty())
        results.add_warning("therapy", "No drug can be predicted, so none is shown. --show all prints them anyway.");
    results.add_table(std::string(schema::drugs),
                      request.output_selection == DrugRequest::OutputSelection::accuracy
                          ? accuracy
                          : Table::from_assay(request.output_selection == DrugRequest::OutputSelection::all
                                                  ? imputed
                                                  : imputed.select_features(predictable_indices)));
    return results;
}

Results map_cohort_subclasses(const LabelledCohort& cohort, const LabelledCohort& reference,
                              const SubmapOptions& options) {
    Results results;
    const TumourInput a(cohort.expression, results);
    const TumourInput b(reference.expression, results);
    const Transcriptome& expression_a = a.tumours.expression();
    const Transcriptome& expression_b = b.tumours.expression();
    results.merge(map_subclasses(
        expression_a, read_classes(cohort.classes, cohort.class_column, expression_a.samples()), expression_b,
        read_classes(reference.classes, reference.class_column, expression_b.samples()), options));
    return results;
}

Results describe_cohort(DescribeRequest request, std::uint64_t seed) {
    validate_describe_options(request.options);
    EvaluateRequest& scoring = request.scoring;
    if (!request.methylation.empty())
        scoring.cohort.additional_assays.push_back({"methylation", {request.methylation}});
    if (!request.mrna.empty()) {
        request.options.assay = "mrna";
        scoring.cohort.additional_assays.push_back({"mrna", {request.mrna}});
    }
    const Signature saved_model = scoring.model.empty() ? Signature{} : read_model(scoring.model);
    Results results;
    const ScoredCohort scored = load_scored_cohort(scoring, scoring.model.empty() ? nullptr : &saved_model, results);
    results.merge(describe_scored_cohorts({&scored, 1}, request.options, seed, results));
    return results;
}

Names read_gene_symbols(const InputSource& input) {
    FeatureNames genes(read_gene_list(input));
    clean_feature_names(genes, GeneNameMode::tidy);
    std::erase(genes.names, "");
    if (genes.names.empty()) throw InputError("{}: the file contains no gene names", input);
    return compute_name_union(genes.names, {});
}
}  // namespace progsig
