#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "learn/grid.hpp"

namespace progsig {
namespace {
Names get_published_learner_names() {
    Names names = {"rsf", "ridge"};
    for (int tenths = 1; tenths <= 9; ++tenths) names.push_back(format_text("enet-0.{}", tenths));
    append(names, Names{"lasso", "stepcox-both", "stepcox-backward", "stepcox-forward", "coxboost", "plsrcox",
                        "superpc", "gbm", "survsvm"});
    return names;
}

std::string get_learner_family(const std::string& learner) {
    return learner == "ridge" || learner == "lasso" ? "enet" : learner.substr(0, learner.find('-'));
}

/// Returns the 20 learners alone, and each combined with every selector of a different family.
std::vector<ModelSpec> make_selector_grid(const Names& selectors) {
    std::vector<ModelSpec> models;
    for (const std::string& learner : get_published_learner_names()) models.push_back({"", learner});
    for (const std::string& selector : selectors)
        for (const std::string& learner : get_published_learner_names())
            if (get_learner_family(selector) != get_learner_family(learner)) models.push_back({selector, learner});
    return models;
}

std::vector<ModelSpec> expand_model_name(const std::string& name) {
    if (name == "irls-101") return make_selector_grid({"rsf", "coxboost", "stepcox-both", "stepcox-backward", "lasso"});
    if (name == "mime-117") {
        auto models =
            make_selector_grid({"rsf", "coxboost", "stepcox-both", "stepcox-backward", "stepcox-forward", "lasso"});
        std::erase(models, ModelSpec{"coxboost", "rsf"});
        return models;
    }
    Names parts = split_string(name, '+');
    Names choices = get_names(get_learners());
    if (parts.size() == 1) append(choices, Names{"irls-101", "mime-117"});
    for (std::string& part : parts) {
        part = std::string(trim_whitespace(part));
        if (find_by_name(get_learners(), part) == nullptr)
            throw InputError("'{}' is not a model. {}", part, format_suggestion(part, choices));
    }
    if (parts.empty() || parts.size() > 2) throw InputError("'{}' is not LEARNER or SELECTOR+LEARNER.", name);
    return {{parts.size() == 2 ? parts.front() : "", parts.back()}};
}
}  // namespace

bool is_grid_name(std::string_view name) {
    return to_lower_case(name) == "irls-101" || to_lower_case(name) == "mime-117";
}

std::vector<ModelSpec> expand_model_names(const Names& names) {
    std::vector<ModelSpec> models;
    for (const std::string& name : names)
        for (const ModelSpec& model : expand_model_name(to_lower_case(name)))
            if (std::find(models.begin(), models.end(), model) == models.end()) models.push_back(model);
    return models;
}
}  // namespace progsig
