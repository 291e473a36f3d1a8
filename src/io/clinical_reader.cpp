#include "io/clinical_reader.hpp"

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/clinical_columns.hpp"
#include "io/clinical_terms.hpp"
#include "io/formats/formats.hpp"

namespace progsig {
namespace {
constexpr std::array<std::string_view, 5> clinical_file_prefixes{"data_clinical_sample", "data_clinical_patient",
                                                                 "data_clinical.txt", "clinical.tsv", "follow_up.tsv"};

TextTable transpose_clinical_table(const TextTable& table) {
    const TextColumn& fields = table.columns.front();
    const std::span patients = std::span(table.columns).subspan(1);
    TextTable transposed{table.source};
    for (size_t row = 0; row < table.row_count(); ++row) {
        if (fields.cells[row] == "Composite Element REF") continue;
        TextColumn column{
            fields.cells[row], table.source, {}, Indices(patients.size(), fields.line_numbers[row]), fields.decimal};
        column.cells.reserve(patients.size());
        for (const TextColumn& patient : patients) column.cells.push_back(patient.cells[row]);
        transposed.columns.push_back(std::move(column));
    }
    transposed.add_id_column("id", get_names(patients));
    return transposed;
}

TextTable parse_clinical_table(const TableText& text, TableOptions options) {
    const std::string_view bytes = text.bytes.view;
    options.decimal = text.decimal;
    if (is_series_matrix(bytes)) return parse_series_samples(bytes, text.source);
    if (is_cls(bytes)) return parse_cls_table(bytes, text.source);
    TextTable table = parse_text_table(bytes, text.source, options);
    if (table.row_count() == 0) throw InputError("{}: the table has a header but no rows.", text.source);
    if (has_patients_in_columns(table)) return transpose_clinical_table(table);
    // In Biospecimen Core Resource tables, rows of alternative names and data element IDs follow the header.
    for (size_t row = 0; row < std::min<size_t>(2, table.row_count()); ++row)
        if (table.columns.front().cells[row].starts_with("CDE_ID:"))
            return table.select_rows(find_indices(table.row_count(), [&](size_t i) { return i > row; }));
    return collapse_rows_by_case(std::move(table));
}

/// Returns the row-wise maximum of the columns of `role` that have a unit, in days; empty if there is none.
Vector compute_latest_days(const TextTable& table, TimeRole role) {
    Vector latest;
    for (const TextColumn& column : table.columns) {
        if (classify_time_name(column.name) != role) continue;
        const TimeUnit unit = parse_unit_from_name(column.name);
        if (unit == TimeUnit::from_name) continue;
        const double days_per_unit = std::array{0.0, 1.0, 7.0, 365.25 / 12, 365.25}.at(static_cast<size_t>(unit));
        const Vector times = parse_numeric_cells(column);
        latest.resize(times.size(), missing);
        for (size_t row = 0; row < times.size(); ++row)
            latest[row] = std::fmax(latest[row], times[row] * days_per_unit);
    }
    return latest;
}
}  // namespace

bool is_clinical_file_name(std::string_view name) {
    return std::any_of(clinical_file_prefixes.begin(), clinical_file_prefixes.end(),
                       [&](std::string_view prefix) { return name.starts_with(prefix); });
}

std::vector<TextTable> read_bundled_clinical_tables(const FileSet& files, Decimal decimal) {
    std::vector<TextTable> tables;
    for (const std::string_view prefix : clinical_file_prefixes)
        for (const size_t file : files.find_files([&](std::string_view name) { return name.starts_with(prefix); })) {
            const FileBytes bytes = files.read_bytes(file);
            // A project without follow-up records still includes the file, with only a header.
            if (prefix == "follow_up.tsv" && split_lines(bytes.view, files.format_source(file)).size() < 2) continue;
            tables.push_back(parse_clinical_table({bytes, files.format_source(file), decimal}, {}));
        }
    return tables;
}

std::vector<TextTable> read_clinical_tables(const FileSet& files, const TableOptions& options) {
    if (files.is_single_file() || is_workbook(files))
        return {parse_clinical_table(read_table_text(files, options.sheet, options.decimal), options)};
    std::vector<TextTable> tables = read_bundled_clinical_tables(files, options.decimal);
    if (tables.empty())
        throw InputError(
            "{}: it contains no clinical.tsv or data_clinical_*.txt. Specify a single file; it contains {}.",
            files.source(), files.names().empty() ? "no file" : format_truncated_list(files.names()));
    return tables;
}

std::vector<TextTable> read_clinical_tables(const InputSource& input, const TableOptions& options) {
    return read_clinical_tables(FileSet(input), options);
}

TextTable join_tables_by_patient(std::vector<TextTable> tables) {
    TextTable joined = std::move(tables.front());
    for (const TextTable& table : std::span(tables).subspan(1)) {
        const TextColumn* left_patients = find_patient_column(joined);
        const TextColumn* right_patients = find_patient_column(table);
        if (left_patients == nullptr || right_patients == nullptr)
            throw InputError("{} and {} have no patient column to join on. Specify a single file.", joined.source,
                             table.source);
        const Indices row_indices = NameIndex(right_patients->cells).find_each(left_patients->cells);
        for (const TextColumn& column : table.columns)
            if (find_by_name(joined.columns, column.name) == nullptr)
                joined.columns.push_back(column.select_rows(row_indices));
    }
    return joined;
}

TextTable read_clinical(const InputSource& input, const TableOptions& options) {
    return join_tables_by_patient(read_clinical_tables(input, options));
}

TextTable assign_sample_names(TextTable table, const Names& samples) {
    if (!table.in_sample_order) return table;
    if (table.row_count() != samples.size())
        throw InputError("{}: it labels {} by position, but the matrix has {}.", table.source,
                         format_count(table.row_count(), "sample"), samples.size());
    table.add_id_column("sample", samples);
    table.in_sample_order = false;
    return table;
}

bool add_survival_from_days(TextTable& table) {
    const TextColumn* status = find_vital_status_column(table);
    if (status == nullptr || table.find_any_column({"os_days", "os_event"}) != nullptr) return false;
    if (const auto outcomes = detect_outcome_columns(table); find_by_name(outcomes, "os") != nullptr) return false;
    const Vector death = compute_latest_days(table, TimeRole::death);
    const Vector contact = compute_latest_days(table, TimeRole::last_contact);
    if (death.empty() || contact.empty()) return false;
    Names days(table.row_count());
    Names events(table.row_count());
    Names missing_reasons(table.row_count());
    for (size_t row = 0; row < table.row_count(); ++row) {
        const double event = parse_event_code(status->cells[row]);
        const double time = event == 1 ? death[row] : contact[row];
        if (std::isnan(event))
            missing_reasons[row] = "no vital status";
        else if (event == 0 && !std::isnan(death[row]))
            missing_reasons[row] = "alive, but with a day of death";
        else if (std::isnan(time))
            missing_reasons[row] = event == 1 ? "dead, but without a day of death" : "no follow-up time";
        if (!missing_reasons[row].empty()) continue;
        days[row] = format_text("{}", time);
        events[row] = event == 1 ? "1" : "0";
    }
    table.add_column("os_days", std::move(days));
    table.add_column("os_event", std::move(events));
    table.add_column("os_days_problem", std::move(missing_reasons));
    return true;
}

Names read_sample_list(const InputSource& input) {
    const TableText text = read_table_text(FileSet(input), {}, Decimal::detect);
    Names samples;
    for (const Line& line : split_lines(text.bytes.view, text.source))
        samples.push_back(unescape_field(split_fields(line.text, line.text.find('\t') != std::string::npos  ? '\t'
                                                                 : line.text.find(';') != std::string::npos ? ';'
                                                                                                            : ',')[0]));
    const Names tokens = samples.empty() ? Names() : tokenise_name(samples.front());
    if (!tokens.empty() && is_one_of(tokens.back(), {"sample", "samples", "patient", "id", "barcode", "case"}))
        samples.erase(samples.begin());
    if (samples.empty()) throw InputError("{}: it lists no samples", input);
    return compute_name_union(samples, {});
}
}  // namespace progsig
