#include "results/schema.hpp"

#include "core/format.hpp"
// A program that links find_schema() thereby registers every table.
#include "results/tables/commands.hpp"
#include "results/tables/description.hpp"
#include "results/tables/discovery.hpp"
#include "results/tables/study.hpp"
#include "results/tables/training.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
namespace {
constinit const SchemaRegistration* last_registration = nullptr;

std::string_view remove_model_prefix(std::string_view name) {
    constexpr std::string_view stem = "model";
    const size_t end = name.find_first_not_of("0123456789", stem.size());
    const bool has_prefix = name.starts_with(stem) && end > stem.size() && end < name.size() && name[end] == '_';
    return has_prefix ? name.substr(end + 1) : name;
}
}  // namespace

SchemaRegistration::SchemaRegistration(const TableSchema& registered) noexcept
    : table_schema(&registered), previous(last_registration) {
    last_registration = this;
}

const TableSchema* find_schema(std::string_view name) {
    name = remove_model_prefix(name);
    for (const SchemaRegistration* entry = last_registration; entry != nullptr; entry = entry->previous) {
        const std::string_view schema_name = entry->table_schema->get_name();
        if (schema_name.ends_with('_') ? name.starts_with(schema_name) : name == schema_name)
            return entry->table_schema;
    }
    return nullptr;
}

std::string format_model_prefix(size_t model_number) {
    return format_text("model{}_", model_number);
}
}  // namespace progsig
