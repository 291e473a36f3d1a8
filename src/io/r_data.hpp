#pragma once
#include <memory>

#include "core/input_source.hpp"
#include "core/matrix.hpp"
#include "core/table.hpp"

namespace progsig {
struct RNode;
struct RFile;

/// A value from an R file, as plain data: nothing in the file is evaluated. Copies are cheap and share ownership of the
/// file's contents. An accessor that does not match the value's type throws an InputError that names the file and the
/// object path.
class RObject {
public:
    RObject(std::shared_ptr<const RFile> file, const RNode* node, std::string object_path);

    [[nodiscard]] bool is_null() const;
    /// Logical, integer or real, and not a factor.
    [[nodiscard]] bool is_numeric() const;
    /// Character, or a factor.
    [[nodiscard]] bool is_text() const;
    /// A list, data frame, pair list or environment.
    [[nodiscard]] bool is_list() const;
    /// True if it has two dimensions; a data frame is not a matrix.
    [[nodiscard]] bool is_matrix() const;
    [[nodiscard]] bool inherits(std::string_view class_name) const;
    /// The number of values, or of a list's items.
    [[nodiscard]] size_t size() const;

    /// NA becomes `missing`. A factor yields its 1-based codes.
    [[nodiscard]] const Vector& get_numbers() const;
    /// NA becomes an empty string. A factor yields its labels, numbers are formatted, and NULL yields an empty list.
    [[nodiscard]] Names to_strings() const;
    /// Returns the names of the values or items; empty if they are unnamed.
    [[nodiscard]] Names get_item_names() const;

    [[nodiscard]] RObject get_item(size_t index) const;
    /// A list's item, a data frame's column, an environment's variable, or else an S4 slot.
    [[nodiscard]] RObject operator[](std::string_view name) const;
    [[nodiscard]] bool has_member(std::string_view name) const;
    /// Returns R's NULL if there is no attribute `name`.
    [[nodiscard]] RObject get_attribute(std::string_view name) const;

    // The next four functions accept a matrix or a data frame and preserve its orientation.
    /// Empty for automatic row names.
    [[nodiscard]] Names get_row_names() const;
    [[nodiscard]] Names get_column_names() const;
    /// Every column must be numeric.
    [[nodiscard]] Matrix to_matrix() const;
    /// Omits the row names, and columns that are lists or matrices.
    [[nodiscard]] Table to_table() const;

private:
    [[noreturn]] void throw_error(std::string_view message) const;
    [[nodiscard]] std::pair<size_t, size_t> get_shape() const;

    std::shared_ptr<const RFile> file_;
    const RNode* node_;
    std::string object_path_;
};

/// Tests the extension of a file or of file contents: .rda, .RData or .rds, ignoring case.
[[nodiscard]] bool is_r_file(const InputSource& input);
/// The named objects of an .rda file as a list, or the one object of an .rds file.
[[nodiscard]] RObject read_r_file(const InputSource& input);
/// Like read_r_file, for decompressed `bytes`.
[[nodiscard]] RObject parse_r_bytes(std::string_view bytes, const std::string& source);
/// Returns the only object of an .rda or .rds file. Throws InputError if there are several.
[[nodiscard]] RObject read_r_object(const InputSource& input);
}  // namespace progsig
