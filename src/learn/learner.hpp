#pragma once
#include <functional>

#include "core/outcome.hpp"
#include "learn/learn_options.hpp"
#include "learn/scorer.hpp"
#include "learn/tuning.hpp"

namespace progsig {
struct TrainingSet {
    Matrix x;                    // patients x features, finite; z-scores or 0/1 pairs. A column may be constant
    Survival y;                  // times are positive; one stratum per cohort when several are pooled
    size_t covariate_count = 0;  // the first columns are clinical: the Cox-type learners neither penalise nor drop them
};

struct Fit {
    Scorer scorer;
    Vector importance;         // one per feature, at least 0; for a linear score, |coefficient|
    Indices selected_indices;  // ascending: the features that this learner selects when used as a selector
    TuningCurve tuning;        // with LearnOptions::keep_path, if the learner is tuned
    CoefficientPath path;      // likewise, if it has one
};

/// Tunes and fits. Throws FitError with the reason if no model can be fitted, such as after an empty selection.
struct Learner {
    std::string name;
    std::function<Fit(const TrainingSet&, const LearnOptions&)> fit;
    bool accepts_covariates = false;  // a Cox-type learner with a linear score; the others receive only the genes
};

/// The Fit of a linear score: its importances, and its non-zero coefficients as the selection.
[[nodiscard]] Fit linear_fit(Vector coefficients, double intercept = 0);

/// Every learner, by the name that a study uses.
[[nodiscard]] const std::vector<Learner>& get_learners();
}  // namespace progsig
