#include "core/assay.hpp"

namespace progsig {
Assay Assay::select_samples(const Indices& row_indices) const {
    return {select_elements(samples, row_indices), features, values.select_rows(row_indices), scale};
}

Assay Assay::select_features(const Indices& column_indices) const {
    return {samples, select_elements(features, column_indices), values.select_columns(column_indices), scale};
}
}  // namespace progsig
