#pragma once
#include <expected>
#include <functional>

#include "cache/cache.hpp"
#include "config/settings.hpp"
#include "core/cohort.hpp"
#include "core/results.hpp"

namespace progsig {
/// The output of a discovery step.
struct StepOutput {
    /// Candidates, best first. Empty for a step that only groups patients; a step whose thresholds exclude every
    /// feature throws an InputError that names the threshold.
    Names features;
    /// Variables that later steps and stages reference by name, such as cluster labels: one value per patient of
    /// `cohort`.
    struct DerivedVariable {
        std::string cohort;
        ClinicalVariable variable;
    };
    std::vector<DerivedVariable> clinical_variables;
    /// Per-sample values for later steps to use as an assay, such as cell-type scores.
    struct DerivedAssay {
        std::string cohort;
        CohortAssay assay;
    };
    std::vector<DerivedAssay> assays;
    Results results;
};

/// The features that a method selects, best first. If there are none, the error names the threshold responsible and
/// the best value observed.
using SelectedFeatures = std::expected<Names, std::string>;

/// The result of a method that selects features and derives no variable or assay.
struct FeatureSelection {
    SelectedFeatures features;
    Results results;
};

struct StepInput {
    std::string name;  // the step's name in the study; also names its variables and assays, and labels its table rows
    /// The train and validate cohorts, never a test cohort, with the variables and assays of earlier steps. The risk
    /// groups of an earlier model are a variable with the model's name (levels "low", "high").
    std::span<const Cohort> cohorts;
    /// Returns the features selected by an earlier step. Throws InputError if there is no such step.
    std::function<const Names&(std::string_view step_name)> get_step_features;
    std::uint64_t seed = 1;
    CacheKey cache_key;     // for an expensive loop that can be distributed over shards
    bool is_refit = false;  // the step is repeated for validation, and its tables are not used

    /// Returns the cohort `cohort_name`, or the first train cohort if it is empty. Throws InputError if not found.
    [[nodiscard]] const Cohort& get_cohort(std::string_view cohort_name) const;
};

/// A [[discover]] step whose settings have been read.
struct Step {
    std::function<StepOutput(const StepInput&)> run;
    /// The names of the earlier steps, models, variables and assays that it reads. Nested validation repeats a step in
    /// each fold if it reads survival, anything derived from survival, or a model's outcome.
    Names dependencies;
    bool reads_survival = false;
    /// The required resources, so that a study with a missing resource fails before any computation.
    InputSources resources;
};

/// Returns the step selected by `method = "..."` and declares its keys. Empty names are removed from its dependencies,
/// and an InputError that it throws is prefixed with the step's name.
[[nodiscard]] Step read_step(Settings& settings);
}  // namespace progsig
