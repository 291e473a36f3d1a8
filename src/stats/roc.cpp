#include "stats/roc.hpp"

#include <algorithm>
#include <numeric>

#include "core/errors.hpp"
#include "stats/count_tests.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
Vector make_control_indicator(Values is_case) {
    Vector is_control(is_case.size());
    for (size_t i = 0; i < is_case.size(); ++i) is_control[i] = 1 - is_case[i];
    return is_control;
}

/// Calls visit(patients with a tied score, the preceding ROC point, the following one), highest score first.
template <class Visitor>
void for_each_roc_step(Values score, Values case_weight, Values control_weight, Visitor visit) {
    const double case_total = compute_sum(case_weight);
    const double control_total = compute_sum(control_weight);
    if (case_total == 0 || control_total == 0)
        throw FitError("the ROC curve is undefined: all patients have the same outcome");
    const Indices order = argsort_descending(score);
    RocPoint before{infinity, 0, 1};
    double cases_above = 0;
    double controls_above = 0;
    for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
        const double value = score[order[begin]];
        do {
            cases_above += case_weight[order[end]];
            controls_above += control_weight[order[end]];
            ++end;
        } while (end < order.size() && score[order[end]] == value);
        const RocPoint after = end == order.size() ? RocPoint{-infinity, 1, 0}
                                                   : RocPoint{compute_threshold_between(score[order[end]], value),
                                                              std::min(cases_above / case_total, 1.0),
                                                              std::max(1 - controls_above / control_total, 0.0)};
        visit(std::span(order).subspan(begin, end - begin), before, after);
        before = after;
    }
}
}  // namespace

Accuracy compute_weighted_auc(Values score, Values case_weight, Values control_weight) {
    std::vector<RocPoint> midpoints(score.size());
    double auc = 0;
    for_each_roc_step(score, case_weight, control_weight,
                      [&](auto patients, const RocPoint& before, const RocPoint& after) {
                          const RocPoint midpoint{missing, (before.sensitivity + after.sensitivity) / 2,
                                                  (before.specificity + after.specificity) / 2};
                          auc += midpoint.sensitivity * (before.specificity - after.specificity);
                          for (const size_t patient : patients) midpoints[patient] = midpoint;
                      });
    const double case_total = compute_sum(case_weight);
    const double control_total = compute_sum(control_weight);
    Vector influence(score.size());
    for (size_t i = 0; i < score.size(); ++i)
        influence[i] = case_weight[i] * (midpoints[i].specificity - auc) / case_total +
                       control_weight[i] * (midpoints[i].sensitivity - auc) / control_total;
    return make_accuracy(auc, std::move(influence));
}

Accuracy compute_auc(Values score, Values is_case) {
    Accuracy auc = compute_weighted_auc(score, is_case, make_control_indicator(is_case));
    const double case_total = compute_sum(is_case);
    for (size_t i = 0; i < score.size(); ++i) {
        const double class_size = is_case[i] == 1 ? case_total : score.size() - case_total;
        auc.influence[i] *= class_size > 1 ? std::sqrt(class_size / (class_size - 1)) : missing;
    }
    return make_accuracy(auc.value, std::move(auc.influence));
}

RocCurve compute_weighted_roc_curve(Values score, Values case_weight, Values control_weight) {
    RocCurve curve{{infinity, 0, 1}};
    for_each_roc_step(score, case_weight, control_weight,
                      [&](auto, const RocPoint&, const RocPoint& after) { curve.push_back(after); });
    return curve;
}

RocCurve compute_roc_curve(Values score, Values is_case) {
    return compute_weighted_roc_curve(score, is_case, make_control_indicator(is_case));
}

RocPoint find_youden_point(const RocCurve& curve) {
    if (curve.size() < 3) throw FitError("the score is constant");
    return *std::max_element(curve.begin() + 1, curve.end() - 1, [](const RocPoint& a, const RocPoint& b) {
        return a.sensitivity + a.specificity < b.sensitivity + b.specificity;
    });
}

double compute_threshold_between(double lower, double upper) {
    return std::min(std::midpoint(lower, upper), std::nextafter(upper, lower));
}

Proportion estimate_proportion(size_t count, size_t total) {
    if (total == 0) return {};
    return {count, total, static_cast<double>(count) / total,
            count == 0 ? 0 : compute_beta_quantile(0.025, count, total - count + 1),
            count == total ? 1 : compute_beta_quantile(0.975, count + 1, total - count)};
}

ClassificationMetrics compute_classification_metrics(Values predicted_case, Values is_case) {
    const Matrix confusion = make_contingency_table(predicted_case, 2, is_case, 2);
    const auto make_proportion = [](double correct, double incorrect) {
        return estimate_proportion(correct, correct + incorrect);
    };
    return {make_proportion(confusion(1, 1), confusion(0, 1)), make_proportion(confusion(0, 0), confusion(1, 0)),
            make_proportion(confusion(1, 1), confusion(1, 0)), make_proportion(confusion(0, 0), confusion(0, 1)),
            make_proportion(confusion(0, 0) + confusion(1, 1), confusion(0, 1) + confusion(1, 0))};
}
}  // namespace progsig
