#pragma once
#include "cohort/cohorts.hpp"
#include "cohort/lookup.hpp"
#include "study/discover/step.hpp"

// Shared by the methods that are available both as a step and as a command.
namespace progsig {
/// A method's result in one cohort.
struct StepResult {
    StepOutput output;  // without its features
    SelectedFeatures features;
};

/// Declares the key `cohort` and returns a step that calls `run_method` on that cohort. Its tables get a first column
/// `step`; an error in `features` becomes an InputError.
[[nodiscard]] Step make_cohort_step(Settings& settings, Names dependencies, InputSources resources,
                                    std::function<StepResult(const Cohort&, const StepInput&)> run_method);
/// For a command: loads a single-matrix cohort, named after its file, with the clinical variable `variable_name`.
[[nodiscard]] Cohort load_grouped_cohort(CohortSource source, const std::string& variable_name, Results& results);
/// For a command: appends `step_result` to `results`; an error in its features becomes a warning in `section`.
[[nodiscard]] Results merge_step_result(Results results, StepResult step_result, const std::string& section);

/// Selects the features of an assay that a method analyses.
struct FeatureFilter {
    std::string assay = "expression";
    BiotypeFilter biotype_filter;
    Names within_steps;  // names of earlier steps

    /// Declares `assay`, `within` and the biotype keys. A command declares only the last, through `biotype_filter`.
    void declare_options(Settings& settings);
    /// Returns the tumour values on the log2 scale. `input` is null in a command.
    [[nodiscard]] Assay select_features(const Cohort& cohort, const StepInput* input) const;
    /// Warns if lncRNAs are selected by the built-in gene table and more than 5% of the features are not in it.
    void warn_of_unknown_biotypes(const Cohort& cohort, Results& results) const;
    /// Returns the union of `assay`, `within_steps` and `extra_dependencies`.
    [[nodiscard]] Names get_dependencies(const Names& extra_dependencies = {}) const;
};

/// Adds the citation of named gene sets or a resource, if there is one.
void cite_resource(Results::Method& method, const InputSource& source);
}  // namespace progsig
