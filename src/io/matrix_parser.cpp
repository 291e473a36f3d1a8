#include "io/matrix_parser.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <set>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "io/clinical_columns.hpp"
#include "io/feature_ids.hpp"
#include "io/file_set.hpp"
#include "io/gene_annotation.hpp"
#include "io/limits.hpp"
#include "io/matrix_terms.hpp"
#include "io/number_row.hpp"

namespace progsig {
namespace {
struct MatrixColumns {
    size_t id_index = 0;  // `invalid_index` if the rows are only numbered
    Indices value_indices;
    Decimal decimal = Decimal::point;
    Names skipped_columns;
};

bool is_feature_id_column(std::string_view column) {
    return is_matrix_term("row_id", make_name_key(column));
}

/// Fields of evenly spaced rows, used to infer column types.
struct RowSample {
    Indices row_indices;
    std::vector<Fields> fields;

    explicit RowSample(const TableLayout& table) {
        const size_t row_count = std::min(table.rows.size(), std::clamp<size_t>(20'000 / table.header.size(), 20, 500));
        for (size_t k = 0; k < row_count; ++k) {
            row_indices.push_back(k * table.rows.size() / row_count);
            table.split_row(row_indices.back(), fields.emplace_back());
        }
    }
    /// True if most non-missing cells are not numbers. A single invalid cell in a short column is an error instead.
    [[nodiscard]] bool is_text(size_t column) const {
        size_t number_count = 0;
        size_t text_count = 0;
        for (const Fields& row : fields) {
            if (is_numeric_text(row[column]))
                ++number_count;
            else
                text_count += !is_missing_text(row[column]);
        }
        return text_count > 2 * number_count;
    }
    [[nodiscard]] bool is_row_number_column(size_t column) const {
        const double first = parse_number(fields[0][column]).value_or(missing);
        for (size_t k = 0; k < row_indices.size(); ++k)
            if (parse_number(fields[k][column]) != first + row_indices[k]) return false;
        return first == 0 || first == 1;
    }
    [[nodiscard]] Names get_cells(size_t column) const {
        Names cells;
        cells.reserve(fields.size());
        for (const Fields& row : fields) cells.emplace_back(row[column]);
        return cells;
    }
    /// True for descriptions, types and chromosomes: the cells are mostly phrases, missing or repeated.
    [[nodiscard]] bool is_descriptive(size_t column) const {
        std::set<std::string_view> identifiers;
        for (const Fields& row : fields)
            if (!row[column].contains(' ') && !is_missing_text(row[column])) identifiers.insert(row[column]);
        return 2 * identifiers.size() < fields.size();
    }
    [[nodiscard]] bool has_fractions(size_t column) const {
        return std::any_of(fields.begin(), fields.end(), [&](const Fields& row) {
            return row[column].find_first_of(".,") != std::string_view::npos;
        });
    }
};

size_t find_id_column(const TableLayout& table, const RowSample& sample, const std::string& requested) {
    const Names& header = table.header;
    if (!requested.empty()) {
        const Indices matches =
            find_indices(header.size(), [&](size_t j) { return make_name_key(header[j]) == make_name_key(requested); });
        if (matches.empty())
            throw InputError("{}: there is no column {}. {}", table.source, quote_cell(requested),
                             format_suggestion(requested, header));
        return matches.front();
    }
    if (!is_feature_id_column(header[0]) && sample.is_descriptive(0))
        for (size_t j = 1; j < header.size(); ++j)
            if ((is_feature_id_column(header[j]) || (sample.is_text(j) && are_gene_names(sample.get_cells(j)))) &&
                !sample.is_descriptive(j))
                return j;
    if (sample.is_text(0) || is_feature_id_column(header[0])) return 0;
    const bool has_measurements = sample.has_fractions(0);
    for (size_t j = 1; j < header.size(); ++j)
        if (is_feature_id_column(header[j]) ||
            (sample.is_text(j) && (has_measurements || sample.is_row_number_column(0) || j + 1 == header.size())))
            return j;
    if (has_measurements)
        throw InputError(
            "{}: the first column, {}, contains measurements, and no column contains row names. Save the table with "
            "its gene or sample names.",
            table.source, quote_cell(header[0]));
    return 0;
}

Decimal find_matrix_decimal(const TableLayout& table, const RowSample& sample, const Indices& value_indices) {
    Fields cells;
    for (const Fields& row : sample.fields) append(cells, select_elements(row, value_indices));
    const auto [decimal, ambiguous_index] = detect_decimal(cells);
    if (ambiguous_index == invalid_index) return decimal;
    throw InputError("{}: {}",
                     format_cell_location(table.source,
                                          table.rows[sample.row_indices[ambiguous_index / value_indices.size()]].number,
                                          table.header[value_indices[ambiguous_index % value_indices.size()]]),
                     format_ambiguous_number_error(cells[ambiguous_index]));
}

size_t find_sample_column(const TableLayout& table, const RowSample& sample, const AssayOptions& options) {
    const Names& header = table.header;
    if (const std::string& requested = options.id_column.empty() ? options.sample_column : options.id_column;
        !requested.empty())
        return find_id_column(table, sample, requested);
    const auto is_id = [](const std::string& name) {
        return is_one_of(make_name_key(name), {"id", "sample", "sampleid", "patient", "patientid", "barcode"});
    };
    const size_t id_index = std::find_if(header.begin(), header.end(), is_id) - header.begin();
    if (sample.is_text(0) && !is_clinical_name(header[0])) return 0;
    if (id_index < header.size()) return id_index;
    return is_clinical_column(header[0], options.clinical_columns) || sample.has_fractions(0) ? invalid_index : 0;
}

/// An unnamed column among genes is a gene without a symbol. If it is the last and the first name is a gene too, the
/// header lacks a name for the IDs instead, and every name is shifted.
bool is_unnamed_gene_column(const Names& header, size_t column) {
    return are_gene_names(header) && (column + 1 < header.size() || !are_gene_names({header.front()}));
}

/// `label_indices` are further columns to skip.
MatrixColumns classify_columns(const TableLayout& table, const AssayOptions& options, bool with_clinical,
                               const Indices& label_indices) {
    const RowSample sample(table);
    MatrixColumns matrix_columns{
        with_clinical ? find_sample_column(table, sample, options) : find_id_column(table, sample, options.id_column),
        {},
        options.decimal};
    const Names skipped_keys = make_name_keys(options.excluded_columns);
    const NameIndex skipped(skipped_keys);
    for (size_t j = 0; j < table.header.size(); ++j) {
        const std::string& name = table.header[j];
        if (j == matrix_columns.id_index || skipped.contains(make_name_key(name))) continue;
        const bool clinical = with_clinical && is_clinical_column(name, options.clinical_columns);
        if (!clinical && matrix_columns.id_index != invalid_index && j < matrix_columns.id_index &&
            sample.is_row_number_column(j))
            continue;
        if (clinical || sample.is_text(j) || std::ranges::binary_search(label_indices, j) ||
            (!options.samples_in_rows && is_feature_annotation_column(name)))
            matrix_columns.skipped_columns.push_back(name);
        else if (name.empty() && !is_unnamed_gene_column(table.header, j))
            throw InputError("{}, row {}: column {} contains numbers but has no name.", table.source, table.header_line,
                             j + 1);
        else
            matrix_columns.value_indices.push_back(j);
    }
    if (matrix_columns.value_indices.empty())
        throw InputError(
            "{}: no column contains numbers. Expected names in the first column and a column of numbers for each {}, "
            "separated by tabs, commas or semicolons.",
            table.source, options.samples_in_rows ? "feature" : "sample");
    const auto is_fraction = [&](size_t j) {
        const double value = parse_number(table.header[j]).value_or(0);
        return std::isfinite(value) && value != std::floor(value);
    };
    if (2 * static_cast<size_t>(
                std::count_if(matrix_columns.value_indices.begin(), matrix_columns.value_indices.end(), is_fraction)) >
        matrix_columns.value_indices.size())
        throw InputError("{}, row {}: expected the columns' names, but found numbers. Add a header.", table.source,
                         table.header_line);
    if (matrix_columns.decimal == Decimal::detect)
        matrix_columns.decimal = find_matrix_decimal(table, sample, matrix_columns.value_indices);
    return matrix_columns;
}

/// Fast path for a row of leading fields followed only by plain numbers or NA. Returns false for any other row.
bool parse_row_fast(std::string_view line, char separator, const MatrixColumns& matrix_columns, Fields& leading,
                    double* out) {
    size_t start = 0;
    for (size_t j = 0; j < matrix_columns.value_indices.front(); ++j) {
        start = line.find(separator, start) + 1;
        if (start == 0) return false;
    }
    split_fields(line.substr(0, start - 1), separator, leading);
    if (leading.size() != matrix_columns.value_indices.front()) return false;
    return parse_number_row(line.substr(start), separator, matrix_columns.decimal == Decimal::comma ? ',' : '.',
                            {out, matrix_columns.value_indices.size()});
}

void parse_row_general(const TableLayout& table, size_t row, const MatrixColumns& matrix_columns, Fields& fields,
                       double* out) {
    table.split_row(row, fields);
    for (const size_t j : matrix_columns.value_indices) {
        *out = parse_number(fields[j], matrix_columns.decimal).value_or(infinity);
        if (std::isinf(*out++))
            throw InputError("{}: {}", format_cell_location(table.source, table.rows[row].number, table.header[j]),
                             format_invalid_number_error(fields[j]));
    }
}

/// Allocates a zero matrix on huge pages where available: small-page faults would take as long as parsing.
Matrix allocate_huge_page_matrix(size_t row_count, size_t column_count) {
    Vector values;
    values.reserve(row_count * column_count);
#ifdef MADV_HUGEPAGE
    constexpr size_t huge_page = size_t{2} << 20U;
    void* start = values.data();
    size_t bytes = row_count * column_count * sizeof(double);
    if (std::align(huge_page, huge_page, start, bytes) != nullptr)
        madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
#endif
    values.resize(row_count * column_count);
    return {row_count, column_count, std::move(values)};
}

TextTable extract_clinical_columns(const TableLayout& table, const MatrixColumns& matrix_columns, const Names& samples,
                                   Decimal decimal) {
    TextTable clinical{table.source};
    if (!matrix_columns.skipped_columns.empty())
        clinical = to_text_table(table, {{}, decimal, matrix_columns.skipped_columns});
    const bool has_id_name = matrix_columns.id_index != invalid_index && !table.header[matrix_columns.id_index].empty();
    clinical.add_id_column(has_id_name ? table.header[matrix_columns.id_index] : "sample", samples);

    return clinical;
}

/// Scans every row for the value columns that hold labels: those with text and no number, such as a sparse description,
/// and in a table of genes, those that are no gene and mix text with a few whole codes, such as 0 or a protein change.
Indices find_label_columns(const TableLayout& table, const MatrixColumns& matrix_columns, bool has_genes_in_columns) {
    constexpr size_t max_code_count = 12;
    struct Contents {
        bool has_text = false;
        bool has_measurements = false;
        Vector codes;
    };
    std::vector<Contents> columns(table.header.size());
    Fields fields;
    for (size_t row = 0; row < table.rows.size(); ++row) {
        table.split_row(row, fields);
        for (const size_t j : matrix_columns.value_indices) {
            Contents& column = columns[j];
            if (column.has_measurements) continue;
            const std::optional<double> number = parse_number(fields[j], matrix_columns.decimal);
            const double value = number.value_or(missing);
            column.has_text = column.has_text || !number;
            if (std::isnan(value) || std::ranges::contains(column.codes, value)) continue;
            column.codes.push_back(value);
            column.has_measurements =
                !has_genes_in_columns || value != std::floor(value) || column.codes.size() > max_code_count;
        }
    }
    return find_indices(columns.size(), [&](size_t j) {
        return columns[j].has_text && !columns[j].has_measurements &&
               (columns[j].codes.empty() || (table.rows.size() >= 2 * columns[j].codes.size() &&
                                             get_built_in_genes().find_gene(table.header[j]) == nullptr));
    });
}

/// Firehose names each column's measure on a second header line, and repeats a sample's name for each of its measures.
/// Returns that line's fields, or nothing if the first row is not such a line.
Names read_measure_labels(const TableLayout& table) {
    if (table.rows.size() < 2 || table.header.size() < 3) return {};
    Fields fields;
    table.split_row(0, fields);
    const Names labels(fields.begin(), fields.end());
    const auto is_label = [](std::string_view cell) { return !is_missing_text(cell) && !is_numeric_text(cell); };
    if (!std::ranges::all_of(fields, is_label)) return {};
    table.split_row(1, fields);
    if (std::none_of(fields.begin() + 1, fields.end(), is_numeric_text)) return {};
    const auto count_distinct = [](const Names& names) { return std::set(names.begin() + 1, names.end()).size(); };
    return count_distinct(labels) * count_distinct(table.header) == labels.size() - 1 ? labels : Names();
}

/// Keeps the value columns of the requested measure, or else of the first. Returns a note that names it.
std::string select_measure(MatrixColumns& matrix_columns, const Names& labels, const std::string& requested,
                           const std::string& source) {
    const Names measures = compute_name_union(select_elements(labels, matrix_columns.value_indices), {});
    const std::string& measure = requested.empty() || measures.size() == 1 ? measures.front() : requested;
    if (!std::ranges::contains(measures, measure))
        throw InputError("{}: there is no measure {}. {}", source, quote_cell(measure),
                         format_suggestion(measure, measures));
    std::erase_if(matrix_columns.value_indices, [&](size_t j) { return labels[j] != measure; });
    return format_text("the second header line names the measure {}{}", quote_cell(measure),
                       measures.size() > 1 ? "; `measure` selects one of " + format_truncated_list(measures) : "");
}

Measurements parse_value_columns(const TableLayout& table, const MatrixColumns& matrix_columns,
                                 const AssayOptions& options, bool with_clinical) {
    const size_t row_count = table.rows.size();
    const size_t value_count = matrix_columns.value_indices.size();
    const bool use_fast_path = matrix_columns.id_index < matrix_columns.value_indices.front() &&
                               matrix_columns.value_indices.front() + value_count == table.header.size();

    Measurements result{{select_elements(table.header, matrix_columns.value_indices), Names(row_count),
                         allocate_huge_page_matrix(value_count, row_count)}};
    Assay& assay = result.assay;
    parallel_for_blocks(row_count, 50'000 / value_count + 1, [&](size_t begin, size_t end) {
        Fields fields;
        for (size_t row = begin; row < end; ++row) {
            double* out = assay.values.column(row).data();
            if (!use_fast_path || !parse_row_fast(table.rows[row].text, table.separator, matrix_columns, fields, out))
                parse_row_general(table, row, matrix_columns, fields, out);
            assay.features[row] = matrix_columns.id_index == invalid_index
                                      ? std::to_string(row + 1)
                                      : unescape_field(fields[matrix_columns.id_index]);
        }
    });
    if (options.samples_in_rows)
        assay = {std::move(assay.features), std::move(assay.samples), assay.values.transpose()};
    result.metadata.has_samples_in_rows = options.samples_in_rows;
    if (with_clinical)
        result.clinical = {extract_clinical_columns(table, matrix_columns, assay.samples, options.decimal)};
    if (!matrix_columns.skipped_columns.empty())
        result.notes.push_back(
            format_text("{} {}: {}", format_count(matrix_columns.skipped_columns.size(), "column"),
                        with_clinical ? "read as clinical and not as genes" : "without measurements passed over",
                        format_truncated_list(matrix_columns.skipped_columns)));
    return result;
}
}  // namespace

bool is_feature_annotation_column(std::string_view column) {
    return is_feature_id_column(column) || is_matrix_term("row_annotation", make_name_key(column));
}

Measurements parse_matrix(TableLayout table, AssayOptions options) {
    if (table.rows.empty()) throw InputError("{}: the table has a header but no rows.", table.source);
    const bool with_clinical = has_clinical_columns(table.header, options.clinical_columns);
    options.samples_in_rows = options.samples_in_rows || with_clinical;
    if (options.samples_in_rows)
        require_matrix_fits(table.rows.size(), table.header.size() - 1, table.source);
    else
        require_matrix_fits(table.header.size() - 1, table.rows.size(), table.source);
    const Names measure_labels = options.samples_in_rows ? Names() : read_measure_labels(table);
    if (!measure_labels.empty()) table.rows.erase(table.rows.begin());
    MatrixColumns matrix_columns = classify_columns(table, options, with_clinical, {});
    if (!measure_labels.empty()) {
        std::string note = select_measure(matrix_columns, measure_labels, options.measure, table.source);
        Measurements measurements = parse_value_columns(table, matrix_columns, options, with_clinical);
        measurements.notes.push_back(std::move(note));
        measurements.metadata.measure = measure_labels[matrix_columns.value_indices.front()];
        return measurements;
    }
    try {
        return parse_value_columns(table, matrix_columns, options, with_clinical);
    } catch (const InputError&) {
        // Rare labels escape the row sample. Scanning for them only now keeps an ordinary matrix to one pass.
        const Indices label_indices =
            find_label_columns(table, matrix_columns, options.samples_in_rows || are_gene_names(table.header));
        if (label_indices.empty() || label_indices.size() == matrix_columns.value_indices.size()) throw;
        return parse_value_columns(table, classify_columns(table, options, with_clinical, label_indices), options,
                                   with_clinical);
    }
}

std::optional<Measurements> copy_plain_matrix(const MatrixInput& matrix, const std::string& source,
                                              const AssayOptions& options) {
    const auto needs_parsing = [](const std::string& name) { return name.empty() || trim_field(name) != name; };
    const Names& columns = matrix.column_names;
    if (matrix.values.empty() || !options.id_column.empty() || !options.excluded_columns.empty() ||
        !options.reference_genes.empty() || has_clinical_columns(columns, options.clinical_columns) ||
        std::ranges::any_of(columns, is_feature_annotation_column) || std::ranges::any_of(columns, needs_parsing) ||
        std::ranges::any_of(matrix.row_names, needs_parsing))
        return std::nullopt;
    const bool samples_in_rows = options.samples_in_rows;
    Assay assay{samples_in_rows ? matrix.row_names : columns, samples_in_rows ? columns : matrix.row_names};
    const size_t sample_count = assay.samples.size();
    require_matrix_fits(sample_count, assay.features.size(), source);
    assay.values = allocate_huge_page_matrix(sample_count, assay.features.size());
    const size_t sample_stride = matrix.values.stride(samples_in_rows ? 0 : 1);
    const size_t feature_stride = matrix.values.stride(samples_in_rows ? 1 : 0);
    std::atomic<bool> has_infinity = false;
    parallel_for_blocks(assay.features.size(), 32, [&](size_t begin, size_t end) {
        for (size_t i = 0; i < sample_count; ++i)
            for (size_t j = begin; j < end; ++j) {
                const double value = matrix.values.data_handle()[i * sample_stride + j * feature_stride];
                if (std::isinf(value)) has_infinity = true;
                assay.values(i, j) = std::isnan(value) ? missing : value;  // R's NA has a payload
            }
    });
    for (size_t i = 0; has_infinity && i < matrix.row_names.size(); ++i)
        for (size_t j = 0; j < columns.size(); ++j)
            if (std::isinf(matrix.values[i, j]))
                throw InputError("{}: {}", format_cell_location(source, i + 2, columns[j]),
                                 format_invalid_number_error(format_text("{}", matrix.values[i, j])));
    return Measurements{.assay = std::move(assay),
                        .metadata = {.file_name = get_base_name(source), .has_samples_in_rows = samples_in_rows}};
}
}  // namespace progsig
