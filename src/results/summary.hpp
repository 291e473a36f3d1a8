#pragma once
#include <optional>

#include "core/types.hpp"

// The typed conclusions of a study. Decisions read these, never the text of a table.
namespace progsig {
/// How a cohort was used in model development, which determines the bias of its performance estimates.
enum class Basis {
    training,   // the model was fitted to these patients, or their use is unknown
    held_out,   // out-of-fold: each score comes from a refit of the whole pipeline without that patient
    selection,  // used for model selection but not for fitting
    external    // used for neither fitting nor selection
};
[[nodiscard]] constexpr std::string_view get_basis_name(Basis basis) {
    if (basis == Basis::training) return "training";
    if (basis == Basis::held_out) return "held-out";
    return basis == Basis::selection ? "selection" : "untouched";
}

/// How an out-of-sample estimate accounts for the selection of the model.
enum class SelectionCorrection {
    none,            // one model, or patients that took no part in the selection
    nested_cohorts,  // each cohort evaluates the model that the other cohorts select
    bootstrap        // bootstrap bias correction (Tsamardinos et al. 2018)
};

/// A C-index with its 95% confidence interval, within [0, 1].
struct PerformanceEstimate {
    double value = missing;
    double lower = missing;
    double upper = missing;
    Basis basis = Basis::held_out;
    SelectionCorrection correction = SelectionCorrection::none;
    std::string description;  // the patients and the method, for display
};

/// The out-of-sample AUC of a classifier in one cohort.
struct CohortAuc {
    std::string cohort;
    Basis basis = Basis::held_out;
    double value = missing;
};

enum class NullModel {
    permuted_outcomes,  // outcomes permuted within each cohort, with the scores held fixed
    permuted_grid,      // the same, for the best C-index of the grid
    permuted_refits,    // the whole training pipeline, repeated on permuted outcomes
    random_genes        // signatures of random genes
};
/// Returns the value of the column "null" in the tables null_tests and null_distribution.
[[nodiscard]] std::string_view get_null_model_name(NullModel null_model);

/// A one-sided test of a C-index: p = (1 + null values at least as large) / (1 + draw_count).
struct PermutationTest {
    NullModel null_model = NullModel::permuted_outcomes;
    double observed = missing;
    double null_mean = missing;
    double p = missing;
    size_t draw_count = 0;
    std::string description;  // for display
};

/// The prognostic value of the score beside one clinical variable, pooled over the out-of-sample cohorts.
struct AddedValue {
    double hazard_ratio = missing;  // per standard deviation of the score, adjusted for the variable
    double lower = missing;         // of its 95% confidence interval
    double upper = missing;
    double variable_c_index = missing;
    double combined_c_index = missing;
    Basis basis = Basis::held_out;  // the most biased of the pooled cohorts
};

struct StudySummary {
    PerformanceEstimate expected_c_index;    // in a new cohort; NaN for a binary outcome
    std::vector<CohortAuc> classifier_aucs;  // of the saved classifier; empty for a survival outcome
    std::vector<PermutationTest> permutation_tests;
    std::optional<AddedValue> added_value_over_stage;
    size_t excluded_sample_count = 0;  // measured samples that no cohort uses
    size_t failed_fit_count = 0;       // refits, in cross-validation and permutation tests, that gave no model

    /// Null if that test was not run.
    [[nodiscard]] const PermutationTest* find_permutation_test(NullModel null_model) const;
};

/// Formats as "0.881 in TCGA (held-out), ...".
[[nodiscard]] std::string format_cohort_aucs(std::span<const CohortAuc> aucs);
}  // namespace progsig
