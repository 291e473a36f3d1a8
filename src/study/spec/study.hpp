#pragma once
#include <map>
#include <optional>

#include "cohort/cohorts.hpp"
#include "study/describe/describe.hpp"
#include "study/discover/step.hpp"
#include "training/model_config.hpp"
#include "training/permutation_tests.hpp"
#include "validation/validate.hpp"

namespace progsig {
struct StudyStep : Step {
    std::string name;
    std::string method;
};

/// A parsed and validated study file; no data file has been loaded yet.
struct StudySpec {
    std::string title;
    std::string recipe;
    size_t seed = 1;
    bool simulated = false;
    bool keep_repeated_patients = false;
    std::vector<CohortConfig> cohorts;
    std::vector<StudyStep> steps;
    std::vector<ModelConfig> models;  // at least one; the validation summary refers to the last
    ValidateOptions validation;
    PermutationTestOptions permutation_tests;
    DescribeOptions description;
    std::string high_colour;  // "#RRGGBB", or empty for the default
    std::string low_colour;

    std::string resolved_toml;  // every setting as TOML
    /// The checksum of each component's settings and, after hash_study_inputs(), of its inputs. A step or model is
    /// keyed by its name, any other component by its table header, such as "[cohort]".
    std::map<std::string, std::string> cache_keys;
    InputSources inputs;
    Names input_components;  // one per input: its key in `cache_keys`
    Names checksums;         // one per input, after hash_study_inputs()
};

/// Reads all keys of `settings`; `seed` overrides its seed. Throws InputError for an invalid or unknown key.
[[nodiscard]] StudySpec read_study_spec(Settings settings, std::optional<size_t> seed = {});
/// Parses a study file. Relative paths are resolved against its directory.
[[nodiscard]] Settings read_study_settings(const InputSource& input);

/// Adds the contents of the inputs to the cache keys. Only a job with a cache requires it.
void hash_study_inputs(StudySpec& study);
}  // namespace progsig
