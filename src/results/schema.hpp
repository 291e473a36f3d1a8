#pragma once
#include <array>
#include <type_traits>

#include "core/table.hpp"

// Each result table is declared once, in a header of results/tables/:
//     PROGSIG_TABLE(null_distribution, (text, null), (c_index, c_index));
// A group in parentheses is a column kind followed by the names of adjacent columns of that kind. A producer writes
//     TypedTable table(schema::null_distribution);
//     table.add_row({name, value});
//     results.add_table(schema::null_distribution, table);
// and a consumer
//     results.table(schema::null_distribution).numbers(schema::null_distribution.c_index)
namespace progsig {
namespace column_kind {
inline constexpr Column<std::string> text;
inline constexpr Column<std::string> gene_set{{}, ColumnFormat::gene_set};
inline constexpr Column<double> number;
inline constexpr Column<double> p_value{{}, ColumnFormat::p_value};  // also a false discovery rate
inline constexpr Column<double> c_index{{}, ColumnFormat::plain, "C-index"};
inline constexpr Column<bool> flag;
}  // namespace column_kind

/// Drops a trailing underscore from `identifier`, so that a column can be named after a keyword: `case_`.
template <class Value>
[[nodiscard]] constexpr Column<Value> make_column(Column<Value> kind, std::string_view identifier) {
    kind.name = identifier.substr(0, identifier.size() - (identifier.back() == '_' ? 1 : 0));
    return kind;
}

/// A cell of a Column<Value>. `{}` is NA. A Cell converts unchecked, for a value that may be NA.
template <class Value>
struct TypedCell {
    TypedCell() = default;
    TypedCell(Cell untyped) : cell(std::move(untyped)) {}
    template <class Source>
        requires(std::same_as<Value, std::string> ? std::convertible_to<Source, std::string_view>
                 : std::same_as<Value, double>    ? std::is_arithmetic_v<Source>
                                                  : std::same_as<Source, bool>)
    TypedCell(Source value) : cell(std::move(value)) {}

    Cell cell;
};

template <class... Value>
struct ColumnList {
    struct Row {
        Row(TypedCell<Value>... values) : cells{std::move(values.cell)...} {}
        std::array<Cell, sizeof...(Value)> cells;
    };
    constexpr explicit ColumnList(Column<Value>... columns) : specs{columns...} {}
    std::array<ColumnSpec, sizeof...(Value)> specs;
};

/// A TableSchema whose columns are its members. `Columns` is declared by PROGSIG_COLUMNS.
template <class Columns>
struct TypedSchema : TableSchema, Columns {
    constexpr explicit TypedSchema(std::string_view table_name) : TableSchema(table_name, Columns::column_list.specs) {}
};

/// A Table for which a row with the wrong number or types of cells is a compile error.
template <class Columns>
class TypedTable : public Table {
public:
    using Row = decltype(Columns::column_list)::Row;

    TypedTable() : Table(get_column_names(Columns::column_list.specs)) {}
    explicit TypedTable(const TypedSchema<Columns>& /*table_schema*/) : TypedTable() {}

    void add_row(Row row) { move_row(row.cells); }
};

/// Adds a schema to those that find_schema() searches, during static initialisation.
struct SchemaRegistration {
    explicit SchemaRegistration(const TableSchema& registered) noexcept;
    const TableSchema* table_schema;
    const SchemaRegistration* previous;
};

/// Returns the schema of the table `name`, with or without the prefix of an earlier model; null if it has none.
/// A schema whose name ends in an underscore covers every table that starts with that name.
[[nodiscard]] const TableSchema* find_schema(std::string_view name);

/// Returns "model1_" for 1: the prefix of the tables of an earlier model of a chain.
[[nodiscard]] std::string format_model_prefix(size_t model_number);

/// The value of the column `cohort` in a row that combines cohorts.
inline constexpr std::string_view pooled_cohort_name = "pooled";
}  // namespace progsig

// NOLINTBEGIN(bugprone-macro-parentheses)
/// Declares a struct with a Column constant for each name in the groups, for tables that share their columns.
#define PROGSIG_COLUMNS(Type, ...)                                                                                     \
    struct Type {                                                                                                      \
        PROGSIG_RESCAN(PROGSIG_EACH_GROUP(PROGSIG_DECLARE_COLUMN, __VA_ARGS__))                                        \
        static constexpr ColumnList column_list{PROGSIG_RESCAN(PROGSIG_EACH_GROUP(PROGSIG_LIST_COLUMN, __VA_ARGS__))}; \
    }
/// Declares the table `name` with the columns of a PROGSIG_COLUMNS struct.
#define PROGSIG_TABLE_OF(name, Columns)                \
    inline constexpr TypedSchema<Columns> name{#name}; \
    inline const SchemaRegistration name##_registration(name)
/// Declares the table `name`, and its columns as the struct NAME_columns.
#define PROGSIG_TABLE(name, ...)                  \
    PROGSIG_COLUMNS(name##_columns, __VA_ARGS__); \
    PROGSIG_TABLE_OF(name, name##_columns)

#define PROGSIG_DECLARE_COLUMN(kind, name) static constexpr auto name = make_column(column_kind::kind, #name);
#define PROGSIG_LIST_COLUMN(kind, name) name,
// Calls APPLY(kind, name) for each column. Each recursive step is deferred to the next of PROGSIG_RESCAN's 21 scans,
// which must outnumber the groups plus the names of one group.
#define PROGSIG_EACH_GROUP(APPLY, group, ...)                    \
    PROGSIG_CALL(PROGSIG_EACH_NAME, APPLY, PROGSIG_UNPACK group) \
    __VA_OPT__(PROGSIG_NEXT_GROUP PROGSIG_PARENTHESES(APPLY, __VA_ARGS__))
#define PROGSIG_EACH_NAME(APPLY, kind, name, ...) \
    APPLY(kind, name) __VA_OPT__(PROGSIG_NEXT_NAME PROGSIG_PARENTHESES(APPLY, kind, __VA_ARGS__))
#define PROGSIG_NEXT_GROUP() PROGSIG_EACH_GROUP
#define PROGSIG_NEXT_NAME() PROGSIG_EACH_NAME
#define PROGSIG_PARENTHESES ()
#define PROGSIG_CALL(MACRO, ...) MACRO(__VA_ARGS__)
#define PROGSIG_UNPACK(...) __VA_ARGS__
#define PROGSIG_SCAN_1(...) __VA_ARGS__
#define PROGSIG_SCAN_5(...) PROGSIG_SCAN_1(PROGSIG_SCAN_1(PROGSIG_SCAN_1(PROGSIG_SCAN_1(__VA_ARGS__))))
#define PROGSIG_RESCAN(...) PROGSIG_SCAN_5(PROGSIG_SCAN_5(PROGSIG_SCAN_5(PROGSIG_SCAN_5(__VA_ARGS__))))
// NOLINTEND(bugprone-macro-parentheses)

/// The columns that recur across tables, for code that applies to any of those tables.
namespace progsig::column {
inline constexpr auto cohort = make_column(column_kind::text, "cohort");
inline constexpr auto basis = make_column(column_kind::text, "basis");  // get_basis_name()
/// The discovery step that produced the row. In a study, every table of a step starts with this column.
inline constexpr auto step = make_column(column_kind::text, "step");
inline constexpr auto sample = make_column(column_kind::text, "sample");
inline constexpr auto feature = make_column(column_kind::text, "feature");
inline constexpr auto status = make_column(column_kind::text, "status");  // "ok", or why there is no estimate
inline constexpr auto patients = make_column(column_kind::number, "patients");
inline constexpr auto events = make_column(column_kind::number, "events");
inline constexpr auto hazard_ratio = make_column(column_kind::number, "hazard_ratio");
inline constexpr auto lower = make_column(column_kind::number, "lower");  // of a 95% confidence interval
inline constexpr auto upper = make_column(column_kind::number, "upper");
inline constexpr auto p = make_column(column_kind::p_value, "p");
inline constexpr auto fdr = make_column(column_kind::p_value, "fdr");  // Benjamini-Hochberg
}  // namespace progsig::column
