#include "io/formats/affymetrix_files.hpp"

#include <algorithm>
#include <bit>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/lines.hpp"

namespace progsig {
namespace {
[[noreturn]] void throw_corrupt_affymetrix(const std::string& source, std::string_view reason) {
    throw InputError("{}: the file is corrupt or truncated ({}). Download it again.", source, reason);
}

/// Bounds-checked sequential reader of binary numbers and strings.
class BinaryFieldReader {
public:
    BinaryFieldReader(std::string_view bytes, const std::string& source, std::endian order)
        : bytes_(bytes), source_(source), order_(order) {}

    std::string_view read_bytes(size_t count) {
        if (count > bytes_.size() - offset_) throw_corrupt_affymetrix(source_, "unexpected end of file");
        offset_ += count;
        return bytes_.substr(offset_ - count, count);
    }
    void seek(size_t offset) {
        offset_ = 0;
        read_bytes(offset);
    }
    std::uint32_t read_unsigned(size_t width = 4) {
        const std::string_view digits = read_bytes(width);
        std::uint32_t value = 0;
        for (size_t k = 0; k < width; ++k)
            value = value << 8U | static_cast<unsigned char>(digits[order_ == std::endian::big ? k : width - 1 - k]);
        return value;
    }
    /// Reads a length prefix, then that many characters of `width` bytes.
    std::string_view read_string(size_t width = 1) { return read_bytes(read_unsigned() * width); }
    /// Reads `count` floats, skipping `padding` bytes after each.
    Vector read_floats(size_t count, size_t padding) {
        if (count > (bytes_.size() - offset_) / (4 + padding))
            throw_corrupt_affymetrix(source_, "unexpected end of file");
        Vector values(count);
        for (double& value : values) {
            value = std::bit_cast<float>(read_unsigned());
            offset_ += padding;
        }
        return values;
    }

private:
    std::string_view bytes_;
    const std::string& source_;
    std::endian order_;
    size_t offset_ = 0;
};

/// ASCII from UTF-16, or from a padded field.
std::string remove_zero_bytes(std::string_view bytes) {
    std::string text(bytes);
    std::erase(text, '\0');
    return text;
}

/// The scanner's header names the chip as NAME.1sq.
std::string parse_chip_name(std::string_view header) {
    const size_t end = header.find(".1sq");
    if (end == std::string_view::npos) return {};
    const size_t start = header.find_last_of(" \x14", end) + 1;
    return std::string(header.substr(start, end - start));
}

size_t parse_cell_coordinate(std::string_view text, size_t limit, const std::string& source) {
    const double value = parse_number(trim_whitespace(text)).value_or(missing);
    if (!(value >= 0 && value < limit)) throw_corrupt_affymetrix(source, quote_cell(text) + " lies outside the chip");
    return static_cast<size_t>(value);
}

constexpr size_t max_chip_dimension = 1U << 16U;

CelFile parse_text_cel(std::string_view text, const std::string& source) {
    CelFile cel;
    const std::vector<Line> lines = split_lines(text, source);
    auto line = lines.begin();
    for (; line != lines.end() && !line->text.starts_with("CellHeader="); ++line) {
        if (line->text.starts_with("Cols="))
            cel.column_count = parse_cell_coordinate(line->text.substr(5), max_chip_dimension, source);
        if (line->text.starts_with("Rows="))
            cel.row_count = parse_cell_coordinate(line->text.substr(5), max_chip_dimension, source);
        if (line->text.starts_with("DatHeader=")) cel.chip = parse_chip_name(line->text);
    }
    const size_t cell_count = cel.column_count * cel.row_count;
    if (static_cast<size_t>(lines.end() - line) <= cell_count)
        throw_corrupt_affymetrix(source, "unexpected end of file");
    cel.intensities.assign(cell_count, missing);
    Fields fields;
    for (const Line& row : std::span(line + 1, cell_count)) {
        split_fields(row.text, '\t', fields);
        if (fields.size() < 5)
            throw_corrupt_affymetrix(source, format_text("row {} is not a valid cell record", row.number));
        const size_t x = parse_cell_coordinate(fields[0], cel.column_count, source);
        cel.intensities[parse_cell_coordinate(fields[1], cel.row_count, source) * cel.column_count + x] =
            parse_number(fields[2]).value_or(missing);
    }
    return cel;
}

CelFile parse_binary_cel(BinaryFieldReader file) {
    CelFile cel;
    file.seek(8);
    cel.column_count = file.read_unsigned();
    cel.row_count = file.read_unsigned();
    file.read_unsigned();
    cel.chip = parse_chip_name(file.read_string());
    file.read_string();   // algorithm
    file.read_string();   // its parameters
    file.read_bytes(16);  // margin, and the numbers of outliers, masked cells and subgrids
    cel.intensities = file.read_floats(cel.column_count * cel.row_count, 6);
    return cel;
}

CelFile parse_console_cel(BinaryFieldReader file, const std::string& source) {
    CelFile cel;
    file.seek(6);
    const size_t first_group = file.read_unsigned();
    if (file.read_string() != "affymetrix-calvin-intensity")
        throw InputError("{}: this Command Console file does not contain an expression array's intensities.", source);
    file.read_string();   // the file's id
    file.read_string(2);  // date
    file.read_string(2);  // locale
    for (size_t remaining_count = file.read_unsigned(); remaining_count > 0; --remaining_count) {
        const std::string name = remove_zero_bytes(file.read_string(2));
        const std::string_view value = file.read_string();
        file.read_string(2);  // type
        if (name == "affymetrix-array-type") cel.chip = remove_zero_bytes(value);
        if (name == "affymetrix-cel-cols")
            cel.column_count = BinaryFieldReader(value, source, std::endian::big).read_unsigned();
        if (name == "affymetrix-cel-rows")
            cel.row_count = BinaryFieldReader(value, source, std::endian::big).read_unsigned();
    }
    file.seek(first_group + 4);
    file.seek(file.read_unsigned());
    const size_t first_value = file.read_unsigned();
    file.read_unsigned();
    if (remove_zero_bytes(file.read_string(2)) != "Intensity")
        throw_corrupt_affymetrix(source, "its first data set is not Intensity");
    file.seek(first_value);
    cel.intensities = file.read_floats(cel.column_count * cel.row_count, 0);
    return cel;
}

/// The central base of a perfect-match probe is the complement of the target's base.
bool is_perfect_match(std::string_view probe_base, std::string_view target_base) {
    return is_one_of(to_upper_case(probe_base) + to_upper_case(target_base), {"AT", "TA", "CG", "GC"});
}

ChipLayout parse_text_cdf(std::string_view text, const std::string& source) {
    ChipLayout layout;
    std::string_view section;
    size_t unit_count = 0;
    Fields fields;
    for (const Line& line : split_lines(text, source)) {
        if (line.text.starts_with('[')) section = trim_whitespace(line.text);
        const std::string_view key = line.text.substr(0, line.text.find('='));
        const std::string_view value = line.text.substr(line.text.find('=') + 1);
        if (section == "[Chip]" && layout.probe_sets.empty()) {
            if (key == "Name") layout.chip = trim_whitespace(value);
            if (key == "Cols") layout.column_count = parse_cell_coordinate(value, max_chip_dimension, source);
            if (key == "Rows") layout.row_count = parse_cell_coordinate(value, max_chip_dimension, source);
            if (key == "NumberOfUnits") unit_count = parse_cell_coordinate(value, invalid_index, source);
        }
        if (section.find("_Block") == std::string_view::npos) continue;
        if (key == "Name") {
            layout.probe_sets.emplace_back(trim_whitespace(value));
            layout.cell_indices.emplace_back();
        }
        if (!key.starts_with("Cell") || key == "CellHeader") continue;
        split_fields(value, '\t', fields);
        if (fields.size() < 12 || layout.cell_indices.empty())
            throw_corrupt_affymetrix(source, format_text("row {} is not a valid probe record", line.number));
        const size_t x = parse_cell_coordinate(fields[0], layout.column_count, source);
        if (is_perfect_match(fields[8], fields[9]))
            layout.cell_indices.back().push_back(
                parse_cell_coordinate(fields[1], layout.row_count, source) * layout.column_count + x);
    }
    if (layout.probe_sets.size() < unit_count) throw_corrupt_affymetrix(source, "unexpected end of file");
    return layout;
}

ChipLayout parse_binary_cdf(BinaryFieldReader file, const std::string& source) {
    ChipLayout layout;
    file.seek(4);
    if (const size_t version = file.read_unsigned(); version != 1)
        throw InputError("{}: binary CDF version {} is not supported. Use the chip's CDF in text format.", source,
                         version);
    layout.column_count = file.read_unsigned(2);
    layout.row_count = file.read_unsigned(2);
    const size_t unit_count = file.read_unsigned();
    const size_t quality_unit_count = file.read_unsigned();
    file.read_string();  // reference sequence
    BinaryFieldReader names(file.read_bytes(64 * unit_count), source, std::endian::little);
    file.read_bytes(4 * quality_unit_count);
    if (unit_count > 0) file.seek(file.read_unsigned());  // the units are contiguous from this offset
    for (size_t unit = 0; unit < unit_count; ++unit) {
        const std::string_view name = names.read_bytes(64);
        layout.probe_sets.emplace_back(name.substr(0, name.find('\0')));
        Indices& cell_indices = layout.cell_indices.emplace_back();
        file.read_bytes(7);
        size_t block_count = file.read_unsigned();
        for (file.read_bytes(9); block_count > 0; --block_count) {
            file.read_unsigned();
            size_t probe_count = file.read_unsigned();
            for (file.read_bytes(74); probe_count > 0; --probe_count) {
                file.read_unsigned();
                const size_t x = file.read_unsigned(2);
                const size_t y = file.read_unsigned(2);
                file.read_unsigned();
                const std::string_view bases = file.read_bytes(2);
                if (x >= layout.column_count || y >= layout.row_count)
                    throw_corrupt_affymetrix(source, "a probe lies outside the chip");
                if (is_perfect_match(bases.substr(0, 1), bases.substr(1)))
                    cell_indices.push_back(y * layout.column_count + x);
            }
        }
    }
    return layout;
}
}  // namespace

CelFile parse_cel(std::string_view bytes, const std::string& source) {
    CelFile cel;
    if (bytes.starts_with("[CEL]"))
        cel = parse_text_cel(bytes, source);
    else if (bytes.starts_with(std::string_view("\x40\0\0\0\4\0\0\0", 8)))
        cel = parse_binary_cel({bytes, source, std::endian::little});
    else if (bytes.starts_with("\x3B\x01"))
        cel = parse_console_cel({bytes, source, std::endian::big}, source);
    else
        throw InputError("{}: this is not a CEL file of version 3, version 4 or Command Console.", source);
    if (!std::all_of(cel.intensities.begin(), cel.intensities.end(), [](double x) { return x >= 0 && x < 1e9; }))
        throw_corrupt_affymetrix(source, "a cell has no intensity");
    return cel;
}

ChipLayout parse_cdf(std::string_view bytes, const std::string& source) {
    const bool is_text = bytes.starts_with("[CDF]");
    if (!is_text && !bytes.starts_with(std::string_view("\x43\0\0\0", 4)))
        throw InputError("{}: this is not a CDF file.", source);
    ChipLayout layout =
        is_text ? parse_text_cdf(bytes, source) : parse_binary_cdf({bytes, source, std::endian::little}, source);
    const Indices non_empty_indices =
        find_indices(layout.cell_indices.size(), [&](size_t set) { return !layout.cell_indices[set].empty(); });
    if (non_empty_indices.empty()) throw InputError("{}: it has no set of perfect-match probes.", source);
    layout.probe_sets = select_elements(layout.probe_sets, non_empty_indices);
    layout.cell_indices = select_elements(layout.cell_indices, non_empty_indices);
    return layout;
}
}  // namespace progsig
