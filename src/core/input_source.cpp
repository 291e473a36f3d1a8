#include "core/input_source.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace progsig {
MatrixView make_matrix_view(const double* values, size_t row_count, size_t column_count, size_t row_stride,
                            size_t column_stride) {
    return {values, {MatrixView::extents_type(row_count, column_count), std::array{row_stride, column_stride}}};
}

InputSource::InputSource(std::string label, Data data)
    : label_(std::move(label)), data_(std::make_shared<const Data>(std::move(data))) {
    if (label_.empty()) throw InputError("an input in memory requires a label.");
    const auto* matrix = std::get_if<MatrixInput>(data_.get());
    if (matrix != nullptr && (matrix->row_names.size() != matrix->values.extent(0) ||
                              matrix->column_names.size() != matrix->values.extent(1)))
        throw InputError("{}: the matrix is {} x {}, but has {} row names and {} column names.", label_,
                         matrix->values.extent(0), matrix->values.extent(1), matrix->row_names.size(),
                         matrix->column_names.size());
}

Names get_input_labels(const InputSources& inputs) {
    Names labels;
    for (const InputSource& input : inputs) labels.push_back(input.label());
    return labels;
}

Names list_input_paths(const InputSources& inputs) {
    Names paths;
    for (const InputSource& input : inputs)
        if (!input.path().empty()) paths.push_back(input.path());
    return paths;
}
}  // namespace progsig

std::format_context::iterator std::formatter<progsig::InputSource>::format(const progsig::InputSource& input,
                                                                           std::format_context& context) const {
    return std::ranges::copy(input.label(), context.out()).out;
}
