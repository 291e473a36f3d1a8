// Downloads from the Genomic Data Commons.
#include <algorithm>
#include <array>
#include <unordered_map>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "io/clinical_terms.hpp"
#include "io/formats/formats.hpp"
#include "io/limits.hpp"

namespace progsig {
namespace {
struct Quantification {
    std::string_view suffix;
    std::string_view id_column;       // feature names
    std::string_view count_column;    // read counts
    std::string_view default_column;  // the measure read by default
};
constexpr std::string_view reads_per_million = "reads_per_million_miRNA_mapped";
constexpr std::array quantifications{
    Quantification{"star_gene_counts.tsv", "gene_name", "unstranded", "tpm_unstranded"},
    Quantification{"mirnas.quantification.txt", "miRNA_ID", "read_count", reads_per_million},
    Quantification{"isoforms.quantification.txt", "miRNA_region", "read_count", reads_per_million}};

Indices find_quantification_files(const FileSet& files, const Quantification& kind) {
    return files.find_files([&](std::string_view name) { return name.ends_with(kind.suffix); });
}

std::string get_measure_column(const Quantification& kind, const std::string& measure) {
    const std::string key = make_name_key(measure);
    if (key.empty() || key == "tpm" || key == "rpm") return std::string(kind.default_column);
    if (key == "counts") return std::string(kind.count_column);
    return key == "fpkm" ? "fpkm_unstranded" : key == "fpkmuq" ? "fpkm_uq_unstranded" : measure;
}

struct SampleColumn {
    Names features;
    Vector values;
};

/// Isoforms are summed by mature miRNA over all its precursors; reads from other regions are excluded.
SampleColumn read_sample_column(std::string_view text, const std::string& source, const std::string& name_column,
                                const std::string& value_column) {
    const TableLayout table = find_table(text, source);
    const NameIndex header(table.header);
    for (const std::string& column : {name_column, value_column})
        if (!header.contains(column))
            throw InputError("{}: there is no column {}. {}", source, quote_cell(column),
                             format_suggestion(column, table.header));
    const size_t name_index = header.find(name_column);
    const size_t value_index = header.find(value_column);
    const bool isoforms = name_column == "miRNA_region";
    std::unordered_map<std::string_view, size_t> feature_indices;
    SampleColumn sample;
    Fields fields;
    for (size_t row = 0; row < table.rows.size(); ++row) {
        table.split_row(row, fields);
        if (fields[0].starts_with("N_") || (isoforms && fields[name_index].find("MIMAT") == std::string_view::npos))
            continue;
        const double value = parse_number(fields[value_index]).value_or(missing);
        if (!std::isfinite(value))
            throw InputError("{}: {} is not a number. Download the file again.",
                             format_cell_location(source, table.rows[row].number, value_column),
                             quote_cell(fields[value_index]));
        std::string_view name = fields[fields[0].ends_with("_PAR_Y") ? 0 : name_index];
        if (isoforms) {
            name.remove_prefix(name.find("MIMAT"));
            if (const auto [entry, inserted] = feature_indices.try_emplace(name, sample.values.size()); !inserted) {
                sample.values[entry->second] += value;
                continue;
            }
        }
        sample.features.emplace_back(name);
        sample.values.push_back(value);
    }
    if (sample.values.empty()) throw InputError("{}: it contains no measurements. Download it again.", source);
    return sample;
}

/// Features x samples. A mature miRNA that a file does not list has no reads.
std::pair<Names, Matrix> read_sample_columns(const FileSet& files, const Indices& file_indices,
                                             const std::string& name_column, const std::string& value_column) {
    const auto read_sample = [&](size_t i) {
        return read_sample_column(files.read_bytes(file_indices[i]).view, files.format_source(file_indices[i]),
                                  name_column, value_column);
    };
    if (name_column == "miRNA_region") {
        const std::vector<SampleColumn> samples = parallel_map(file_indices.size(), read_sample);
        Names features;
        for (const SampleColumn& sample : samples) features = compute_name_union(features, sample.features);
        std::sort(features.begin(), features.end());
        require_matrix_fits(file_indices.size(), features.size(), files.source());
        const NameIndex feature_index(features);
        Matrix matrix(features.size(), file_indices.size());
        for (size_t i = 0; i < samples.size(); ++i)
            for (size_t k = 0; k < samples[i].values.size(); ++k)
                matrix(feature_index.find(samples[i].features[k]), i) = samples[i].values[k];
        return {features, std::move(matrix)};
    }
    const Names features = read_sample(0).features;
    require_matrix_fits(file_indices.size(), features.size(), files.source());
    Matrix matrix(features.size(), file_indices.size());
    parallel_for(file_indices.size(), [&](size_t i) {
        const SampleColumn sample = read_sample(i);
        if (sample.features != features)
            throw InputError("{}: its {} do not match the {} of {}. One file may be truncated or from another release.",
                             files.format_source(file_indices[i]), format_count(sample.features.size(), "row"),
                             features.size(), files.format_source(file_indices[0]));
        std::copy(sample.values.begin(), sample.values.end(), matrix.column(i).begin());
    });
    return {features, std::move(matrix)};
}

std::optional<TextTable> find_sample_sheet(const FileSet& files, const InputSource& sheet_input) {
    if (!sheet_input.empty()) return read_text_table(sheet_input);
    const Indices sheets =
        files.find_files([](auto name) { return name.find("sample_sheet") != std::string_view::npos; });
    if (files.is_single_file()) return std::nullopt;
    if (sheets.size() != 1)
        throw InputError(
            "{}: it contains {} sample sheets; exactly one is required to map files to samples. Download it from the "
            "GDC cart and specify it as `sample_sheet`.",
            files.source(), sheets.size());
    return parse_text_table(files.read_bytes(sheets[0]).view, files.format_source(sheets[0]));
}

/// Returns the sample sheet's row for each of `file_names`, with the sample ID as the first column.
TextTable match_sample_sheet_rows(const TextTable& sheet, const Names& file_names, Names& warnings) {
    Names listed = sheet.get_cells("File Name");
    for (std::string& name : listed) name = get_base_name(name);
    const Indices row_indices = NameIndex(listed).find_each(file_names);
    if (const Indices unlisted_indices =
            find_indices(row_indices.size(), [&](size_t i) { return row_indices[i] == invalid_index; });
        !unlisted_indices.empty())
        throw InputError("{}: it does not list {} ({}). The sample sheet may belong to another cart.", sheet.source,
                         format_count(unlisted_indices.size(), "file"),
                         format_truncated_list(select_elements(file_names, unlisted_indices), 2));
    if (row_indices.size() < sheet.row_count())
        warnings.push_back(format_text("the sample sheet lists {}, of which {} are here",
                                       format_count(sheet.row_count(), "file"), row_indices.size()));
    TextTable samples{sheet.source, {sheet.get_column("Sample ID").select_rows(row_indices)}};
    for (const TextColumn& column : sheet.columns)
        if (!is_one_of(make_name_key(column.name), {"sampleid", "fileid", "filename", "datacategory", "datatype"}))
            samples.columns.push_back(column.select_rows(row_indices));
    // A file from pooled samples repeats their values with commas between them.
    for (TextColumn& column : samples.columns)
        for (std::string& cell : column.cells) cell.resize(std::min(cell.find(", "), cell.size()));
    return samples;
}

/// Returns the value shared by `row_indices`, or an empty string if they differ. With `use_latest`, returns the
/// maximum.
std::string collapse_case_values(const TextColumn& column, const Indices& row_indices, bool use_latest) {
    std::string value;
    for (const size_t row : row_indices) {
        const std::string& cell = column.cells[row];
        if (cell == value || column.is_missing(row)) continue;
        if (!value.empty() && !use_latest) return {};
        if (value.empty() || parse_number(cell).value_or(infinity) > parse_number(value).value_or(infinity))
            value = cell;
    }
    return value;
}
}  // namespace

bool has_gdc_quantifications(const FileSet& files) {
    return std::any_of(quantifications.begin(), quantifications.end(),
                       [&](const Quantification& kind) { return !find_quantification_files(files, kind).empty(); });
}

Measurements read_gdc_measurements(const FileSet& files, const AssayOptions& options) {
    const Indices kind_indices = find_indices(quantifications.size(), [&](size_t k) {
        return quantifications[k].suffix.find(to_lower_case(options.sheet)) != std::string_view::npos &&
               !find_quantification_files(files, quantifications[k]).empty();
    });
    if (kind_indices.size() != 1)
        throw InputError("{}: set `sheet` to the file type to read: \"star\", \"mirnas\" or \"isoforms\".",
                         files.source());
    const Quantification& kind = quantifications[kind_indices.front()];
    const Indices file_indices = find_quantification_files(files, kind);
    Measurements result;
    Assay& assay = result.assay;
    for (const size_t file : file_indices) assay.samples.push_back(get_base_name(files.names()[file]));
    if (const std::optional<TextTable> sheet = find_sample_sheet(files, options.sample_sheet)) {
        result.clinical = {match_sample_sheet_rows(*sheet, assay.samples, result.warnings)};
        assay.samples = result.clinical.front().columns.front().cells;
    }
    append(result.clinical, read_bundled_clinical_tables(files, Decimal::point));
    const std::string value_column = get_measure_column(kind, options.measure);
    auto [features, by_sample] = read_sample_columns(
        files, file_indices, options.id_column.empty() ? std::string(kind.id_column) : options.id_column, value_column);
    assay.features = std::move(features);
    assay.values = by_sample.transpose();
    assay.scale =
        value_column == kind.count_column || value_column.starts_with("stranded") ? Scale::counts : Scale::linear;
    result.notes.push_back(format_text("{} of {} (`measure` picks another){}", value_column,
                                       format_count(file_indices.size(), "GDC file"),
                                       kind.id_column == "miRNA_region" ? ", summed by mature miRNA" : ""));
    return result;
}

bool is_gdc_sample_sheet(const TextTable& table) {
    return find_by_name(table.columns, "File Name") != nullptr && find_by_name(table.columns, "Sample ID") != nullptr;
}

TextTable collapse_rows_by_case(TextTable table) {
    const TextColumn* cases = table.find_column("cases.submitter_id");
    if (cases == nullptr && table.find_column("case_id") != nullptr) cases = table.find_column("case_submitter_id");
    if (cases == nullptr || table.find_any_column({"samples.submitter_id", "sample_submitter_id"}) != nullptr)
        return table;
    const NameIndex case_index(cases->cells);
    std::vector<Indices> rows_by_case(table.row_count());
    for (size_t row = 0; row < table.row_count(); ++row)
        rows_by_case[case_index.find(cases->cells[row])].push_back(row);
    const Indices first_row_indices =
        find_indices(table.row_count(), [&](size_t row) { return !rows_by_case[row].empty(); });
    // The patient's earlier and later cancers also have rows, with their own stages.
    if (const TextColumn* primary = table.find_column("diagnoses.diagnosis_is_primary_disease"))
        for (Indices& row_indices : rows_by_case) {
            const auto is_non_primary = [&](size_t row) { return to_lower_case(primary->cells[row]) != "true"; };
            if (!std::all_of(row_indices.begin(), row_indices.end(), is_non_primary))
                std::erase_if(row_indices, is_non_primary);
        }
    TextTable merged = table.select_rows(first_row_indices);
    for (size_t j = 0; j < table.columns.size(); ++j) {
        const bool use_latest = classify_time_name(table.columns[j].name) == TimeRole::last_contact;
        for (size_t k = 0; k < first_row_indices.size(); ++k)
            merged.columns[j].cells[k] =
                collapse_case_values(table.columns[j], rows_by_case[first_row_indices[k]], use_latest);
    }
    const auto id = merged.columns.begin() + (cases - table.columns.data());
    std::rotate(merged.columns.begin(), id, id + 1);
    return merged;
}
}  // namespace progsig
