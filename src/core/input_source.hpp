#pragma once
#include <format>
#include <mdspan>
#include <memory>
#include <variant>

#include "core/assay.hpp"
#include "core/table.hpp"

namespace progsig {
/// A rows x columns matrix in the caller's memory. Strides count elements, so R's and NumPy's layouts need no copy.
using MatrixView = std::mdspan<const double, std::dextents<size_t, 2>, std::layout_stride>;

/// Element (i, j) is values[i * row_stride + j * column_stride]. Both strides must be positive.
[[nodiscard]] MatrixView make_matrix_view(const double* values, size_t row_count, size_t column_count,
                                          size_t row_stride, size_t column_stride);

/// A numeric table with named rows and columns, oriented as in a file: usually features x samples. NaN is missing.
struct MatrixInput {
    MatrixView values;  // borrowed: it must stay valid and unchanged until the call that reads it ends
    Names row_names;
    Names column_names;
};

/// The bytes of a file in any supported format, compressed or not: a model, a gene list, a study file.
struct FileContents {
    std::string bytes;
};

/// An input: a file or directory, a keyword such as the name of a resource, or data in memory. Copies share the data.
/// Data in memory give the same results and messages as the equivalent tab-separated or GMT file, whose header is
/// row 1.
class InputSource {
public:
    using Data = std::variant<MatrixInput, Table, GeneSets, FileContents>;

    /// No input.
    InputSource() = default;
    InputSource(std::string path) : label_(std::move(path)) {}
    InputSource(const char* path) : label_(path) {}
    /// `label` replaces the file name, in messages and where a format is recognised by its extension.
    /// Throws InputError if it is empty, or if a matrix does not have one name per row and per column.
    InputSource(std::string label, Data data);

    [[nodiscard]] bool empty() const { return label_.empty(); }
    /// The path, keyword or label, for messages. Formatting an InputSource with "{}" gives the same.
    [[nodiscard]] const std::string& label() const { return label_; }
    /// The path or keyword; empty for data in memory.
    [[nodiscard]] std::string path() const { return data_ ? std::string() : label_; }
    /// Null unless the input is in memory.
    [[nodiscard]] const Data* data() const { return data_.get(); }

    /// Inputs in memory are equal only to their own copies, and never to a path or keyword.
    bool operator==(const InputSource&) const = default;

private:
    std::string label_;
    std::shared_ptr<const Data> data_;
};
using InputSources = std::vector<InputSource>;

[[nodiscard]] Names get_input_labels(const InputSources& inputs);
/// Returns the paths and keywords of `inputs`, skipping those that are empty or in memory.
[[nodiscard]] Names list_input_paths(const InputSources& inputs);

/// Assigns `input` to a key of a TOML document, such as "cohort[0].expression" or "describe.pathways[1]".
/// Indices start at 0; the index after a list's last element appends to it.
struct InputBinding {
    std::string key;
    InputSource input;
};
}  // namespace progsig

template <>
struct std::formatter<progsig::InputSource> {
    constexpr auto parse(std::format_parse_context& context) { return context.begin(); }
    std::format_context::iterator format(const progsig::InputSource& input, std::format_context& context) const;
};
