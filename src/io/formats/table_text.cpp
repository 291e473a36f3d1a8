#include "core/errors.hpp"
#include "core/text.hpp"
#include "io/formats/formats.hpp"

namespace progsig {
TableText read_table_text(const FileSet& files, const std::string& sheet, Decimal decimal) {
    if (files.has_decimal_points()) return {files.read_bytes(0), files.source(), Decimal::point};
    if (is_r_data(files)) return read_r_table_text(files, sheet);
    if (is_workbook(files)) {
        TableText text = read_workbook_text(files, sheet);
        if (decimal != Decimal::detect && text.decimal == Decimal::detect) text.decimal = decimal;
        return text;
    }
    if (!files.is_single_file())
        throw InputError("{}: this directory or archive contains {} ({}). Specify the file to read.", files.source(),
                         format_count(files.names().size(), "file"), format_truncated_list(files.names()));
    if (files.read_bytes(0).view.starts_with("\xD0\xCF\x11\xE0"))
        throw InputError("{}: this is an .xls workbook, or one with a password. Save it as plain .xlsx or CSV.",
                         files.source());
    return {files.read_bytes(0), files.source(), decimal};
}
}  // namespace progsig
