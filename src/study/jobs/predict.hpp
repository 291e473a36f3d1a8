#pragma once
#include "cohort/load_assay.hpp"
#include "learn/signature.hpp"

// Scores new patients with a saved model: load_assay(), then prepare_for_scoring(), then predict().
namespace progsig {
struct PredictOptions {
    /// The name of a cohort stored in the model, or a matrix of at least 20 tumours from the same platform. If it is
    /// empty, genes are scaled within the scored matrix, and the scores are relative to its samples.
    InputSource reference;
    Vector horizons = {1, 3, 5};  // years
    double max_missing_weight = default_max_missing_weight;
    bool include_patient_sheets = false;  // also produce the tables from which the patient sheets are drawn
    AssayInput input;
    PreparationOptions preparation;
    InputSources clinical;   // tables of the patients, for a model that uses clinical variables
    Names clinical_columns;  // NAME=COLUMN; an unlisted variable is looked up by name
};
void declare_options(Options& options, PredictOptions& predict_options);

/// Returns the tumour samples of a cleaned samples x features matrix, preprocessed to the scale of a study's cohorts.
/// Notes go to `results`, under `label`. Throws InputError if no tumour or no feature remains.
[[nodiscard]] Assay prepare_for_scoring(Assay assay, const std::string& label, const PredictOptions& options,
                                        Results& results);

/// Produces the table `predictions`, with one row per sample: sample, score, group; then, if the scores are on an
/// absolute scale, the probabilities `survival_1y` and so on for each horizon, or `probability` for a binary outcome.
/// `label` names the assay in messages. Throws InputError if the missing features exceed `max_missing_weight`, the
/// reference is on another scale, or there is no reference and the assay has too few samples for scaling.
[[nodiscard]] Results predict(Signature signature, const Assay& assay, const std::string& label,
                              const PredictOptions& options);
}  // namespace progsig
