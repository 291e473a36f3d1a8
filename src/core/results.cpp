#include "core/results.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/format.hpp"
#include "core/names.hpp"

namespace progsig {
namespace {
template <class Item>
void append_unique_by_text(std::vector<Item>& items, const std::vector<Item>& other) {
    for (const Item& item : other)
        if (std::none_of(items.begin(), items.end(), [&](const Item& existing) { return existing.text == item.text; }))
            items.push_back(item);
}
}  // namespace

void Results::add_table(const std::string& name, Table table) {
    if (NamedTable* existing = find_by_name(tables, name))
        existing->table.append(table);
    else
        tables.push_back({name, std::move(table)});
}

void Results::add_table(const TableSchema& schema, Table table) {
    const Names& names = table.column_names();
    auto position = names.begin();
    for (const ColumnSpec& column : schema.get_columns()) {
        position = std::find(position, names.end(), column.name);
        if (position == names.end())
            throw std::logic_error(
                format_text("table '{}': column '{}' is missing or out of order", schema.get_name(), column.name));
    }
    add_table(std::string(schema), std::move(table));
}

void Results::add_note(std::string section, std::string text) {
    notes.push_back({std::move(section), std::move(text), false});
}

void Results::add_warning(std::string section, std::string text) {
    notes.push_back({std::move(section), std::move(text), true});
}

void Results::merge(const Results& other) {
    for (const NamedTable& entry : other.tables) add_table(entry.name, entry.table);
    append_unique_by_text(notes, other.notes);
    append_unique_by_text(methods, other.methods);
    excluded_sample_count += other.excluded_sample_count;
}

const Table* Results::find_table(std::string_view name) const {
    const NamedTable* entry = find_by_name(tables, name);
    return entry != nullptr && entry->table.row_count() > 0 ? &entry->table : nullptr;
}

const Table& Results::table(std::string_view name) const {
    const NamedTable* entry = find_by_name(tables, name);
    if (entry == nullptr) throw std::logic_error("the results have no table " + std::string(name));
    return entry->table;
}
}  // namespace progsig
