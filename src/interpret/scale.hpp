#pragma once
#include "interpret/inference.hpp"
#include "io/matrix_metadata.hpp"

namespace progsig {
/// No log2 abundance has a larger magnitude.
inline constexpr double max_log2_value = 40;

struct ValueScale {
    /// How the stored values differ from values on `scale`.
    enum class Encoding {
        plain,
        log_counts,            // log2(count + 1) of whole counts
        log_estimated_counts,  // the same, of counts of which some are fractional
        with_outliers,         // the cells beyond `max_log2_value` are missing-value codes or typing errors
    };
    Scale scale = Scale::log2;
    Encoding encoding = Encoding::plain;
    /// If not empty, the evidence does not settle the scale. This is the error message, and `scale` is only a guess.
    std::string conflict;
};

/// Infers the scale from the metadata and the values; docs/inputs.md lists the rules. The result does not depend on the
/// order of the features. Missing values are ignored.
[[nodiscard]] Inference<ValueScale> infer_scale(const Assay& assay, const MatrixMetadata& metadata);

[[nodiscard]] std::string_view get_scale_name(Scale scale);
}  // namespace progsig
