#include "learn/linear/coxboost.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "learn/linear/design.hpp"
#include "learn/linear/fold_lanes.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/maximum_likelihood.hpp"
#include "stats/summary.hpp"
#include "survival/cox_likelihood.hpp"

namespace progsig {
namespace {
constexpr double initial_boost_penalty = 500;
constexpr size_t boost_search_round_limit = 10;
constexpr size_t min_target_step_count = 50;
constexpr size_t max_target_step_count = 190;
constexpr size_t boost_search_step_limit = 200;
constexpr size_t boost_step_limit = 500;
// The information changes slowly and is added to the penalty, so the folds recompute it only at this step interval.
constexpr size_t fold_information_period = 16;

/// Standardised columns in the order of the risk sets, and the fit of the clinical ones alone.
struct BoostData {
    CentredDesign design;
    RiskSets risk_sets;
    Matrix x;
    Indices covariate_indices;  // the covariates that are not aliased
    Vector start;

    explicit BoostData(const TrainingSet& data) : design(make_centred_design(data)), risk_sets(data.y) {
        design.standardise_columns();
        x = design.x.select_rows(risk_sets.patients());
        CoxLikelihood likelihood(risk_sets);
        const Regression base =
            maximise_likelihood(likelihood, x.select_columns(make_index_range(design.covariate_count)));
        if (!base.has_converged()) throw FitError("the coefficient of a clinical covariate is infinite");
        covariate_indices =
            find_indices(design.covariate_count, [&](size_t j) { return !std::isnan(base.coefficients[j]); });
        start = base.get_zero_filled_coefficients();
    }
};

/// Boosts every lane at once.
class CoxBooster {
public:
    CoxBooster(const BoostData& data, Matrix included, double penalty, size_t information_period)
        : data_(data),
          likelihood_(data.risk_sets, std::move(included)),
          clinical_(data.x.select_columns(data.covariate_indices)),
          penalty_(penalty),
          period_(information_period),
          eta_(likelihood_.lane_count(), data.x.row_count()),
          scores_(likelihood_.lane_count(), data.x.column_count()),
          coefficients_(data.x.column_count()) {
        for (size_t lane = 0; lane < likelihood_.lane_count(); ++lane)
            for (const size_t j : data.covariate_indices) add_to_coefficient(lane, j, data.start[j]);
        likelihood_.evaluate(eta_.values());
        update_covariates();
    }

    void take_step() {
        const Matrix& x = data_.x;
        const size_t lane_count = likelihood_.lane_count();
        if (step_count_++ % period_ == 0) {
            throw_if_cancelled();
            information_ = likelihood_.compute_information_diagonals(x);
        }
        gemm(Transpose::no, Transpose::no, lane_count, x.column_count(), x.row_count(), 1.0,
             likelihood_.residuals().data(), lane_count, x.values().data(), x.row_count(), 0.0, scores_.values().data(),
             lane_count);
        for (size_t lane = 0; lane < lane_count; ++lane) {
            const auto compute_update = [&](size_t j) { return scores_(lane, j) / (information_(lane, j) + penalty_); };
            size_t best = data_.design.covariate_count;
            double best_gain = 0;
            for (size_t j = best; j < x.column_count(); ++j)
                if (const double gain = scores_(lane, j) * compute_update(j); gain > best_gain) {
                    best_gain = gain;
                    best = j;
                }
            add_to_coefficient(lane, best, compute_update(best));
        }
        likelihood_.evaluate(eta_.values());
        update_covariates();
    }

    /// Of lane 0.
    [[nodiscard]] const Vector& coefficients() const { return coefficients_; }
    /// Summed over the folds; a lane without held-out rows contributes 0.
    [[nodiscard]] double compute_held_out_deviance() { return compute_sum(likelihood_.compute_held_out_deviances()); }

private:
    void add_to_coefficient(size_t lane, size_t j, double change) {
        const Values column = data_.x.column(j);
        for (size_t i = 0; i < column.size(); ++i) eta_(lane, i) += change * column[i];
        if (lane == 0) coefficients_[j] += change;
    }

    /// One unpenalised Newton step. The folds reuse lane 0's information, which is larger and so gives a shorter step.
    void update_covariates() {
        if (data_.covariate_indices.empty()) return;
        const auto information = Cholesky::from_matrix(likelihood_.compute_information(clinical_, 0));
        if (!information) return;
        const size_t lane_count = likelihood_.lane_count();
        Matrix scores(clinical_.column_count(), lane_count);
        gemm(Transpose::yes, Transpose::yes, scores.row_count(), lane_count, clinical_.row_count(), 1.0,
             clinical_.values().data(), clinical_.row_count(), likelihood_.residuals().data(), lane_count, 0.0,
             scores.values().data(), scores.row_count());
        const Matrix changes = information->solve(std::move(scores));
        for (size_t lane = 0; lane < lane_count; ++lane)
            for (size_t k = 0; k < changes.row_count(); ++k)
                add_to_coefficient(lane, data_.covariate_indices[k], changes(k, lane));
        likelihood_.evaluate(eta_.values());
    }

    const BoostData& data_;
    CoxLikelihood likelihood_;
    Matrix clinical_;
    double penalty_;
    size_t period_;
    size_t step_count_ = 0;
    Matrix eta_;          // lanes x rows
    Matrix scores_;       // lanes x features
    Matrix information_;  // likewise
    Vector coefficients_;
};

/// The cross-validated deviance of one batch of lanes after 0, 1, ... steps.
class BoostCurve {
public:
    BoostCurve(const BoostData& data, const Folds& folds, size_t first, double penalty)
        : booster_(data, make_fold_lanes(folds, first, data.risk_sets.patients()).included, penalty,
                   fold_information_period),
          deviances_{booster_.compute_held_out_deviance()} {}

    void extend_to(size_t step_count) {
        while (deviances_.size() <= step_count) {
            booster_.take_step();
            deviances_.push_back(booster_.compute_held_out_deviance());
            if (deviances_.back() < deviances_[best_step_]) best_step_ = deviances_.size() - 1;
        }
    }
    /// Like extend_to, but stops early once the deviance is clearly past its minimum or has not improved for 100 steps.
    void search_to(size_t step_count) {
        while (deviances_.size() <= step_count) {
            const size_t steps_since_best = deviances_.size() - 1 - best_step_;
            if (steps_since_best >= 100 || (steps_since_best >= 20 && deviances_.back() > deviances_[best_step_] + 5))
                return;
            extend_to(deviances_.size());
        }
    }
    [[nodiscard]] size_t best_step() const { return best_step_; }
    [[nodiscard]] const Vector& deviances() const { return deviances_; }

private:
    CoxBooster booster_;
    Vector deviances_;
    size_t best_step_ = 0;
};

struct BoostTuning {
    double penalty = initial_boost_penalty;
    Vector deviances;
};

/// Doubles or halves the penalty, and bisects once the target range of step counts is bracketed.
BoostTuning search_boost_penalty(const BoostData& data, const Folds& folds) {
    double penalty = initial_boost_penalty;
    double lower_penalty = 0;
    double upper_penalty = infinity;
    for (size_t round = 1;; ++round) {
        BoostCurve curve(data, folds, 0, penalty);
        curve.search_to(boost_search_step_limit);
        const bool has_too_few_steps = curve.best_step() < min_target_step_count;
        if (round == boost_search_round_limit || (!has_too_few_steps && curve.best_step() < max_target_step_count)) {
            curve.search_to(boost_step_limit);
            return {penalty, curve.deviances()};
        }
        (has_too_few_steps ? lower_penalty : upper_penalty) = penalty;
        penalty = std::isinf(upper_penalty) ? 2 * penalty : (lower_penalty + upper_penalty) / 2;
    }
}

/// The coefficients after 0 to `step_count` steps on all patients, or only the last of them.
std::vector<Vector> compute_boost_path(const BoostData& data, double penalty, size_t step_count, bool keep_all) {
    CoxBooster booster(data, Matrix(1, data.risk_sets.row_count(), 1), penalty, 1);
    std::vector<Vector> path;
    for (size_t step = 0; step <= step_count; ++step) {
        if (step > 0) booster.take_step();
        if (keep_all || step == step_count)
            path.push_back(data.design.to_original_coefficients(booster.coefficients()));
    }
    return path;
}
}  // namespace

Vector fit_coxboost_coefficients(const TrainingSet& data, double penalty, size_t step_count) {
    return compute_boost_path(BoostData(data), penalty, step_count, false).back();
}

Fit fit_coxboost(const TrainingSet& data, const LearnOptions& options) {
    const BoostData prepared(data);
    const Folds folds = make_tuning_folds(data.y, options);
    BoostTuning tuning = search_boost_penalty(prepared, make_pilot_folds(folds));
    Vector& errors = tuning.deviances;
    if (count_lane_batches(folds) > 1) {
        const auto curves = parallel_map(count_lane_batches(folds), [&](size_t batch) {
            BoostCurve curve(prepared, folds, batch * FoldLanes::max_fold_count, tuning.penalty);
            curve.extend_to(errors.size() - 1);
            return curve.deviances();
        });
        std::ranges::fill(errors, 0);
        for (const Vector& curve : curves)
            for (size_t k = 0; k < errors.size(); ++k) errors[k] += curve[k];
    }
    const size_t step_count = std::ranges::min_element(errors) - errors.begin();
    if (step_count == 0) throw FitError("no boosting step improves the cross-validated likelihood");
    if (!options.keep_path) return linear_fit(compute_boost_path(prepared, tuning.penalty, step_count, false).back());

    CoefficientPath path = compute_boost_path(prepared, tuning.penalty, errors.size() - 1, true);
    Vector step_counts(path.size());
    Vector feature_counts(path.size());
    for (size_t k = 0; k < path.size(); ++k) {
        step_counts[k] = static_cast<double>(k);
        feature_counts[k] = static_cast<double>(count_selected_genes(path[k], data.covariate_count));
        errors[k] /= static_cast<double>(data.y.size());
    }
    Fit fit = linear_fit(path[step_count]);
    fit.tuning = make_tuning_curve("steps", step_counts, errors, {}, feature_counts, step_count);
    fit.path = std::move(path);
    return fit;
}
}  // namespace progsig
