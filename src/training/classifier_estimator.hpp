#pragma once
#include "training/estimator.hpp"
#include "training/model_config.hpp"

namespace progsig {
/// The univariate logistic screen and a list of classifiers. The events of the dataset are the cases, and its last
/// `clinical_feature_count` columns skip the screen.
class ClassifierEstimator final : public Estimator {
public:
    ClassifierEstimator(const ModelConfig& config, Names classifiers, size_t clinical_feature_count)
        : config_(config), classifiers_(std::move(classifiers)), clinical_feature_count_(clinical_feature_count) {}
    [[nodiscard]] Names get_model_names() const override { return classifiers_; }
    [[nodiscard]] GridFitResult fit(const Dataset& data, const Indices& row_indices, bool keep_path) const override;

private:
    const ModelConfig& config_;
    Names classifiers_;
    size_t clinical_feature_count_;
};
}  // namespace progsig
