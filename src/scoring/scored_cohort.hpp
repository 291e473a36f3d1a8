#pragma once
#include "core/cohort.hpp"
#include "results/summary.hpp"

namespace progsig {
/// A cohort with the scores that later stages evaluate and describe. Every vector has one entry per patient.
struct ScoredCohort {
    Cohort cohort;  // only the scored patients; the model's outcome is the first endpoint, if the cohort has it
    Basis basis = Basis::external;
    Vector score;            // higher is worse
    ClinicalVariable group;  // "group", with levels "low" and "high" by the cut-off fixed in training
    Assay features;          // the model's input features by descending importance; empty for a user-supplied score
};
}  // namespace progsig
