#pragma once
#include "run/study_cohorts.hpp"
#include "training/survival_model.hpp"

namespace progsig {
/// Which analyses a training run performs.
enum class AnalysisLevel {
    screen,  // for the last model, only the table `screen`
    model,   // the model and its `expected` C-index
    full,    // also permutation tests, stability analysis and the cohort matrix
};

struct PipelineResult {
    /// The last model. Its results hold those of the steps, and of earlier models under the prefix `modelN_`.
    TrainedModel last;
    std::vector<Signature> earlier_signatures;
    /// The error of a stage after the first model, or empty. If set, `last` holds only the results up to that stage.
    std::string failure;
    CacheKey cache_key;  // covers all stages; later computations derive their keys from it
};

/// Runs the study's steps and models on cohorts that have been loaded.
[[nodiscard]] PipelineResult train_study(const StudySpec& study, StudyCohorts cohorts, AnalysisLevel level,
                                         Cache* cache = nullptr);

/// Screens the candidates of the last model in the train cohorts, as in training: per standard deviation.
[[nodiscard]] Results screen_study(const StudySpec& study);
}  // namespace progsig
