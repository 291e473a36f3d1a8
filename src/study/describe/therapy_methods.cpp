#include "study/describe/therapy_methods.hpp"

#include <algorithm>

#include "cohort/load_assay.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/clinical_reader.hpp"
#include "io/resources.hpp"
#include "io/sample_ids.hpp"
#include "omics/normalise.hpp"
#include "results/tables/description.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
Estimates append_subtype_calls(SubtypeCalls calls) {
    Assay& diagnostics = calls.scores.diagnostics;
    diagnostics =
        concatenate_columns(diagnostics, {{}, {"nearest", "call"}, Matrix::from_columns({calls.nearest, calls.call})});
    return std::move(calls.scores);
}

Names read_class_labels(const InputSource& input, const std::string& class_column, const Names& samples) {
    TextTable table = read_clinical(input);
    // A CLS file has one column of classes, whatever they are called elsewhere.
    if (table.in_sample_order && table.find_column("class") != nullptr)
        return assign_sample_names(std::move(table), samples).get_column("class").cells;
    table = assign_sample_names(std::move(table), samples);
    if (class_column.empty() && table.columns.size() != 2)
        throw InputError("{}: say which column holds the classes. It has {}", input,
                         format_truncated_list(get_names(table.columns), 12));
    const TextColumn* ids = table.find_column("sample");
    const TextColumn column =
        (class_column.empty() ? table.columns[1] : table.get_column(class_column))
            .select_rows(match_samples(samples, (ids != nullptr ? *ids : table.columns[0]).cells));
    Names labels = column.cells;
    for (size_t i = 0; i < labels.size(); ++i)
        if (column.is_missing(i)) labels[i].clear();
    return labels;
}

/// A large class is subsampled evenly to 1,000 samples, which is enough to rank the genes.
Subclasses make_subclasses(const Transcriptome& expression, const Indices& columns, const ClinicalVariable& classes) {
    Subclasses cohort;
    Indices row_indices;
    for (size_t k = 0; k < classes.levels.size(); ++k) {
        const Indices members = find_indices(classes.values.size(), [&](size_t i) { return classes.values[i] == k; });
        if (members.size() < 2)
            throw InputError("the class '{}' has {}, and each needs at least two", classes.levels[k],
                             format_count(members.size(), "sample"));
        const size_t selected_count = std::min<size_t>(members.size(), 1000);
        for (size_t m = 0; m < selected_count; ++m) row_indices.push_back(members[m * members.size() / selected_count]);
        cohort.class_labels.resize(row_indices.size(), k);
    }
    cohort.values = Matrix(row_indices.size(), columns.size());
    for_each_gene_block(
        columns, [&](const Indices& block) { return expression.get_log2(block).select_rows(row_indices); },
        [&](size_t begin, const Matrix& values) {
            std::ranges::copy(values.values(), cohort.values.column(begin).data());
        });
    return cohort;
}
}  // namespace

TideCancer parse_tide_cancer(const std::string& code) {
    return is_one_of(to_lower_case(code), {"nsclc", "luad", "lusc"}) ? TideCancer::nsclc : TideCancer::other;
}

void declare_tide_model(Options& options, InputSource& model) {
    options.add_file_or_keyword("tide_model", model, {"tide_model"},
                                "TIDE: the model, or your genes' Dysfunction, Exclusion and MSI weights");
}

SampleMethod make_tide_method(const TideOptions& options, const InputSource& model) {
    const bool published = model == "tide_model";
    const char* cancer = options.cancer == TideCancer::nsclc ? "lung cancer" : "melanoma";
    return {
        "tide",
        {"TIDE",
         format_text("T-cell dysfunction and exclusion were scored by TIDE on expression centred within each "
                     "cohort, with the {}; a score below 0 was called a response. TIDE was validated "
                     "in melanoma and lung cancer only.",
                     published ? format_text("spread of {}", cancer) : "signatures of " + get_resource_label(model)),
         {get_resource_citation("tide_model")}},
        {model, published ? "tide_gene_ids" : ""},
        [=] {
            return [options, signatures = read_tide_model(model)](const Transcriptome& expression) {
                return run_tide(expression, signatures, options);
            };
        }};
}

void declare_options(Options& options, SubtypeOptions& values) {
    options.add_file_or_keyword("templates", values.templates, {"cms_templates"},
                                "ntp: a set of markers for each subtype");
    options.add_flag("centre", values.centre, "ssp: centre each gene over the cohort first");
}

SampleMethod make_subtype_method(const std::string& name, const SubtypeOptions& options, double min_coverage,
                                 std::uint64_t seed) {
    const auto make_paragraph = [](const std::string& classifier_description, const char* resource) {
        return Results::Method{"Molecular subtypes",
                               "Subtypes were called by " + classifier_description + ".",
                               {get_resource_citation(resource)}};
    };
    if (name == "ssp")
        return {name,
                make_paragraph("correlation with the consensus subtypes' centroids (single-sample predictor)",
                               "cms_centroids"),
                {"cms_centroids"},
                [=] {
                    return [=, centroids = read_cms_centroids()](const Transcriptome& expression) {
                        return append_subtype_calls(
                            classify_by_nearest_centroid(expression, centroids, options.centre, min_coverage));
                    };
                }};
    if (name == "rf")
        return {name,
                make_paragraph("half of the votes of the consensus subtypes' random forest", "cms_forest"),
                {"cms_forest"},
                [=] {
                    return [=, forest = read_cms_forest()](const Transcriptome& expression) {
                        return append_subtype_calls(classify_by_forest(expression, forest, min_coverage));
                    };
                }};
    if (name != "ntp")
        throw InputError("there is no subtype classifier '{}'. {}", name,
                         format_suggestion(name, {"ssp", "rf", "ntp"}));
    return {name,
            make_paragraph(
                format_text("the nearest template of {}, at an FDR below 0.05", get_resource_label(options.templates)),
                "cms_templates"),
            {options.templates},
            [=] {
                return [=, templates = read_subtype_templates(options.templates)](const Transcriptome& expression) {
                    return append_subtype_calls(classify_by_nearest_template(
                        expression, templates, {.min_coverage = min_coverage, .seed = seed}));
                };
            }};
}

ClinicalVariable make_subtype_variable(const Assay& diagnostics, const Names& subtypes,
                                       std::string_view diagnostic_name) {
    const Values calls = diagnostics.values.column(NameIndex(diagnostics.features).find(diagnostic_name));
    return {std::string(diagnostic_name), Vector(calls.begin(), calls.end()), subtypes};
}

Cell get_subtype_cell(const Assay& diagnostics, const Names& subtypes, std::string_view diagnostic_name,
                      size_t sample_index) {
    const double subtype_index =
        diagnostics.values(sample_index, NameIndex(diagnostics.features).find(diagnostic_name));
    return std::isnan(subtype_index) ? Cell() : Cell(subtypes[static_cast<size_t>(subtype_index)]);
}

void declare_options(Options& options, DrugOptions& values) {
    options.add_file("cell_lines", values.cell_lines, "Expression of cell lines, such as GDSC's");
    options.add_file("drug_responses", values.responses, "Their responses: a matrix, or GDSC's table of fitted curves");
    options.add_choice("drug_measure", values.measure, {"ln_ic50", "ic50", "auc"},
                       "What the responses are; lower is more sensitive");
    options.add_string_list("drugs", values.drugs, "Only these drugs, with or without their ids");
    options.add_number("min_accuracy", values.min_accuracy,
                       "The cross-validated correlation that makes a drug predictable", {0, 1});
}

DrugScreen load_drug_screen(const DrugOptions& options) {
    if (options.cell_lines.empty() || options.responses.empty())
        throw InputError("drug sensitivity needs both cell_lines and drug_responses");
    Results load_results;
    DrugScreen screen = read_drug_screen(to_log2_scale(load_assay(options.cell_lines, {}, load_results)),
                                         options.responses, options.measure);
    if (options.drugs.empty()) return screen;
    const Names& drugs = screen.responses.features;
    Names selected;
    for (const std::string& requested : options.drugs) {
        const Indices matches = find_indices(drugs.size(), [&](size_t d) {
            return to_lower_case(drugs[d] + "_").starts_with(to_lower_case(requested) + "_");
        });
        if (matches.empty())
            throw InputError("{} has no drug '{}'. It has {}", get_resource_label(options.responses), requested,
                             format_truncated_list(drugs));
        selected = compute_name_union(selected, select_elements(drugs, matches));
    }
    screen.responses = screen.responses.select_features(NameIndex(drugs).find_each(selected));
    return screen;
}

Table make_drug_accuracy_table(const DrugResponses& responses, const DrugOptions& options) {
    Vector p(responses.accuracy.size());
    std::ranges::transform(responses.accuracy, p.begin(), &DrugAccuracy::p);
    const Vector fdr = compute_fdr(p);
    TypedTable<schema::DrugAccuracies> table;
    for (size_t d = 0; d < p.size(); ++d) {
        const DrugAccuracy& fit = responses.accuracy[d];
        table.add_row({responses.imputed.values.features[d], fit.cell_line_count, fit.penalty, fit.correlation,
                       fit.r_squared, fit.p, fdr[d], fdr[d] < 0.05 && fit.correlation >= options.min_accuracy});
    }
    return table;
}

const char* get_drug_scale_label(const DrugOptions& options) {
    return options.measure == DrugMeasure::auc ? "AUC" : "ln IC50";
}

Results::Method make_drug_paragraph(const DrugOptions& options) {
    return {"Drug sensitivity",
            format_text("Tumours were merged with cell lines by ComBat, and each drug's {} (lower is more sensitive) "
                        "was imputed by ridge regression on the lines of {}. A drug counted as predictable if its "
                        "leave-one-out predictions correlated with the lines' responses by {} or more, at an FDR "
                        "below 0.05.",
                        get_drug_scale_label(options), get_resource_label(options.responses), options.min_accuracy),
            {"Geeleher et al. 2014, Genome Biol 15:R47"}};
}

ClinicalVariable read_classes(const InputSource& input, const std::string& class_column, const Names& samples) {
    const Names labels = read_class_labels(input, class_column, samples);
    ClinicalVariable classes{class_column, {}, compute_name_union(labels, {})};
    std::erase(classes.levels, "");
    std::ranges::sort(classes.levels);
    if (classes.levels.size() < 2 || classes.levels.size() > 20)
        throw InputError("{}: the samples ({}) fall into {} classes, and from 2 to 20 are needed", input,
                         format_truncated_list(samples, 3), classes.levels.size());
    for (const size_t level : NameIndex(classes.levels).find_each(labels))
        classes.values.push_back(level == invalid_index ? missing : static_cast<double>(level));
    return classes;
}

Results map_subclasses(const Transcriptome& expression, const ClinicalVariable& classes, const Transcriptome& reference,
                       const ClinicalVariable& reference_classes, const SubmapOptions& options) {
    Indices matched_columns = expression.find_columns(reference.assay().features);
    for (size_t g = 0; g < matched_columns.size(); ++g)
        if (matched_columns[g] != invalid_index && (is_constant(expression.assay().values.column(matched_columns[g])) ||
                                                    is_constant(reference.assay().values.column(g))))
            matched_columns[g] = invalid_index;
    const Overlap shared({}, matched_columns);
    const SubmapResult mapping =
        run_submap(make_subclasses(expression, shared.column_indices, classes),
                   make_subclasses(reference, shared.gene_indices, reference_classes), options);
    const Matrix fdr(mapping.p.row_count(), mapping.p.column_count(), compute_fdr(mapping.p.values()));
    TypedTable table(schema::submap);
    for (size_t a = 0; a < mapping.p.row_count(); ++a)
        for (size_t b = 0; b < mapping.p.column_count(); ++b)
            table.add_row({classes.levels[a], reference_classes.levels[b], mapping.a_in_b(a, b), mapping.b_in_a(a, b),
                           mapping.p(a, b), fdr(a, b), std::min(1.0, mapping.p(a, b) * mapping.p.values().size()),
                           mapping.published_p(a, b)});
    Results results;
    results.add_table(schema::submap, table);
    results.methods.push_back(
        {"Subclass mapping",
         format_text(
             "Classes were matched between cohorts by SubMap, with {} markers a class. The enrichment of each "
             "class's markers in the other was combined by Fisher's statistic, and tested by {} permutations of "
             "the reference's labels.",
             options.marker_count, options.permutation_count),
         {"Hoshida et al. 2007, PLoS ONE 2:e1195"}});
    return results;
}
}  // namespace progsig
