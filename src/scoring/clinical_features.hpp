#pragma once
#include <optional>

#include "core/cohort.hpp"
#include "core/input_source.hpp"
#include "core/results.hpp"

// Clinical variables as model features: "trait:age" for a numeric variable, "trait:stage=III" for a level. Levels are
// identified by name, not by index, since a small file may not contain all of them.
namespace progsig {
/// Returns the feature names of `variable_names`: one for a numeric variable, and one per level after the first.
/// Throws InputError if a train cohort does not have one of the variables.
[[nodiscard]] Names make_clinical_feature_names(std::span<const Cohort> cohorts, const Names& variable_names);

[[nodiscard]] bool is_clinical_feature(std::string_view feature);
/// Returns the distinct clinical variables that `features` refer to.
[[nodiscard]] Names get_feature_variable_names(const Names& features);

/// Appends to `assay`, whose samples are patients of `cohort`, a column for each of `features` that is a clinical
/// variable of the cohort. Missing values are imputed with the mean and listed in `results`.
[[nodiscard]] Assay append_clinical_features(Assay assay, const Cohort& cohort, const Names& features,
                                             Results& results);

/// As append_clinical_features(), reading the variables from `tables`. `columns` has the syntax of a cohort's
/// "traits" key; an unlisted variable is looked up by name. Returns std::nullopt if no feature is clinical.
/// Throws InputError if one is and `tables` is empty.
[[nodiscard]] std::optional<Assay> read_clinical_features(const Assay& assay, const InputSources& tables,
                                                          const Names& columns, const Names& features,
                                                          const std::string& label, Results& results);
}  // namespace progsig
