#include "training/classification/options.hpp"

#include "core/format.hpp"
#include "core/options.hpp"
#include "core/text.hpp"

namespace progsig {
std::string ClassifyOptions::get_validation_error() const {
    if (classifiers.empty()) return "name at least one classifier.";
    const Names known_names = get_names(progsig::get_classifiers());
    for (const std::string& name : classifiers)
        if (!NameIndex(known_names).contains(name))
            return format_text("'{}' is not a classifier. {}", name, format_suggestion(name, known_names));
    return compute_name_union(classifiers, {}) == classifiers ? "" : "a classifier is named twice.";
}

void declare_options(Options& options, ClassifyOptions& classify) {
    options.add_string_list("classifiers", classify.classifiers,
                            "The classifiers to try; the one with the best AUC is saved");
    declare_options(options, classify.settings);
}
}  // namespace progsig
