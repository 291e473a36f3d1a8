#include "io/output.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "core/assay.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/parallel.hpp"
#include "io/lines.hpp"

namespace progsig {
namespace {
namespace fs = std::filesystem;

// Negative numbers and a lone sign start like formulas, but are not.
bool is_spreadsheet_formula(std::string_view text) {
    return text.size() > 1 && std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos &&
           (text[0] != '-' || text.find_first_not_of("0123456789.eE-") != std::string_view::npos);
}

void append_text_field(std::string& line, std::string_view text) {
    line += is_spreadsheet_formula(text) ? escape_field(format_text("'{}", text)) : escape_field(text);
}

std::error_code write_bytes(const fs::path& path, std::string_view bytes) {
    std::FILE* file = std::fopen(path.c_str(), "wb");
    const bool written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    const bool closed = file != nullptr && std::fclose(file) == 0;
    return {written && closed ? 0 : errno, std::generic_category()};
}
}  // namespace

std::string format_assay(const Assay& assay) {
    std::string text = "feature";
    for (const std::string& sample : assay.samples) append_text_field(text += '\t', sample);
    text += '\n';
    const Names lines = parallel_map(assay.features.size(), [&](size_t j) {
        std::string line;
        append_text_field(line, assay.features[j]);
        for (const double value : assay.values.column(j)) (line += '\t') += Cell(value).to_string();
        return line += '\n';
    });
    for (const std::string& line : lines) text += line;
    return text;
}

std::string table_text(const Table& table) {
    const size_t column_count = table.column_names().size();
    std::string text;
    for (size_t j = 0; j < column_count; ++j) {
        append_text_field(text, table.column_names()[j]);
        text += j + 1 < column_count ? '\t' : '\n';
    }
    for (size_t i = 0; i < table.row_count(); ++i)
        for (size_t j = 0; j < column_count; ++j) {
            const Cell& cell = table.get_cell(i, j);
            if (cell.is_text())
                append_text_field(text, cell.to_string());
            else
                text += cell.to_string();
            text += j + 1 < column_count ? '\t' : '\n';
        }
    return text;
}

void write_file(const std::string& path, std::string_view bytes) {
    std::error_code error;
    if (fs::is_other(path)) {  // a pipe or device cannot be replaced
        error = write_bytes(path, bytes);
    } else {
        const fs::path target = fs::weakly_canonical(fs::absolute(path));
        const fs::path temporary_path = target.parent_path() / format_text(".progsig-partial-{}", syscall(SYS_gettid));
        fs::create_directories(target.parent_path(), error);
        if (!error) error = write_bytes(temporary_path, bytes);
        if (!error) fs::rename(temporary_path, target, error);
        if (error) std::remove(temporary_path.c_str());
    }
    if (error) throw Error("cannot write {}: {}", path, error.message());
}

void require_distinct_output(const std::string& output, const Names& inputs) {
    std::error_code ignored_error;
    for (const std::string& input : inputs)
        if (fs::equivalent(output, input, ignored_error))
            throw InputError("{} is an input and would be overwritten. Choose another output path.", output);
}
}  // namespace progsig
