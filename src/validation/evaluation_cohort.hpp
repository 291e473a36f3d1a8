#pragma once
#include "core/errors.hpp"
#include "scoring/scored_cohort.hpp"
#include "stats/summary.hpp"

namespace progsig {
/// A subset of the patients of a scored cohort, which must outlive it. It copies no assay, so subsets are cheap.
struct EvaluationCohort {
    /// All patients with a score, and no follow-up yet.
    explicit EvaluationCohort(const ScoredCohort& scored);

    const ScoredCohort* source;
    Basis basis;              // that of `source`, unless the evaluated quantity was fitted to these patients
    Indices patient_indices;  // into `source`
    Vector score;
    Vector group;  // 0 = low, 1 = high, or `missing`
    std::vector<ClinicalVariable> variables;
    Survival survival;  // empty until select_endpoint()

    [[nodiscard]] const std::string& get_name() const { return source->cohort.name; }
    [[nodiscard]] size_t size() const { return patient_indices.size(); }
    [[nodiscard]] const Names& get_feature_names() const { return source->features.features; }
    [[nodiscard]] Vector get_feature_values(size_t column) const;

    [[nodiscard]] EvaluationCohort select_patients(const Indices& selected_indices) const;
    /// Returns the patients whose entry in `values` (one per patient) is not missing.
    [[nodiscard]] EvaluationCohort select_observed(Values values) const;
    /// Returns the patients with follow-up for `endpoint` of the source cohort, which becomes their `survival`.
    [[nodiscard]] EvaluationCohort select_endpoint(const Endpoint& endpoint) const;

    /// Returns a copy for evaluating individual genes, with the basis `held_out` changed to `training`: a refit
    /// excludes a patient from the score, but the saved model's genes were selected with that patient.
    [[nodiscard]] EvaluationCohort to_single_gene_basis() const;

    /// Throws FitError if there is no event or the score is constant.
    void require_events_and_variation() const;
    /// The score in standard deviations from its mean.
    [[nodiscard]] Vector compute_standardised_score() const;
};

/// Returns the indices of the values that are not missing.
[[nodiscard]] Indices find_observed_indices(Values values);
}  // namespace progsig
