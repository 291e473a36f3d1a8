// Sheets of .xlsx workbooks.
#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <chrono>
#include <map>
#include <pugixml.hpp>
#include <utility>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/formats/formats.hpp"
#include "io/limits.hpp"

namespace progsig {
namespace {
constexpr size_t max_sheet_rows = 1U << 20U;
constexpr size_t max_sheet_columns = 1U << 14U;

/// Some writers put a namespace prefix before every name.
bool has_xml_name(std::string_view name, std::string_view expected) {
    return name.substr(name.find(':') + 1) == expected;
}

std::vector<pugi::xml_node> find_xml_children(pugi::xml_node parent, std::string_view name) {
    std::vector<pugi::xml_node> children;
    for (const pugi::xml_node child : parent.children())
        if (has_xml_name(child.name(), name)) children.push_back(child);
    return children;
}

pugi::xml_node find_xml_child(pugi::xml_node parent, std::string_view name) {
    return parent.find_child([&](pugi::xml_node child) { return has_xml_name(child.name(), name); });
}

/// A string item is one text, or runs of differently styled text.
std::string read_rich_text(pugi::xml_node item) {
    std::string text = find_xml_child(item, "t").child_value();
    for (const pugi::xml_node run : find_xml_children(item, "r")) text += find_xml_child(run, "t").child_value();
    return text;
}

/// Decodes the escapes _xHHHH_, each a UTF-16 code unit (ECMA-376, part 1, section 22.9.2.19). Control characters
/// become spaces.
std::string decode_cell_escapes(std::string_view text) {
    constexpr size_t escape_length = 7;
    std::string decoded;
    std::u16string units;
    while (!text.empty()) {
        std::uint16_t unit = 0;
        const bool is_escape = text.size() >= escape_length && text.starts_with("_x") && text[6] == '_' &&
                               std::from_chars(&text[2], &text[6], unit, 16).ptr == &text[6];
        if (is_escape) {
            units.push_back(unit < ' ' ? u' ' : unit);
        } else {
            decoded += boost::locale::conv::utf_to_utf<char>(std::exchange(units, {}));
            decoded += text.front();
        }
        text.remove_prefix(is_escape ? escape_length : 1);
    }
    return decoded + boost::locale::conv::utf_to_utf<char>(units);
}

bool is_date_format(std::string_view code) {
    char closing = 0;
    for (size_t i = 0; i < code.size(); ++i) {
        const char character = code[i];
        if (closing != 0)
            closing = character == closing ? '\0' : closing;
        else if (character == '"' || character == '[')
            closing = character == '"' ? '"' : ']';
        else if (character == '\\' || character == '_')
            ++i;
        else if (std::string_view("dDyY").find(character) != std::string_view::npos)
            return true;
    }
    return false;
}

class Workbook {
public:
    explicit Workbook(const FileSet& files) : files_(files) {
        load_part("xl/workbook.xml", book_, true);
        uses_1904_epoch_ = find_xml_child(book_.document_element(), "workbookPr").attribute("date1904").as_bool();
        pugi::xml_document part;
        for (const pugi::xml_node item : find_xml_children(load_part("xl/sharedStrings.xml", part, false), "si"))
            strings_.push_back(read_rich_text(item));
        const pugi::xml_node styles = load_part("xl/styles.xml", part, false);
        std::map<unsigned, bool> custom_formats;
        for (const pugi::xml_node format : find_xml_children(find_xml_child(styles, "numFmts"), "numFmt"))
            custom_formats[format.attribute("numFmtId").as_uint()] =
                is_date_format(format.attribute("formatCode").value());
        for (const pugi::xml_node style : find_xml_children(find_xml_child(styles, "cellXfs"), "xf")) {
            const unsigned id = style.attribute("numFmtId").as_uint();
            const bool built_in = (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 31) || id == 57 || id == 58;
            is_date_style_.push_back(custom_formats.contains(id) ? custom_formats[id] : built_in);
        }
    }

    TableText read_sheet(const std::string& requested) {
        const pugi::xml_node sheet = find_sheet(requested);
        source_ = format_text("{}, sheet {}", files_.source(), quote_cell(sheet.attribute("name").value()));
        pugi::xml_document part;
        const auto rows =
            find_xml_children(find_xml_child(load_part(find_sheet_part(sheet), part, true), "sheetData"), "row");
        size_t width = 0;
        for (const pugi::xml_node row : rows)
            for_each_cell(row, [&](size_t column, pugi::xml_node) { width = std::max(width, column + 1); });
        std::string text;
        size_t line_count = 0;
        for (const pugi::xml_node row : rows) {
            const size_t number = row.attribute("r").as_ullong(line_count + 1);
            if (number <= line_count || number > max_sheet_rows) throw_corrupt_workbook("its rows are out of order");
            text.append(number - line_count - 1, '\n');
            line_count = number;
            size_t tab_count = 0;
            for_each_cell(row, [&](size_t column, pugi::xml_node cell) {
                const size_t capacity = text.capacity();
                text.append(column - tab_count, '\t') += format_sheet_cell(cell);
                tab_count = column;
                if (text.capacity() != capacity) require_memory(2.0 * text.size(), source_);
            });
            if (!row.first_child().empty() && width > 0) text.append(width - 1 - tab_count, '\t');
            text += '\n';
        }
        return {FileBytes(std::move(text)), source_, numbers_as_text_ ? Decimal::detect : Decimal::point};
    }

private:
    [[noreturn]] void throw_corrupt_workbook(std::string_view reason) const {
        throw InputError("{}: the workbook is corrupt ({}). Save it again.", files_.source(), reason);
    }

    pugi::xml_node load_part(const std::string& name, pugi::xml_document& document, bool required) const {
        const Indices matches = find_indices(files_.names().size(), [&](size_t file) {
            return to_lower_case(files_.names()[file]) == to_lower_case(name);
        });
        if (matches.empty() && required) throw_corrupt_workbook("it lacks " + quote_cell(name));
        if (matches.empty()) return {};
        const FileBytes bytes = files_.read_bytes(matches.front());
        require_memory(5.0 * bytes.view.size(), files_.source());
        if (const auto result = document.load_buffer(bytes.view.data(), bytes.view.size()); !result)
            throw_corrupt_workbook(format_text("{}: {}", quote_cell(name), result.description()));
        return document.document_element();
    }

    [[nodiscard]] pugi::xml_node find_sheet(const std::string& requested) const {
        Names names;
        for (const pugi::xml_node sheet :
             find_xml_children(find_xml_child(book_.document_element(), "sheets"), "sheet")) {
            names.emplace_back(sheet.attribute("name").value());
            const bool visible = is_one_of(sheet.attribute("state").value(), {"", "visible"});
            if (requested.empty() ? visible : to_lower_case(names.back()) == to_lower_case(requested)) return sheet;
        }
        throw InputError("{}: there is no sheet {}. {}", files_.source(), quote_cell(requested),
                         format_suggestion(requested, names));
    }

    [[nodiscard]] std::string find_sheet_part(pugi::xml_node sheet) const {
        const std::string_view id =
            sheet.find_attribute([](pugi::xml_attribute a) { return has_xml_name(a.name(), "id"); }).value();
        pugi::xml_document part;
        for (const pugi::xml_node link :
             find_xml_children(load_part("xl/_rels/workbook.xml.rels", part, true), "Relationship")) {
            const std::string target = link.attribute("Target").value();
            if (link.attribute("Id").value() == id) return target.starts_with('/') ? target.substr(1) : "xl/" + target;
        }
        throw_corrupt_workbook("the sheet's part is not listed");
    }

    /// Visits the non-empty cells with their 0-based column indices. A cell without a reference follows the previous
    /// cell.
    template <class Visit>
    void for_each_cell(pugi::xml_node row, Visit visit) const {
        size_t next = 0;
        for (const pugi::xml_node cell : row.children()) {
            if (!has_xml_name(cell.name(), "c")) continue;
            size_t number = 0;
            for (const char* cursor = cell.attribute("r").value(); *cursor >= 'A' && *cursor <= 'Z'; ++cursor)
                number = std::min(26 * number + (*cursor - 'A' + 1), max_sheet_columns + 1);
            if (number == 0) number = next + 1;
            if (number <= next || number > max_sheet_columns) throw_corrupt_workbook("its cells are out of order");
            next = number;
            if (!cell.first_child().empty()) visit(number - 1, cell);
        }
    }

    std::string format_sheet_cell(pugi::xml_node cell) {
        const std::string_view type = cell.attribute("t").value();
        const pugi::xml_text value = find_xml_child(cell, "v").text();
        if (type == "b") return value.as_bool() ? "TRUE" : "FALSE";
        const size_t style = cell.attribute("s").as_uint();
        if ((type.empty() || type == "n") && style < is_date_style_.size() && is_date_style_[style])
            if (const double days = parse_number(value.get()).value_or(missing); days > 0 && days < 3e6)
                return format_date(static_cast<int>(days));
        if (type == "s" && value.as_ullong(invalid_index) >= strings_.size())
            throw_corrupt_workbook("a cell's text is missing");
        std::string text = type == "s"           ? strings_[value.as_ullong()]
                           : type == "inlineStr" ? read_rich_text(find_xml_child(cell, "is"))
                                                 : value.get();
        if (text.contains("_x")) text = decode_cell_escapes(text);
        // A line break inside a cell would shift the row numbers in messages.
        std::replace_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
        if (text.find(',') != std::string::npos && is_numeric_text(text)) numbers_as_text_ = true;
        return escape_field(text);
    }

    [[nodiscard]] std::string format_date(int days) const {
        namespace chrono = std::chrono;
        const chrono::sys_days epoch = uses_1904_epoch_ ? chrono::year(1904) / 1 / 1 : chrono::year(1899) / 12 / 30;
        const chrono::year_month_day date(epoch + chrono::days(days));
        return format_text("{}-{:02}-{:02}", int(date.year()), unsigned(date.month()), unsigned(date.day()));
    }

    const FileSet& files_;
    std::string source_;
    pugi::xml_document book_;
    Names strings_;
    std::vector<bool> is_date_style_;  // by style
    bool uses_1904_epoch_ = false;
    bool numbers_as_text_ = false;  // a text cell contains a number with a comma
};
}  // namespace

bool is_workbook(const FileSet& files) {
    return std::binary_search(files.names().begin(), files.names().end(), "xl/workbook.xml");
}

TableText read_workbook_text(const FileSet& files, const std::string& sheet) {
    return Workbook(files).read_sheet(sheet);
}
}  // namespace progsig
