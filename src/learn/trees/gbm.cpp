#include "learn/trees/gbm.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "learn/folds.hpp"
#include "learn/trees/boosting_round.hpp"
#include "stats/summary.hpp"
#include "survival/timeline.hpp"

namespace progsig {
namespace {
// Lengths along the boosting path are in units of rate x trees, in which the path hardly depends on the rate.
constexpr double round_length = 0.016;  // the residuals are refreshed this often, or after each tree
constexpr size_t rounds_per_checkpoint = 4;
// A fold only locates the error's minimum, so it covers the same length with fewer trees, of up to this rate.
constexpr double max_fold_rate = 0.004;
constexpr size_t checkpoints_per_task = 2;
constexpr double early_stop_length = 0.75;    // boosting continues this far past the error's minimum...
constexpr double early_stop_fraction = 0.15;  // ...and at least this fraction of the length up to it

/// The Cox partial likelihood, with Breslow's ties, for rows in the order of a timeline.
class BoostingLikelihood {
public:
    explicit BoostingLikelihood(const Survival& y)
        : timeline(make_timeline(y)), event(select_elements(y.event, timeline.patients)) {
        // A time without an event adds no hazard, so it is merged into the previous one.
        for (const Timeline::TimePoint& time_point : timeline.time_points)
            if (time_points_.empty() || time_point.event_count() > 0 || time_points_.back().is_stratum_end())
                time_points_.push_back(time_point);
            else
                time_points_.back().end = time_point.end;
    }

    /// Each training row's expected number of events, exp(score) H(time); 0 for the others.
    void compute_expected_events(std::span<const float> scores, std::span<const std::uint8_t> training,
                                 std::vector<float>& expected) const {
        expected.resize(scores.size());
        for (size_t row = 0; row < scores.size(); ++row) expected[row] = training[row] * compute_risk(scores[row]);
        const Vector at_risk = compute_risk_sums(expected);
        double hazard = 0;
        for (size_t k = 0; k < time_points_.size(); ++k) {
            int event_count = 0;
            for (size_t row = time_points_[k].begin; row < time_points_[k].censored_begin; ++row)
                event_count += training[row];
            if (event_count > 0) hazard += event_count / at_risk[k];
            for (size_t row = time_points_[k].begin; row < time_points_[k].end; ++row)
                expected[row] = static_cast<float>(expected[row] * hazard);
            if (time_points_[k].is_stratum_end()) hazard = 0;
        }
    }

    /// Each event's term of the deviance, -2 log partial likelihood.
    [[nodiscard]] Vector compute_deviances(std::vector<float> scores) const {
        std::vector<float> risks = std::move(scores);
        for (float& value : risks) value = compute_risk(value);
        const Vector at_risk = compute_risk_sums(risks);
        Vector terms;
        for (size_t k = 0; k < time_points_.size(); ++k)
            for (size_t row = time_points_[k].begin; row < time_points_[k].censored_begin; ++row)
                terms.push_back(2 * std::log(at_risk[k] / risks[row]));
        return terms;
    }

    Timeline timeline;
    std::vector<std::uint8_t> event;  // one per row

private:
    static float compute_risk(float score) { return std::exp(std::clamp(score, -60.0F, 60.0F)); }

    [[nodiscard]] Vector compute_risk_sums(std::span<const float> risks) const {
        Vector sums(time_points_.size());
        double total = 0;
        for (size_t k = time_points_.size(); k-- > 0;) {
            if (time_points_[k].is_stratum_end()) total = 0;
            for (size_t row = time_points_[k].begin; row < time_points_[k].end; ++row) total += risks[row];
            sums[k] = total;
        }
        return sums;
    }

    std::vector<Timeline::TimePoint> time_points_;
};

/// The boosting run of one fold, or of all patients.
struct Booster {
    Random random;
    Indices held_out;
    std::vector<float> scores;
    size_t round_count = 0;
};

struct BoostingCheckpoint {
    size_t tree_count = 0;
    double error = 0;
    double standard_error = 0;
};

/// Boosts every fold and the full data in lockstep, so that all can stop early once the error is past its minimum.
class CrossValidatedBoosting {
public:
    CrossValidatedBoosting(const TrainingSet& data, const LearnOptions& options)
        : options_(options.gbm),
          likelihood_(data.y),
          features_(parallel_map(
              data.x.column_count(),
              [&](size_t j) { return bin_feature(select_elements(data.x.column(j), likelihood_.timeline.patients)); })),
          trees_per_round_(std::clamp<size_t>(std::lround(round_length / options_.learning_rate), 1,
                                              BoostingRound::max_tree_count)) {
        Folds folds = make_folds(data.y, options.fold_count, Random(options.seed, "gbm folds"));
        folds.fold_indices = select_elements(folds.fold_indices, likelihood_.timeline.patients);
        for (size_t fold = folds.fold_count + 1; fold-- > 0;)  // the first has no held-out rows, and is slowest
            boosters_.push_back({Random(options.seed, "gbm", fold), folds.get_held_out_indices(fold),
                                 std::vector<float>(data.y.size())});
    }

    /// The error is the deviance per event of the pooled out-of-fold scores, which is defined even for leave-one-out.
    void run_boosting() {
        for (size_t tree_count = 0; tree_count < options_.max_tree_count && !should_stop_early();) {
            Indices checkpoint_sizes = {tree_count};
            while (checkpoint_sizes.size() <= checkpoints_per_task && tree_count < options_.max_tree_count)
                checkpoint_sizes.push_back(tree_count = std::min(tree_count + rounds_per_checkpoint * trees_per_round_,
                                                                 options_.max_tree_count));
            std::vector out_of_fold(checkpoint_sizes.size(), std::vector<float>(likelihood_.event.size()));
            parallel_for(boosters_.size(), [&](size_t fold) {
                Booster& booster = boosters_[fold];
                for (size_t k = 1; k < checkpoint_sizes.size(); ++k) {
                    advance_booster(booster, checkpoint_sizes[k - 1], checkpoint_sizes[k]);
                    for (const size_t row : booster.held_out) out_of_fold[k][row] = booster.scores[row];
                }
            });
            for (size_t k = 1; k < checkpoint_sizes.size(); ++k) {
                const Vector terms = likelihood_.compute_deviances(out_of_fold[k]);
                checkpoints.push_back(
                    {checkpoint_sizes[k], compute_mean(terms), std::sqrt(compute_variance(terms) / terms.size())});
            }
        }
    }

    [[nodiscard]] const BoostingCheckpoint& find_best_checkpoint() const {
        return *std::ranges::min_element(checkpoints, {}, &BoostingCheckpoint::error);
    }

    std::vector<BoostingCheckpoint> checkpoints;
    BoostedTrees full_model;  // on all patients

private:
    [[nodiscard]] bool should_stop_early() const {
        if (checkpoints.empty()) return false;
        const auto best_tree_count = static_cast<double>(find_best_checkpoint().tree_count);
        return checkpoints.back().tree_count - best_tree_count >=
               std::max(early_stop_length / options_.learning_rate, early_stop_fraction * best_tree_count);
    }

    void advance_booster(Booster& booster, size_t from, size_t to) {
        std::vector<std::uint8_t> training(booster.scores.size(), 1);
        for (const size_t row : booster.held_out) training[row] = 0;
        const bool is_fold = !booster.held_out.empty();
        const size_t rate_multiplier =
            is_fold ? std::clamp<size_t>(max_fold_rate / options_.learning_rate, 1, rounds_per_checkpoint) : 1;
        std::vector<float> expected;
        for (size_t tree_count = from; tree_count < to; tree_count += rate_multiplier * trees_per_round_) {
            const size_t equivalent_tree_count = std::min(rate_multiplier * trees_per_round_, to - tree_count);
            const size_t round_tree_count = std::min(trees_per_round_, equivalent_tree_count);
            GbmOptions scaled_options = options_;
            scaled_options.learning_rate *=
                static_cast<double>(equivalent_tree_count) / static_cast<double>(round_tree_count);
            likelihood_.compute_expected_events(booster.scores, training, expected);
            const BoostingRound round{.features = features_,
                                      .options = scaled_options,
                                      .tree_count = round_tree_count,
                                      .grid_index = booster.round_count++ * 3 % BinnedFeature::grid_count,
                                      .training = training,
                                      .event = likelihood_.event,
                                      .expected = expected};
            grow_boosting_round(round, booster.random, booster.scores, is_fold ? nullptr : &full_model);
        }
    }

    const GbmOptions& options_;
    BoostingLikelihood likelihood_;
    std::vector<BinnedFeature> features_;
    size_t trees_per_round_;
    std::vector<Booster> boosters_;
};

size_t count_prefix_nodes(const TreeScorer& scorer, size_t tree_count) {
    return tree_count < scorer.roots.size() ? scorer.roots[tree_count] : scorer.nodes.size();
}

TuningCurve make_boosting_tuning_curve(const CrossValidatedBoosting& boosting, size_t feature_count) {
    TuningCurve curve{"trees"};
    const TreeScorer& scorer = boosting.full_model.scorer;
    const size_t best_tree_count = boosting.find_best_checkpoint().tree_count;
    std::vector<bool> is_used(feature_count);
    size_t node = 0;
    for (const BoostingCheckpoint& checkpoint : boosting.checkpoints) {
        for (; node < count_prefix_nodes(scorer, checkpoint.tree_count); ++node)
            if (scorer.nodes[node].feature >= 0) is_used[scorer.nodes[node].feature] = true;
        if (checkpoint.tree_count == best_tree_count) curve.selected_index = curve.values.size();
        curve.add_point(checkpoint.tree_count, checkpoint.error, checkpoint.standard_error,
                        std::ranges::count(is_used, true));
    }
    return curve;
}
}  // namespace

Fit fit_gbm(const TrainingSet& data, const LearnOptions& options) {
    if (data.y.event_count() < 2) throw FitError("boosting needs at least two events");
    CrossValidatedBoosting boosting(data, options);
    boosting.run_boosting();

    Fit fit;
    if (options.keep_path) fit.tuning = make_boosting_tuning_curve(boosting, data.x.column_count());
    TreeScorer& scorer = boosting.full_model.scorer;
    scorer.nodes.resize(count_prefix_nodes(scorer, boosting.find_best_checkpoint().tree_count));
    scorer.roots.resize(boosting.find_best_checkpoint().tree_count);
    fit.importance.resize(data.x.column_count());
    for (size_t node = 0; node < scorer.nodes.size(); ++node)
        if (scorer.nodes[node].feature >= 0)
            fit.importance[scorer.nodes[node].feature] += boosting.full_model.gains[node];
    const double total = compute_sum(fit.importance);
    if (total <= 0)
        throw FitError("no feature splits a tree's patients into two groups of {} (gbm_leaf_size)",
                       options.gbm.leaf_size);
    for (double& importance : fit.importance) importance /= total;
    fit.selected_indices = find_indices(data.x.column_count(), [&](size_t j) { return fit.importance[j] > 0; });
    fit.scorer = std::move(scorer);
    return fit;
}
}  // namespace progsig
