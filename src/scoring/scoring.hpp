#pragma once
#include "core/results.hpp"
#include "learn/signature.hpp"
#include "scoring/scored_cohort.hpp"
#include "stats/summary.hpp"

// Applies a saved model to expression data, without outcomes.
namespace progsig {
/// With fewer samples, an assay's own means and standard deviations are too imprecise for scaling.
inline constexpr size_t min_self_scaling_sample_count = 20;

/// The values of a signature's features in an assay, as input for its scorer.
struct FeatureValues {
    Matrix x;                 // samples x features; a missing feature is imputed with its training mean
    Indices missing_indices;  // features that are not measured, or are constant and must be scaled

    /// Returns the fraction of the model's total importance that belongs to the missing features.
    [[nodiscard]] double compute_missing_weight(const Signature& signature) const;
};
/// Matches genes by name, or else by alias or id. If `reference` is null, they are standardised within `assay`.
[[nodiscard]] FeatureValues extract_feature_values(const Signature& signature, const Assay& assay,
                                                   const Reference* reference = nullptr);
/// Also extracts the clinical variables of `cohort` that a classifier uses. Lists imputed values in `results`.
[[nodiscard]] FeatureValues extract_cohort_feature_values(const Signature& signature, const Assay& assay,
                                                          const Cohort& cohort, Results& results);
/// Returns the mean and standard deviation of each feature in `assay`; both are 0 for a missing feature.
[[nodiscard]] Reference compute_scaling_reference(const std::vector<Feature>& features, const Assay& assay,
                                                  std::string name);

/// Whether a patient's score depends on the scaling of genes, and so on other patients.
[[nodiscard]] bool needs_scaling(const Signature& signature);

/// Lists the missing features in `results` under `label`, and warns about pairs whose prevalence has shifted.
/// Throws InputError if the missing weight exceeds `max_missing_weight`.
void check_feature_coverage(const Signature& signature, const FeatureValues& values, const std::string& label,
                            double max_missing_weight, Results& results);

/// Scores the patients that have the model's assay, with within-cohort scaling. The model's outcome is moved first.
[[nodiscard]] ScoredCohort score_cohort(const Signature& signature, const Cohort& cohort, Results& results,
                                        double max_missing_weight = default_max_missing_weight);
}  // namespace progsig
