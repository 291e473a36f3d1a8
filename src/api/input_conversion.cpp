#include "api/input_conversion.hpp"

#include "core/names.hpp"

namespace progsig {
namespace {
Names import_strings(const char* const* strings, size_t count, std::string_view parameter) {
    Names names;
    for (const char* text : make_checked_span(strings, count, parameter))
        names.emplace_back(require_pointer(text, parameter));
    return names;
}

Cell import_cell(const progsig_column& column, size_t row) {
    if (column.strings != nullptr && column.strings[row] != nullptr) return column.strings[row];
    return column.numbers == nullptr || std::isnan(column.numbers[row]) ? missing : column.numbers[row];
}
}  // namespace

MatrixInput import_matrix(const progsig_matrix& matrix) {
    if (matrix.row_stride == 0 || matrix.column_stride == 0)
        throw UsageError("`row_stride` and `column_stride` must be at least 1; got {} and {}.", matrix.row_stride,
                         matrix.column_stride);
    const double* values = make_checked_span(matrix.values, matrix.row_count * matrix.column_count, "values").data();
    return {make_matrix_view(values, matrix.row_count, matrix.column_count, matrix.row_stride, matrix.column_stride),
            import_strings(matrix.row_names, matrix.row_count, "row_names"),
            import_strings(matrix.column_names, matrix.column_count, "column_names")};
}

Table import_table(const progsig_table& table) {
    const auto columns = make_checked_span(table.columns, table.column_count, "columns");
    Names column_names;
    for (const progsig_column& column : columns) column_names.emplace_back(require_pointer(column.name, "name"));
    Table imported(std::move(column_names));
    for (size_t row = 0; row < table.row_count; ++row) {
        std::vector<Cell> cells;
        cells.reserve(columns.size());
        for (const progsig_column& column : columns) cells.push_back(import_cell(column, row));
        imported.add_row(std::move(cells));
    }
    return imported;
}

GeneSets import_gene_sets(std::span<const progsig_gene_set> sets) {
    GeneSets imported;
    for (const progsig_gene_set& set : sets)
        imported.push_back({require_pointer(set.name, "name"), import_strings(set.genes, set.gene_count, "genes")});
    return imported;
}

Results import_results(const progsig_results& results) {
    Results imported;
    for (const progsig_table& table : make_checked_span(results.tables, results.table_count, "tables")) {
        const std::string name = require_pointer(table.name, "name");
        if (name.empty() || name.find_first_of("/\n") != std::string::npos ||
            find_by_name(imported.tables, name) != nullptr)
            throw InputError("'{}' is not a valid table name: it must be a unique file name.", name);
        imported.tables.push_back({name, import_table(table)});
    }
    for (const progsig_note& note : make_checked_span(results.notes, results.note_count, "notes"))
        imported.notes.push_back({require_pointer(note.section, "section"), require_pointer(note.text, "text"),
                                  note.severity == PROGSIG_WARNING});
    for (const progsig_method& method : make_checked_span(results.methods, results.method_count, "methods"))
        imported.methods.push_back({require_pointer(method.title, "title"), require_pointer(method.text, "text"),
                                    import_strings(method.references, method.reference_count, "references")});
    return imported;
}
}  // namespace progsig
