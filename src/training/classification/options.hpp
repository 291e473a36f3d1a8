#pragma once
#include "core/names.hpp"
#include "learn/classifiers/classifier.hpp"

namespace progsig {
/// The additional model settings for a binary outcome.
struct ClassifyOptions {
    Names classifiers = get_names(progsig::get_classifiers());  // the best of these is saved
    Names clinical_variables;                                   // features in addition to the candidates
    ClassifierOptions settings;

    /// Returns an error message if `classifiers` is invalid, and an empty string otherwise.
    [[nodiscard]] std::string get_validation_error() const;
};
/// Declares every key except "traits".
void declare_options(Options& options, ClassifyOptions& classify);
}  // namespace progsig
