#include "study/spec/study.hpp"

#include <algorithm>

#include "config/presets.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "io/checksum.hpp"
#include "io/file_reader.hpp"

namespace progsig {
namespace {
void apply_recipe(Settings& settings, std::string& recipe) {
    settings.add_string("recipe", recipe, "A preset study");
    if (recipe.empty()) return;
    recipe = to_lower_case(recipe);
    try {
        settings.inherit_defaults(Settings::parse_toml(get_preset_text("recipe", recipe), "recipe " + recipe));
    } catch (const InputError& error) {
        settings.throw_key_error("recipe", error.what());
    }
}

void register_unique_name(Names& used_names, const std::string& name, const Settings& settings) {
    if (NameIndex(used_names).contains(name))
        settings.throw_key_error("name", format_text("the name '{}' is used twice.", name));
    used_names.push_back(name);
}

/// Hashes the table that was just read into the cache key of `component`, and assigns it the newly declared inputs.
void update_cache_key(StudySpec& study, const std::string& component, const Settings& table) {
    study.input_components.resize(table.inputs().size(), component);
    study.cache_keys[component] = compute_sha256(study.cache_keys[component] + table.format_resolved_toml());
}

void read_colour(Settings& report, const char* key, std::string& colour) {
    report.add_string(key, colour, "A colour of the figures");
    const bool is_valid = colour.size() == 7 && colour[0] == '#' &&
                          colour.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string::npos;
    if (report.has_key(key) && !is_valid) report.throw_key_error(key, "expected a colour such as \"#d55e00\".");
}

void read_cohort_configs(Settings& settings, StudySpec& study) {
    settings.require_key("cohort");
    Names used_names;
    for (Settings& table : settings.declare_tables("cohort")) {
        const CohortConfig& config = study.cohorts.emplace_back(table, study.seed);
        register_unique_name(used_names, config.name(), table);
        update_cache_key(study, "[cohort]", table);
    }
    if (std::ranges::none_of(study.cohorts,
                             [](const CohortConfig& config) { return config.source().role == Role::train; }))
        settings.throw_key_error("cohort", "no cohort has role = \"train\".");
}

void read_steps_and_models(Settings& settings, StudySpec& study) {
    Names used_names;
    for (Settings& table : settings.declare_tables("discover")) {
        StudyStep step{read_step(table)};
        table.add_string("method", step.method, "");
        step.name = step.method = to_lower_case(step.method);
        table.add_string("name", step.name, "The step's name, by which later steps and models use it");
        register_unique_name(used_names, step.name, table);
        bool skip = false;
        table.add_flag("skip", skip, "Leave out this step of a recipe");
        update_cache_key(study, step.name, table);
        if (!skip) study.steps.push_back(std::move(step));
    }

    ScreenOptions screen;
    Settings screen_table = settings.declare_table("screen");
    declare_options(screen_table, screen);
    std::vector<Settings> tables =
        settings.has_key("model") ? settings.declare_tables("model") : std::vector{settings.declare_table("model")};
    if (tables.empty())
        settings.throw_key_error("model",
                                 "a study requires at least one model; omit the key to use the default model.");
    for (Settings& table : tables) {
        ModelConfig& config = study.models.emplace_back(read_model_config(table, screen, study.seed));
        register_unique_name(used_names, config.name, table);
        update_cache_key(study, config.name, table);
        update_cache_key(study, config.name, screen_table);
        for (const std::string& name : config.steps)
            if (!NameIndex(used_names).contains(name) || name == config.name)
                table.throw_key_error("candidates", format_text("there is no step or earlier model '{}'. {}", name,
                                                                format_suggestion(name, used_names)));
        // A recipe's model may reference a step that the study skips.
        std::erase_if(config.steps, [&](const std::string& name) {
            return find_by_name(study.steps, name) == nullptr && find_by_name(study.models, name) == nullptr;
        });
    }
}
}  // namespace

StudySpec read_study_spec(Settings settings, std::optional<size_t> seed) {
    StudySpec study;
    apply_recipe(settings, study.recipe);
    if (seed) settings.override_value("seed", *seed);
    settings.add_count("seed", study.seed, "The seed of every random choice");
    settings.add_string("title", study.title, "The report's title");
    settings.add_flag("simulated", study.simulated, "Label every output as resting on simulated data");
    settings.add_flag("keep_repeated_patients", study.keep_repeated_patients,
                      "Do not look for patients in two cohorts");
    study.cache_keys["[cohort]"] = format_text("{} {}", study.seed, study.keep_repeated_patients);
    read_cohort_configs(settings, study);
    read_steps_and_models(settings, study);
    Settings validation = settings.declare_table("validate");
    declare_options(validation, study.validation);
    declare_options(validation, study.permutation_tests);
    update_cache_key(study, "[validate]", validation);
    Settings description = settings.declare_table("describe");
    declare_options(description, study.description);
    update_cache_key(study, "[describe]", description);
    Settings report = settings.declare_table("report");
    read_colour(report, "high_colour", study.high_colour);
    read_colour(report, "low_colour", study.low_colour);
    settings.reject_unknown_keys();
    validate_describe_options(study.description);
    study.resolved_toml = settings.format_resolved_toml();
    study.inputs = settings.inputs();
    return study;
}

Settings read_study_settings(const InputSource& input) {
    return Settings::parse_toml(read_file(input), input.label());
}

void hash_study_inputs(StudySpec& study) {
    study.checksums =
        parallel_map(study.inputs.size(), [&](size_t i) { return compute_input_sha256(study.inputs[i]); });
    for (size_t i = 0; i < study.inputs.size(); ++i) {
        std::string& key = study.cache_keys.at(study.input_components.at(i));
        key += study.checksums[i];
        key = compute_sha256(key);
    }
}
}  // namespace progsig
