#pragma once
#include "core/cohort.hpp"
#include "core/results.hpp"
#include "learn/learner.hpp"
#include "learn/signature.hpp"
#include "training/classification/labels.hpp"

namespace progsig {
class Options;

/// The input assay and the outcome of a model.
struct DatasetOptions {
    std::string assay = "expression";
    std::string outcome;          // an endpoint, or a clinical variable to classify; empty for the main endpoint
    double horizon = missing;     // classify whether the endpoint's event occurs by this year
    double cases_from = missing;  // threshold that dichotomises a numeric clinical variable
    bool pairs = false;           // the features are pairs of the candidates
    double pair_balance = 0.2;    // both 0 and 1 must occur in more than this fraction of training patients
    Names covariates;             // names of clinical variables
};
void declare_options(Options& options, DatasetOptions& dataset_options);

/// The patients with both the assay and the outcome, stacked by cohort, and the candidates measured in all cohorts.
struct Dataset {
    struct Partition {
        std::string name;
        Role role = Role::train;
        size_t cohort_index = 0;  // into the input cohorts
        Indices patient_indices;  // into that cohort's patients
        Indices sample_indices;   // into that cohort's assay
        Indices row_indices;      // into this dataset
    };
    std::vector<Partition> partitions;
    std::vector<Feature> features;  // sorted by name, so that results do not depend on input order
    Matrix x;                       // genes as z-scores within each cohort, pairs as 0 or 1
    Matrix covariates;
    Survival y;                           // the stratum is the partition index
    std::optional<BinaryOutcome> binary;  // set for classification; the events of `y` are then the cases

    [[nodiscard]] Indices get_row_indices(Role role) const;
    /// Returns the outcome of `row_indices`, with strata renumbered from 0.
    [[nodiscard]] Survival select_outcome(const Indices& row_indices) const;
    [[nodiscard]] Matrix select_values(const Indices& row_indices, const Indices& column_indices) const;
    [[nodiscard]] TrainingSet make_training_set(const Indices& row_indices, const Indices& column_indices) const;
};

/// Returns a dataset with partitions and outcome but no features. Cohorts without the assay or the outcome are skipped.
/// Throws InputError if no train cohort has both.
[[nodiscard]] Dataset make_outcome_dataset(std::span<const Cohort> cohorts, const DatasetOptions& dataset_options);

/// Adds the features to `data`. A candidate is a gene or a pair ("A>B"); null `candidates` means all genes. Candidates
/// that are missing from a cohort are excluded and listed in `results`. Throws InputError if none remains.
[[nodiscard]] Dataset add_features(Dataset data, std::span<const Cohort> cohorts, const DatasetOptions& dataset_options,
                                   const Names* candidates, Results* results = nullptr);
}  // namespace progsig
