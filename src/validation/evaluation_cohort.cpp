#include "validation/evaluation_cohort.hpp"

#include "stats/summary.hpp"

namespace progsig {
EvaluationCohort::EvaluationCohort(const ScoredCohort& scored)
    : source(&scored),
      basis(scored.basis),
      patient_indices(make_index_range(scored.score.size())),
      score(scored.score),
      group(scored.group.values),
      variables(scored.cohort.clinical_variables) {
    group.resize(size(), missing);
    *this = select_observed(score);
}

Vector EvaluationCohort::get_feature_values(size_t column) const {
    return progsig::select_elements(source->features.values.column(column), patient_indices);
}

EvaluationCohort EvaluationCohort::select_patients(const Indices& selected_indices) const {
    EvaluationCohort subset = *this;
    subset.patient_indices = progsig::select_elements(patient_indices, selected_indices);
    subset.score = progsig::select_elements(score, selected_indices);
    subset.group = progsig::select_elements(group, selected_indices);
    for (ClinicalVariable& variable : subset.variables)
        variable.values = progsig::select_elements(variable.values, selected_indices);
    if (survival.size() > 0) subset.survival = survival.select_rows(selected_indices);
    return subset;
}

EvaluationCohort EvaluationCohort::select_observed(Values values) const {
    return select_patients(find_observed_indices(values));
}

EvaluationCohort EvaluationCohort::select_endpoint(const Endpoint& endpoint) const {
    EvaluationCohort with_endpoint = *this;
    with_endpoint.survival = endpoint.survival.select_rows(patient_indices);
    return with_endpoint.select_observed(with_endpoint.survival.time);
}

EvaluationCohort EvaluationCohort::to_single_gene_basis() const {
    EvaluationCohort copy = *this;
    if (basis == Basis::held_out) copy.basis = Basis::training;
    return copy;
}

void EvaluationCohort::require_events_and_variation() const {
    if (survival.event_count() == 0) throw FitError("no events");
    require_variation(score);
}

Vector EvaluationCohort::compute_standardised_score() const {
    Vector z = score;
    standardise_values(z);
    return z;
}

Indices find_observed_indices(Values values) {
    return find_indices(values.size(), [&](size_t i) { return !std::isnan(values[i]); });
}
}  // namespace progsig
