#include "study/jobs/draft.hpp"

#include <algorithm>
#include <filesystem>

#include "cohort/sample_sheet.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "interpret/event_coding.hpp"
#include "io/clinical_reader.hpp"
#include "io/feature_ids.hpp"
#include "io/file_kind.hpp"
#include "io/formats/formats.hpp"
#include "io/maf.hpp"
#include "io/sample_ids.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {

std::string format_toml_assignment(std::string_view key, Names values) {
    std::erase(values, "");
    for (std::string& value : values) value = format_toml_string(value);
    if (values.empty()) return {};
    return format_text("{} = {}\n", key, values.size() == 1 ? values.front() : "[" + join_strings(values) + "]");
}

/// A file, or one table of an R file.
struct DraftInput {
    std::string path;
    std::string sheet;
    FileKind kind = FileKind::unknown;
};

struct DraftCohort {
    DraftInput matrix;
    AssayOptions format;
    std::string id_map;
    Names samples;
    Names features;
    std::vector<TextTable> embedded_tables;
    std::vector<TextTable> attached_tables;
    Names clinical;
    std::string clinical_sheet;
    Names mirna;
    Names mutations;
};

/// True if a table with an outcome also has columns named after genes, however few.
bool has_outcome_and_genes(const DraftInput& input) {
    const std::vector<TextTable> tables = read_clinical_tables(input.path, {input.sheet});
    if (tables.size() != 1 || detect_outcome_columns(tables.front()).empty()) return false;
    Names features;
    for (const TextColumn& column : std::span(tables.front().columns).subspan(1))
        if (column.is_numeric() && !is_clinical_column(column.name, {})) features.push_back(column.name);
    return !features.empty() && are_gene_names(features);
}

std::vector<DraftInput> detect_input_kinds(const Names& paths) {
    std::vector<DraftInput> inputs;
    for (const std::string& input_path : paths) {
        const std::string path = std::filesystem::absolute(input_path).lexically_normal();
        const FileSet files(path);
        const Names objects = is_r_data(files) ? list_r_tables(files) : Names();
        for (const std::string& sheet : objects.size() > 1 ? objects : Names{""})
            inputs.push_back({path, sheet, detect_file_kind(files, {.sheet = sheet})});
    }
    // Beside a matrix, such columns are markers in its clinical table.
    if (!std::ranges::contains(inputs, FileKind::matrix, &DraftInput::kind))
        for (DraftInput& input : inputs)
            if (input.kind == FileKind::clinical && has_outcome_and_genes(input)) input.kind = FileKind::matrix;
    return inputs;
}

size_t measure_common_path_prefix(const DraftInput& a, const DraftInput& b) {
    return std::mismatch(a.path.begin(), a.path.end(), b.path.begin(), b.path.end()).first - a.path.begin();
}

/// Returns the input of `kind` whose path shares the longest prefix with `matrix`; empty if there is none.
std::string find_nearest_input(const std::vector<DraftInput>& inputs, FileKind kind, const DraftInput& matrix) {
    const DraftInput* nearest = nullptr;
    for (const DraftInput& input : inputs)
        if (input.kind == kind && (nearest == nullptr || measure_common_path_prefix(input, matrix) >
                                                             measure_common_path_prefix(*nearest, matrix)))
            nearest = &input;
    return nearest == nullptr ? "" : nearest->path;
}

/// Returns the path of the platform annotation that matches the most `features`.
std::string find_best_platform(const std::vector<DraftInput>& inputs, const Names& features) {
    std::string best_path;
    size_t max_match_count = 0;
    for (const DraftInput& input : inputs) {
        if (input.kind != FileKind::platform || !input.sheet.empty()) continue;
        const size_t match_count = intersect_names(features, read_text_table(input.path).columns.front().cells).size();
        if (match_count > max_match_count) best_path = input.path;
        max_match_count = std::max(max_match_count, match_count);
    }
    return best_path;
}

Names read_clinical_ids(const std::vector<DraftInput>& inputs) {
    Names ids;
    for (const DraftInput& input : inputs)
        if (input.kind == FileKind::clinical)
            for (const TextTable& table : read_clinical_tables(input.path, {input.sheet}))
                if (!table.in_sample_order) append(ids, table.columns.front().cells);
    return ids;
}

/// The side that the clinical tables name has the samples. If they name neither, the gene names decide.
bool has_samples_in_rows(const DraftCohort& cohort, const Names& clinical_ids) {
    const auto is_listed = [&](const Names& names) {
        return 2 * static_cast<size_t>(std::ranges::count(match_samples(names, clinical_ids), invalid_index)) <
               names.size();
    };
    if (is_listed(cohort.samples)) return false;
    return is_listed(cohort.features) || (are_gene_names(cohort.samples) && !are_gene_names(cohort.features));
}

DraftCohort make_draft_cohort(const DraftInput& matrix, const std::vector<DraftInput>& inputs,
                              const Names& clinical_ids) {
    DraftCohort cohort{matrix, {.sheet = matrix.sheet}};
    const FileSet files(matrix.path);
    if (has_gdc_quantifications(files))
        cohort.format.sample_sheet = find_nearest_input(inputs, FileKind::sample_sheet, matrix);
    if (has_cel_files(files)) cohort.format.cdf = find_nearest_input(inputs, FileKind::chip_layout, matrix);
    Measurements measurements = read_measurements(files, cohort.format);
    cohort.samples = std::move(measurements.assay.samples);
    cohort.features = std::move(measurements.assay.features);
    if (measurements.clinical.empty() && has_samples_in_rows(cohort, clinical_ids))
        cohort.samples.swap(cohort.features);
    cohort.embedded_tables = std::move(measurements.clinical);
    cohort.id_map = find_best_platform(inputs, cohort.features);
    return cohort;
}

/// Returns the cohorts that satisfy `predicate`. Ids such as S1 recur, so the longest common path prefix breaks ties.
template <class Predicate>
Indices find_matching_cohorts(const std::vector<DraftCohort>& cohorts, const DraftInput& input, Predicate predicate) {
    Indices cohort_indices = find_indices(cohorts.size(), [&](size_t k) { return predicate(cohorts[k]); });
    size_t max_prefix_length = 0;
    for (const size_t k : cohort_indices)
        max_prefix_length = std::max(max_prefix_length, measure_common_path_prefix(cohorts[k].matrix, input));
    std::erase_if(cohort_indices, [&](size_t k) {
        const bool has_barcodes = parse_barcode(cohorts[k].samples.front()).has_value();
        return !has_barcodes && measure_common_path_prefix(cohorts[k].matrix, input) < max_prefix_length;
    });
    return cohort_indices;
}

Indices find_cohorts_with_samples(const std::vector<DraftCohort>& cohorts, const DraftInput& input,
                                  const Names& samples) {
    return find_matching_cohorts(cohorts, input, [&](const DraftCohort& cohort) {
        const Indices row_indices = match_samples(cohort.samples, samples);
        return std::any_of(row_indices.begin(), row_indices.end(), [](size_t row) { return row != invalid_index; });
    });
}

SampleSheet make_draft_sample_sheet(const DraftCohort& cohort, const std::vector<TextTable>& extra_tables = {}) {
    std::vector<TextTable> tables = cohort.attached_tables;
    append(tables, extra_tables);
    for (TextTable& table : tables)
        if (table.row_count() == cohort.samples.size()) table = assign_sample_names(std::move(table), cohort.samples);
    append(tables, cohort.embedded_tables);
    return build_sample_sheet(cohort.samples, tables, {});
}

bool attach_clinical_tables(std::vector<DraftCohort>& cohorts, const DraftInput& input) {
    const std::vector<TextTable> tables = read_clinical_tables(input.path, {input.sheet});
    const Indices cohort_indices = find_matching_cohorts(cohorts, input, [&](const DraftCohort& cohort) {
        return cohort.clinical_sheet.empty() && make_draft_sample_sheet(cohort, tables).unmatched_tables.empty();
    });
    for (const size_t k : cohort_indices) {
        append(cohorts[k].attached_tables, tables);
        cohorts[k].clinical.push_back(input.path);
        cohorts[k].clinical_sheet = input.sheet;
    }
    return !cohort_indices.empty();
}

std::string format_distinct_column_values(const TextColumn& column) {
    Names values = column.get_distinct_values();
    for (std::string& value : values) value = quote_cell(value);
    return format_truncated_list(values);
}

std::string format_outcome_keys(const TextTable& clinical, const OutcomeColumns& outcome) {
    std::string text = format_toml_assignment("time", {outcome.time});
    if (find_declared_unit(clinical, outcome.time) == TimeUnit::from_name)
        text +=
            format_text("# time_unit = \"\"  # fill in: \"days\", \"months\" or \"years\". The times run up to {:g}\n",
                        compute_quantile(remove_missing_values(clinical.parse_numbers(outcome.time)), 1));
    text += format_toml_assignment("event", {outcome.event});
    const TextColumn& event = clinical.get_column(outcome.event);
    try {
        validate_event_direction(clinical, event, infer_event_coding(clinical, event, {}),
                                 clinical.parse_numbers(outcome.time));
    } catch (const InputError&) {
        text += format_text("# event_value = \"\"  # fill in: which of {} means the event\n",
                            format_distinct_column_values(event));
    }
    return text;
}

/// `check` refuses a listed trait that it cannot read.
bool is_readable_variable(const TextTable& clinical, const std::string& spec) {
    try {
        Results results;
        return !read_clinical_variables(clinical, {spec}, {results, ""}).empty();
    } catch (const InputError&) {
        return false;
    }
}

std::string format_clinical_keys(const TextTable& clinical) {
    const std::vector<OutcomeColumns> outcomes = detect_outcome_columns(clinical);
    std::string text;
    if (outcomes.empty()) {
        Names columns;
        for (const TextColumn& column : clinical.columns) columns.push_back(quote_cell(column.name));
        text = format_text(
            "# No survival columns were recognised. {}\n# time = \"\"\n# event = \"\"\n",
            columns.empty() ? "Name a table as `clinical`." : "There are " + format_truncated_list(columns, 30));
    } else {
        text = format_outcome_keys(clinical, outcomes.front());
    }
    Names variable_specs;
    for (const std::string_view variable_name : standard_variables)
        if (const TextColumn* column = find_standard_variable(clinical, variable_name))
            variable_specs.push_back(column->name == variable_name ? column->name
                                                                   : format_text("{}={}", variable_name, column->name));
    std::erase_if(variable_specs, [&](const std::string& spec) { return !is_readable_variable(clinical, spec); });
    text += format_toml_assignment("traits", variable_specs);
    for (size_t k = 1; k < outcomes.size(); ++k) {
        text += "# [[cohort.endpoint]]\n";
        for (const std::string& line : split_string(format_outcome_keys(clinical, outcomes[k]), '\n'))
            if (!line.empty()) text += (line.starts_with('#') ? "" : "# ") + line + '\n';
    }
    return text;
}

std::string derive_cohort_name(const DraftInput& matrix, bool is_only_matrix_in_file) {
    if (!is_only_matrix_in_file) return matrix.sheet.substr(matrix.sheet.rfind('$') + 1);
    std::string name = get_base_name(matrix.path);
    for (const char* suffix : {".", "_series_matrix", "_RAW", "_expr"})
        name.resize(std::min(name.find(suffix, 1), name.size()));
    return name;
}

std::string format_assay_keys(const DraftCohort& cohort, bool reads_mirna) {
    const std::string options = format_toml_assignment("sheet", {cohort.matrix.sheet}) +
                                format_toml_assignment("sample_sheet", {cohort.format.sample_sheet.path()}) +
                                format_toml_assignment("cdf", {cohort.format.cdf.path()}) +
                                format_toml_assignment("id_map", {cohort.id_map});
    if (!reads_mirna || detect_mirna_kind(cohort.features) == MirnaKind::none)
        return format_toml_assignment("expression", {cohort.matrix.path}) + options +
               (reads_mirna && cohort.mirna.empty() ? "# mirna = \"\"  # the recipe reads a miRNA matrix\n"
                                                    : format_toml_assignment("mirna", cohort.mirna));
    if (options.empty()) return format_toml_assignment("mirna", {cohort.matrix.path});
    const std::string keys = format_toml_assignment("file", {cohort.matrix.path}) + options;
    return format_text("mirna = {{ {} }}\n", join_strings(split_string(trim_whitespace(keys), '\n')));
}

std::string format_cohort_tables(const std::vector<DraftCohort>& cohorts, bool reads_mirna) {
    std::string text;
    Names names;
    for (const DraftCohort& cohort : cohorts) {
        const auto has_same_file = [&](const DraftCohort& other) { return other.matrix.path == cohort.matrix.path; };
        std::string name =
            derive_cohort_name(cohort.matrix, std::count_if(cohorts.begin(), cohorts.end(), has_same_file) == 1);
        while (name.empty() || NameIndex(names).contains(name)) name += format_text("-{}", names.size() + 1);
        text += "\n[[cohort]]\n" + format_toml_assignment("name", {name}) +
                format_toml_assignment("role", {names.empty() ? "train" : "validate"});
        names.push_back(name);
        text += format_text("# {}, {}\n", format_count(cohort.samples.size(), "sample"),
                            format_count(cohort.features.size(), "row"));
        text += format_assay_keys(cohort, reads_mirna);
        text +=
            format_toml_assignment("mutations", cohort.mutations) + format_toml_assignment("clinical", cohort.clinical);
        text += format_toml_assignment("clinical_sheet", {cohort.clinical_sheet}) +
                format_clinical_keys(make_draft_sample_sheet(cohort).clinical);
    }
    return text;
}
}  // namespace

std::string draft_cohorts(const Names& paths, bool reads_mirna) {
    const std::vector<DraftInput> inputs = detect_input_kinds(paths);
    const Names clinical_ids = read_clinical_ids(inputs);
    std::vector<DraftCohort> cohorts;
    std::vector<DraftCohort> mirna_matrices;
    for (const DraftInput& input : inputs) {
        if (input.kind != FileKind::matrix) continue;
        DraftCohort cohort = make_draft_cohort(input, inputs, clinical_ids);
        const bool needs_keys =
            !(input.sheet + cohort.format.sample_sheet.path() + cohort.format.cdf.path() + cohort.id_map).empty();
        const bool is_secondary_assay = detect_mirna_kind(cohort.features) != MirnaKind::none && !needs_keys;
        (is_secondary_assay ? mirna_matrices : cohorts).push_back(std::move(cohort));
    }
    std::vector<DraftCohort> mirna_cohorts;
    for (DraftCohort& mirna : mirna_matrices) {
        const Indices cohort_indices = find_cohorts_with_samples(cohorts, mirna.matrix, mirna.samples);
        for (const size_t k : cohort_indices) cohorts[k].mirna.push_back(mirna.matrix.path);
        if (cohort_indices.empty()) mirna_cohorts.push_back(std::move(mirna));
    }
    append(cohorts, mirna_cohorts);
    if (cohorts.empty())
        throw InputError("none of these files contains an expression matrix: {}.", format_truncated_list(paths));
    // The largest cohort goes first and becomes the train cohort.
    const auto largest =
        std::ranges::max_element(cohorts, {}, [](const DraftCohort& cohort) { return cohort.samples.size(); });
    std::rotate(cohorts.begin(), largest, largest + 1);
    std::string comments;
    for (const DraftInput& input : inputs) {
        bool is_used = input.kind == FileKind::matrix ||
                       (input.kind == FileKind::clinical && attach_clinical_tables(cohorts, input));
        if (input.kind == FileKind::mutations)
            for (const size_t k :
                 find_cohorts_with_samples(cohorts, input, read_mutation_calls({input.path}).samples)) {
                cohorts[k].mutations.push_back(input.path);
                is_used = true;
            }
        for (const DraftCohort& cohort : cohorts)
            is_used = is_used || is_one_of(input.path, {cohort.id_map, cohort.format.cdf.path(),
                                                        cohort.format.sample_sheet.path()});
        if (!is_used)
            comments += "# Not used, since it names no cohort's samples: " + format_toml_string(input.path) + '\n';
    }
    return "# Drafted from the files. Look over each cohort's role and columns, then run `progsig check`.\n" +
           comments + format_cohort_tables(cohorts, reads_mirna);
}
}  // namespace progsig
