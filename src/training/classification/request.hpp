#pragma once
#include "cohort/cohorts.hpp"
#include "training/survival_model.hpp"

namespace progsig {
/// A binary model of one cohort, without a study file.
struct ClassifyRequest {
    CohortSource cohort;                       // its clinical variables are used as features
    ModelConfig config{.name = "classifier"};  // its outcome accepts the syntax of a cohort's clinical variable
    InputSource genes_file;
};
void declare_options(Options& options, ClassifyRequest& request);

[[nodiscard]] TrainedModel classify_cohort(ClassifyRequest request, std::uint64_t seed);
}  // namespace progsig
