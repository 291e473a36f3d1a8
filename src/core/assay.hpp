#pragma once
#include "core/matrix.hpp"

namespace progsig {
/// The scale of an assay's values. `log2` is log2 of a linear abundance plus a small offset; `centred` is log ratios or
/// z-scores, from which no abundance can be recovered.
enum class Scale { counts, linear, log2, centred };

/// A named matrix: expression, or any other per-sample measure such as cell-type estimates.
struct Assay {
    Names samples;   // one per row of `values`
    Names features;  // one per column
    Matrix values;   // samples x features; may hold `missing` until it is cleaned
    Scale scale = Scale::log2;

    [[nodiscard]] Assay select_samples(const Indices& row_indices) const;
    [[nodiscard]] Assay select_features(const Indices& column_indices) const;
};

/// A named list of genes, such as a pathway or the markers of a cell type.
struct GeneSet {
    std::string name;
    Names genes;
};
using GeneSets = std::vector<GeneSet>;
}  // namespace progsig
