#pragma once
#include <optional>

#include "core/cohort.hpp"

namespace progsig {
/// What a binary model predicts: a clinical variable's second level or high values, or an event by a horizon.
struct BinaryOutcome {
    std::string name;  // of the clinical variable or endpoint; empty for the main endpoint
    double horizon = missing;
    double cases_from = missing;  // threshold of a numeric variable
    Names levels;                 // of a categorical variable, in the first train cohort

    [[nodiscard]] bool is_clinical_variable() const { return std::isnan(horizon); }
    /// "tmb = high" or "os event by year 3".
    [[nodiscard]] std::string format_description() const;
};
/// Resolves the name and levels of `requested` in the train cohorts; std::nullopt if it is a survival outcome.
/// Throws InputError if they have no such endpoint or variable, or the variable does not define two classes.
[[nodiscard]] std::optional<BinaryOutcome> find_binary_outcome(std::span<const Cohort> cohorts,
                                                               BinaryOutcome requested);

/// Each patient's weight as a case and as a control. Both are 0 for a patient censored before the horizon; the others
/// have inverse probability of censoring weights.
struct BinaryLabels {
    Vector case_weights;
    Vector control_weights;

    /// Returns 1 for a case, 0 for a control, and NaN otherwise.
    [[nodiscard]] double get_status(size_t i) const {
        return case_weights[i] > 0 ? 1 : control_weights[i] > 0 ? 0 : missing;
    }
    [[nodiscard]] size_t count_status(double status_value) const;
    [[nodiscard]] BinaryLabels select_patients(const Indices& patient_indices) const;
    /// Encodes cases as events and controls as censored, both at time 1, so that survival datasets and folds apply.
    [[nodiscard]] Survival to_survival() const;
};
/// Returns one label per patient. Throws InputError if the cohort's variable has levels other than the outcome's.
[[nodiscard]] BinaryLabels label_patients(const Cohort& cohort, const BinaryOutcome& outcome);
}  // namespace progsig
