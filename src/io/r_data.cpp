#include "io/r_data.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/file_reader.hpp"
#include "io/r_serialisation.hpp"

namespace progsig {
namespace {
const RNode r_null;

size_t find_name_index(const Names& names, std::string_view name) {
    const auto match = std::ranges::find(names, name);
    return match == names.end() ? invalid_index : match - names.begin();
}
}  // namespace

RObject::RObject(std::shared_ptr<const RFile> file, const RNode* node, std::string object_path)
    : file_(std::move(file)), node_(node), object_path_(std::move(object_path)) {}

void RObject::throw_error(std::string_view message) const {
    throw InputError("{}: {} {}", file_->path, object_path_.empty() ? "its object" : object_path_, message);
}

bool RObject::is_null() const {
    return node_->kind == RNode::Kind::null;
}

bool RObject::is_numeric() const {
    return node_->kind == RNode::Kind::numbers && !inherits("factor");
}

bool RObject::is_text() const {
    return node_->kind == RNode::Kind::texts || inherits("factor");
}

bool RObject::is_list() const {
    return node_->kind == RNode::Kind::list;
}

bool RObject::is_matrix() const {
    return get_attribute("dim").node_->numbers.size() == 2;
}

bool RObject::inherits(std::string_view class_name) const {
    return find_name_index(get_attribute("class").node_->texts, class_name) != invalid_index;
}

size_t RObject::size() const {
    return node_->numbers.size() + node_->texts.size() + node_->items.size();
}

const Vector& RObject::get_numbers() const {
    if (node_->kind != RNode::Kind::numbers) throw_error("must be numeric");
    return node_->numbers;
}

Names RObject::to_strings() const {
    if (is_null() || node_->kind == RNode::Kind::texts) return node_->texts;
    if (node_->kind != RNode::Kind::numbers) throw_error("must be a character vector");
    const bool factor = inherits("factor");
    const Names& levels = get_attribute("levels").node_->texts;
    Names texts;
    for (const double number : node_->numbers) {
        if (!factor || std::isnan(number))
            texts.push_back(format_r_number(number));
        else if (number >= 1 && number <= levels.size())
            texts.push_back(levels[static_cast<size_t>(number) - 1]);
        else
            throw_error("is a factor with a value outside its levels");
    }
    return texts;
}

Names RObject::get_item_names() const {
    Names names = node_->tags.empty() ? get_attribute("names").node_->texts : node_->tags;
    if (!names.empty() && names.size() != size()) throw_error("does not have one name for each value");
    return names;
}

RObject RObject::get_item(size_t index) const {
    if (index >= node_->items.size())
        throw_error(format_text("should be a list of at least {}", format_count(index + 1, "item")));
    const Names& names = node_->tags.empty() ? get_attribute("names").node_->texts : node_->tags;
    const std::string step = index < names.size() ? "$" + names[index] : format_text("[[{}]]", index + 1);
    return {file_, node_->items[index], object_path_ + step};
}

RObject RObject::operator[](std::string_view name) const {
    if (!has_member(name))
        throw_error(format_text("has no element named '{}'. {}", name,
                                is_list() ? format_suggestion(name, get_item_names()) : ""));
    const size_t index = is_list() ? find_name_index(get_item_names(), name) : invalid_index;
    return index == invalid_index ? get_attribute(name) : get_item(index);
}

bool RObject::has_member(std::string_view name) const {
    return (is_list() && find_name_index(get_item_names(), name) != invalid_index) || !get_attribute(name).is_null();
}

RObject RObject::get_attribute(std::string_view name) const {
    const RNode& attributes = node_->attributes != nullptr ? *node_->attributes : r_null;
    const size_t index = find_name_index(attributes.tags, name);
    return {file_, index < attributes.items.size() ? attributes.items[index] : &r_null,
            format_text("{}@{}", object_path_, name)};
}

std::pair<size_t, size_t> RObject::get_shape() const {
    if (is_matrix()) {
        const Vector& extents = get_attribute("dim").node_->numbers;
        const auto is_valid_extent = [](double extent) {
            return extent >= 1 && extent < 0x1p31 && extent == std::floor(extent);
        };
        if (size() == 0) throw_error("is an empty matrix");
        if (!is_valid_extent(extents[0]) || !is_valid_extent(extents[1]) || extents[0] * extents[1] != size())
            throw_error("is a matrix whose size does not match its dimensions");
        return {static_cast<size_t>(extents[0]), static_cast<size_t>(extents[1])};
    }
    if (!is_list() || !inherits("data.frame")) throw_error("should be a matrix or a data frame");
    for (size_t j = 0; j < size(); ++j)
        if (const RObject column = get_item(j); !column.is_list() && !column.is_matrix())
            return {column.size(), size()};
    return {0, size()};
}

Names RObject::get_row_names() const {
    const size_t row_count = get_shape().first;
    Names names;
    if (!is_matrix()) {
        // Automatic row names are stored as the pair (NA, -rows).
        const RObject stored = get_attribute("row.names");
        if (stored.is_text() || (stored.size() > 0 && !std::isnan(stored.get_numbers()[0])))
            names = stored.to_strings();
    } else if (has_member("dimnames")) {
        names = get_attribute("dimnames").get_item(0).to_strings();
    }
    if (!names.empty() && names.size() != row_count) throw_error("does not have one name for each row");
    return names;
}

Names RObject::get_column_names() const {
    const size_t column_count = get_shape().second;
    if (!is_matrix()) return get_item_names();
    Names names = has_member("dimnames") ? get_attribute("dimnames").get_item(1).to_strings() : Names();
    if (!names.empty() && names.size() != column_count) throw_error("does not have one name for each column");
    return names;
}

Matrix RObject::to_matrix() const {
    const auto [row_count, column_count] = get_shape();
    if (is_matrix()) return {row_count, column_count, get_numbers()};
    Vector values;
    for (size_t j = 0; j < column_count; ++j) {
        const RObject column = get_item(j);
        if (!column.is_numeric() || column.size() != row_count) column.throw_error("must contain one number per row");
        append(values, column.get_numbers());
    }
    return {row_count, column_count, std::move(values)};
}

Table RObject::to_table() const {
    const auto [row_count, column_count] = get_shape();
    const Names names = get_column_names();
    const auto to_cells = [](const RObject& vector) {
        std::vector<Cell> cells;
        if (vector.is_numeric()) return std::vector<Cell>(vector.get_numbers().begin(), vector.get_numbers().end());
        for (std::string& text : vector.to_strings()) cells.push_back(text.empty() ? Cell() : Cell(std::move(text)));
        return cells;
    };
    const bool has_dimensions = is_matrix();
    std::vector<Cell> cells = has_dimensions ? to_cells(*this) : std::vector<Cell>();
    Names selected_names;
    for (size_t j = 0; j < column_count; ++j) {
        if (!has_dimensions) {
            const RObject column = get_item(j);
            if (!(column.is_numeric() || column.is_text()) || column.size() != row_count) continue;
            append(cells, to_cells(column));
        }
        selected_names.push_back(names.empty() ? format_text("V{}", j + 1) : names[j]);
    }
    Table table(selected_names);
    for (size_t i = 0; i < row_count; ++i) {
        std::vector<Cell> row;
        row.reserve(selected_names.size());
        for (size_t j = 0; j < selected_names.size(); ++j) row.push_back(std::move(cells[j * row_count + i]));
        table.add_row(std::move(row));
    }
    return table;
}

bool is_r_file(const InputSource& input) {
    if (input.data() != nullptr && !std::holds_alternative<FileContents>(*input.data())) return false;
    const std::string name = to_lower_case(input.label());
    return name.ends_with(".rda") || name.ends_with(".rdata") || name.ends_with(".rds");
}

namespace {
std::shared_ptr<const RFile> parse_r_file(std::string_view bytes, const std::string& source) {
    auto file = std::make_shared<RFile>();
    file->path = source;
    unserialise_r_file(bytes, *file);
    return file;
}
}  // namespace

RObject parse_r_bytes(std::string_view bytes, const std::string& source) {
    const auto file = parse_r_file(bytes, source);
    return {file, file->root, ""};
}

RObject read_r_file(const InputSource& input) {
    return parse_r_bytes(read_file(input), input.label());
}

RObject read_r_object(const InputSource& input) {
    const auto file = parse_r_file(read_file(input), input.label());
    RObject root(file, file->root, "");
    if (!file->is_workspace) return root;
    // save.image() adds hidden objects such as .Random.seed.
    const Names names = root.get_item_names();
    const Indices visible_indices = find_indices(names.size(), [&](size_t i) { return !names[i].starts_with('.'); });
    if (visible_indices.size() != 1)
        throw InputError("{}: contains {} ({}); expected one. Save the required object with saveRDS()", input,
                         format_count(visible_indices.size(), "object"),
                         format_truncated_list(select_elements(names, visible_indices)));
    return root.get_item(visible_indices[0]);
}
}  // namespace progsig
