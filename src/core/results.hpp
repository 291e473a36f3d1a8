#pragma once
#include "core/table.hpp"

namespace progsig {
/// The output of a stage, and the report's only input. Each table is written as tables/NAME.tsv.
struct Results {
    struct NamedTable {
        std::string name;  // fixed by the code, never user text: it becomes a file name
        Table table;
    };
    struct Note {
        std::string section;  // id of the report section that shows it
        std::string text;
        bool is_warning = false;
    };
    struct Method {
        std::string title;
        std::string text;  // a paragraph for the paper's Methods, with the settings used
        Names references;
    };
    std::vector<NamedTable> tables;  // in order of creation, with unique names
    std::vector<Note> notes;
    std::vector<Method> methods;
    size_t excluded_sample_count =
        0;  // measured samples that were removed from a cohort; the table `excluded` lists them

    /// Adds a table, or appends its rows to the table of that name. Throws std::logic_error if their columns differ.
    void add_table(const std::string& name, Table table);
    /// Also throws std::logic_error unless `table` has the schema's columns, in order.
    void add_table(const TableSchema& schema, Table table);
    /// `section` is the id of a report section; a note with an unknown id is shown under "Other notes".
    void add_note(std::string section, std::string text);
    void add_warning(std::string section, std::string text);
    /// Adds the contents of `other`, skipping duplicate notes and Methods paragraphs. Throws like add_table().
    void merge(const Results& other);

    /// Null if there is no such table or it has no rows.
    [[nodiscard]] const Table* find_table(std::string_view name) const;
    [[nodiscard]] const Table* find_table(const TableSchema& schema) const { return find_table(schema.get_name()); }
    /// Throws std::logic_error if there is no such table.
    [[nodiscard]] const Table& table(std::string_view name) const;
    [[nodiscard]] const Table& table(const TableSchema& schema) const { return table(schema.get_name()); }
};
}  // namespace progsig
