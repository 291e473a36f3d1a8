#pragma once
#include <algorithm>

#include "stats/roc.hpp"
#include "validation/estimate_table.hpp"

namespace progsig {
/// Adds the points of `curve`, except the interior points of horizontal or vertical segments.
inline void add_roc_rows(Table& table, const EvaluationCohort& cohort, const std::vector<Cell>& keys, RocCurve curve) {
    // A patient censored before the horizon duplicates a point, and a duplicated vertex would be dropped as interior.
    const auto is_same_point = [](const RocPoint& a, const RocPoint& b) {
        return a.sensitivity == b.sensitivity && a.specificity == b.specificity;
    };
    curve.erase(std::unique(curve.begin(), curve.end(), is_same_point), curve.end());
    for (size_t k = 0; k < curve.size(); ++k) {
        const auto is_rate_constant = [&](double RocPoint::* rate) {
            return curve[k - 1].*rate == curve[k].*rate && curve[k].*rate == curve[k + 1].*rate;
        };
        if (k > 0 && k + 1 < curve.size() &&
            (is_rate_constant(&RocPoint::sensitivity) || is_rate_constant(&RocPoint::specificity)))
            continue;
        const double cut_off = std::isfinite(curve[k].cut_off) ? curve[k].cut_off : missing;
        add_keyed_row(table, cohort, keys, {cut_off, curve[k].sensitivity, curve[k].specificity});
    }
}
}  // namespace progsig
