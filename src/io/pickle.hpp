#pragma once
#include <memory>

#include "core/matrix.hpp"

namespace progsig {
struct PickleNode;

/// A value from a Python pickle, as plain data. Nothing is imported or called: an object is stored as its class name,
/// arguments and state. Supports enough of NumPy and pandas to read a Series or a numeric DataFrame. An accessor that
/// does not match the value's type throws an InputError that names the file.
class PickleValue {
public:
    /// Protocol 4.
    [[nodiscard]] static PickleValue parse(std::string_view bytes, const std::string& source);

    /// The keys of a dict, the index of a Series, or the rows of a DataFrame.
    [[nodiscard]] Names get_labels() const;
    /// An item of a dict, or of a Series of objects.
    [[nodiscard]] PickleValue operator[](std::string_view label) const;
    /// Returns the values of a Series, with integers formatted in decimal.
    [[nodiscard]] Names to_strings() const;
    [[nodiscard]] Names get_column_names() const;
    [[nodiscard]] Matrix to_matrix() const;

private:
    struct File;
    PickleValue(std::shared_ptr<const File> file, const PickleNode* node) : file_(std::move(file)), node_(node) {}

    std::shared_ptr<const File> file_;
    const PickleNode* node_;
};
}  // namespace progsig
