#pragma once
#include "results/summary.hpp"
#include "stats/accuracy.hpp"
#include "training/model_fits.hpp"

// Out-of-sample evaluation of models.
namespace progsig {
/// The out-of-sample scores of each model in one cohort.
struct CohortScores {
    std::string name;
    Indices row_indices;
    Survival y;
    Matrix scores;                    // patients x models
    std::vector<Accuracy> c_indices;  // one per model
};

struct ValidationScores {
    std::vector<CohortScores> cohorts;  // only cohorts in which the C-index is defined
    bool refitted = false;              // each score comes from a refit that included the other evaluated patients
    bool external = false;              // the cohorts are validate cohorts, not folds of the train cohorts

    /// The published selection criterion: the unweighted mean over cohorts.
    [[nodiscard]] double compute_mean_c_index(size_t model_index, size_t excluded_cohort_index = invalid_index) const;
    /// Returns each cohort's fraction of all events.
    [[nodiscard]] Vector compute_cohort_weights() const;
    [[nodiscard]] double compute_weighted_c_index(size_t model_index) const;
    /// Returns the model with the highest mean C-index; the first one in a tie.
    [[nodiscard]] size_t find_best_model(const Indices& model_indices,
                                         size_t excluded_cohort_index = invalid_index) const;
    /// Whether the 95% interval of the paired difference in mean C-index contains zero.
    [[nodiscard]] bool is_difference_nonsignificant(size_t first, size_t second) const;
};

/// Returns Role::validate if the C-index is defined in a validate cohort, and Role::train otherwise.
[[nodiscard]] Role get_evaluation_role(const Dataset& data);
/// `model_fits` must have out-of-sample scores for the cohorts of `role`.
[[nodiscard]] ValidationScores compute_validation_scores(const Dataset& data, const ModelFits& model_fits, Role role);
/// Computes the C-indices of `cohort` and appends it, unless it has no comparable pair of patients.
void add_cohort_scores(ValidationScores& validation_scores, CohortScores cohort);

/// Refits have overlapping training sets, which up to doubles the variance of a cross-validated statistic: under the
/// null each pair of patients contributes twice, once in each role (Bengio and Grandvalet 2004; Bates et al. 2024).
inline constexpr double refit_variance_factor = 2;

struct CIndexEstimate : NormalEstimate {
    std::string description;
    SelectionCorrection correction = SelectionCorrection::none;
};
/// Returns the event-weighted C-index of one model, without correction for model selection.
[[nodiscard]] CIndexEstimate estimate_c_index(const ValidationScores& validation_scores, size_t model_index);
/// Returns the expected C-index of the best of `model_indices`, corrected for selection optimism.
[[nodiscard]] CIndexEstimate estimate_corrected_c_index(const ValidationScores& validation_scores,
                                                        const Indices& model_indices, std::uint64_t seed);
/// Returns the mean C-index of a model in the cohorts used to select it, uncorrected for optimism.
[[nodiscard]] CIndexEstimate estimate_selection_set_c_index(const ValidationScores& validation_scores,
                                                            size_t model_index);
}  // namespace progsig
