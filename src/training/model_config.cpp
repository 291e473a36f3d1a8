#include "training/model_config.hpp"

#include <algorithm>

#include "cohort/gene_list.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace progsig {
namespace {
std::vector<ModelSpec> parse_model_spec_setting(const Settings& settings, std::string_view key, const Names& names) {
    try {
        return expand_model_names(names);
    } catch (const InputError& error) {
        settings.throw_key_error(key, error.what());
    }
}

void read_grid_and_rule(Settings& settings, ModelConfig& config) {
    settings.add_string_list("grid", config.grid_names, "\"irls-101\", \"mime-117\", or a list of models");
    config.grid = parse_model_spec_setting(settings, "grid", config.grid_names);
    std::string saved_model_name;
    settings.add_string("save", saved_model_name, "A model to save in place of the winner");
    if (!saved_model_name.empty()) {
        if (is_grid_name(saved_model_name))
            settings.throw_key_error("save", "name one model, such as \"lasso+stepcox-both\".");
        const ModelSpec saved_model = parse_model_spec_setting(settings, "save", {saved_model_name}).front();
        config.saved_model_index = std::find(config.grid.begin(), config.grid.end(), saved_model) - config.grid.begin();
        if (config.saved_model_index == config.grid.size()) config.grid.push_back(saved_model);
    }
    // If the user lists individual models, one of them is saved by default.
    if (!saved_model_name.empty() || !std::all_of(config.grid_names.begin(), config.grid_names.end(), is_grid_name))
        config.rule = SelectionRule::best_validation;
    settings.add_choice("choose", config.rule, get_selection_rule_names(), "How the saved model comes about");
    if (config.rule == SelectionRule::pooled && !saved_model_name.empty())
        settings.throw_key_error("save", "choose = \"pooled\" saves its own model. Remove one of the two keys.");
    if (config.rule != SelectionRule::pooled && config.grid.empty())
        settings.throw_key_error("grid", "there is no model to choose from.");
}

void read_tuning_folds(Settings& settings, size_t& fold_count) {
    if (!settings.has_string("folds")) return settings.add_count("folds", fold_count, "Folds for tuning", {2, 1e6});
    std::string keyword;
    settings.add_string("folds", keyword, "\"loo\" for leave-one-out");
    if (to_lower_case(keyword) != "loo")
        settings.throw_key_error("folds", "expected a number without quotes, or \"loo\".");
    fold_count = LearnOptions::leave_one_out;
}
}  // namespace

const Names& get_selection_rule_names() {
    static const Names names = {"pooled", "best-validation", "best-pooled"};
    return names;
}

ModelConfig read_model_config(Settings& settings, const ScreenOptions& screen, std::uint64_t seed) {
    ModelConfig config{.screen = screen};
    settings.add_string("name", config.name, "The model's name, by which later steps use its risk groups");
    declare_options(settings, config.data);
    settings.add_string_list("candidates", config.steps, "The steps whose features are the candidates");
    settings.add_choice("combine", config.combine, {"intersection", "union"},
                        "How several steps' features are combined");
    config.genes = read_listed_genes(settings);
    if (settings.has_key("screen")) {
        Settings screen_settings = settings.declare_table("screen");
        declare_options(screen_settings, config.screen);
    }
    read_grid_and_rule(settings, config);
    settings.add_count("max_genes", config.max_genes, "The most features that the saved model may have", {1, 1e9});
    config.learn.seed = seed;
    read_tuning_folds(settings, config.learn.fold_count);
    declare_options(settings, config.learn);
    settings.add_count("outer_folds", config.outer_fold_count, "Folds that each repeat the whole procedure", {2, 100});
    declare_options(settings, config.classify);
    settings.add_string_list("traits", config.classify.clinical_variables,
                             "Clinical traits that a classifier learns from");
    if (const std::string error = config.classify.get_validation_error(); !error.empty())
        settings.throw_key_error("classifiers", error);
    settings.add_choice("cut_off", config.cut_rule, get_cut_off_rule_names(),
                        "How the cut-off between the risk groups is found");
    settings.add_number("cut_off_years", config.cut_years, "The horizon of the Youden cut-off", {0.01, 100});
    return config;
}
}  // namespace progsig
