#pragma once
#include "learn/learner.hpp"

namespace progsig {
/// Support vector regression of time in years (Shivaswamy, Chu and Jansche 2007). With f = w'x + an intercept for
/// each stratum, it minimises |w|^2 / 2 + cost [sum over events of |t - f| + sum over the censored of max(0, t - f)].
/// f rises with survival, so the score is -w'x.
[[nodiscard]] Fit fit_regression_svm(const TrainingSet& data, const LearnOptions& options);

/// The ranking form (Poelsterl, Navab and Katouzian 2015). With the score s = w'x, it minimises
/// |w|^2 / 2 + cost / 2 * sum of max(0, 1 - (s_i - s_j))^2 over the pairs of a stratum in which j outlived event i.
[[nodiscard]] Fit fit_ranking_svm(const TrainingSet& data, const LearnOptions& options);
}  // namespace progsig
