#include "scoring/risk_groups.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "stats/summary.hpp"
#include "survival/cut_point.hpp"
#include "survival/kaplan_meier.hpp"
#include "survival/time_roc.hpp"

namespace progsig {
namespace {
/// Returns the median, or the next lower value if the median equals the maximum, so that neither group is empty.
double compute_median_cut_off(Values score) {
    const double median_score = compute_median(score);
    if (median_score < *std::max_element(score.begin(), score.end())) return median_score;
    double next_lower = -infinity;
    for (const double value : score)
        if (value < median_score) next_lower = std::max(next_lower, value);
    return next_lower;
}

double compute_log_rank_p(Values score, const Survival& survival, double cut_off) {
    if (survival.size() == 0) return missing;
    Indices group(score.size());
    for (size_t i = 0; i < group.size(); ++i) group[i] = score[i] > cut_off ? 1 : 0;
    try {
        return run_log_rank_test(group, survival).p;
    } catch (const FitError&) {
        return missing;
    }
}
}  // namespace

const Names& get_cut_off_rule_names() {
    static const Names names{"median", "log-rank", "youden"};
    return names;
}

CutOff select_cut_off(Values score, const Survival& survival, CutOffRule rule, double years) {
    require_variation(score);
    if (rule == CutOffRule::log_rank) {
        const CutPoint best = find_optimal_cut_point(score, survival);
        return {best.cut_off, best.unadjusted_p, best.p};
    }
    const double value =
        rule == CutOffRule::median ? compute_median_cut_off(score) : find_youden_cut_off(score, survival, years);
    const double p = compute_log_rank_p(score, survival, value);
    return {value, p, rule == CutOffRule::median ? p : missing};
}

ClinicalVariable assign_risk_groups(Values score, double cut_off) {
    ClinicalVariable group{"group", Vector(score.size(), missing), {"low", "high"}, true};
    for (size_t i = 0; i < score.size(); ++i)
        if (!std::isnan(score[i] + cut_off)) group.values[i] = score[i] > cut_off ? 1 : 0;
    return group;
}
}  // namespace progsig
