#pragma once
#include "cohort/cohorts.hpp"
#include "scoring/scoring.hpp"
#include "validation/validate.hpp"

namespace progsig {
/// One cohort, and either a saved model or a user-supplied risk score to evaluate in it.
struct EvaluateRequest {
    enum class BasisOption { detect, training, held_out, selection, untouched };

    InputSource model;
    std::string score;  // a column of `scores` or of a clinical table, or else a gene
    InputSource scores;
    bool lower_is_worse = false;
    double cut_off = missing;
    BasisOption basis = BasisOption::detect;
    double max_missing_weight = default_max_missing_weight;
    CohortSource cohort;
    bool needs_outcome = true;
    Names endpoints;  // TIME:EVENT
    InputSources mutations;
    ValidateOptions validation;
};
void declare_options(Options& options, EvaluateRequest& request);
/// Declares only the options that specify the cohort and its score.
void declare_scored_cohort_options(Options& options, EvaluateRequest& request);

/// Returns the cohort with its scores and risk groups. `signature` is null for a user-supplied risk score.
[[nodiscard]] ScoredCohort load_scored_cohort(EvaluateRequest& request, const Signature* signature, Results& results);

/// Returns the risk group comparison and validation tables, `scores`, and `evaluation`, which summarises the main
/// estimates.
[[nodiscard]] Results evaluate_cohort(EvaluateRequest request, std::uint64_t seed);
}  // namespace progsig
