#pragma once
#include "core/assay.hpp"

namespace progsig {
/// Two groups of samples, compared within blocks: value = block mean + difference x group.
struct Contrast {
    Vector group;   // 1 for a case, 0 for a control
    Indices block;  // consecutive from 0, such as the patient in a paired design. Empty = one block
};

/// How the variances are modelled. `automatic` is voom for counts, plain for centred values, and else trend.
enum class VarianceModel { automatic, plain, trend, voom };

/// Each vector has one entry per tested feature, in the assay's order.
struct DifferentialExpressionResult {
    Indices feature_indices;  // constant features, and genes with too few reads for voom, are not tested
    Vector log2_fold_change;
    Vector lower;  // 95% interval
    Vector upper;
    Vector mean;  // log2 expression over all samples
    Vector t;
    Vector p;
    double prior_degrees = 0;
    VarianceModel model = VarianceModel::plain;  // the resolved model, never `automatic`
};

/// The moderated t-test of cases against controls (Smyth 2004): each variance is shrunk towards a prior fitted to all
/// features. voom (Law et al. 2014) weights each TMM-normalised log2 count by its predicted precision; the other models
/// transform counts and linear values with to_log2_scale. O(samples x features).
/// Throws InputError if the contrast or its variance is not estimable, or voom is requested for non-count values.
[[nodiscard]] DifferentialExpressionResult test_differential_expression(const Assay& assay, const Contrast& contrast,
                                                                        VarianceModel model = VarianceModel::automatic);
}  // namespace progsig
