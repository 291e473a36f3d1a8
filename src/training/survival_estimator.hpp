#pragma once
#include "training/estimator.hpp"
#include "training/model_config.hpp"

namespace progsig {
/// The model of the pooled rule (learn/shrinkage.hpp). It uses every candidate, so it is not screened.
[[nodiscard]] const ModelSpec& get_pooled_model_spec();

/// The univariate Cox screen and a grid of survival models, or the pooled model alone.
class SurvivalEstimator final : public Estimator {
public:
    SurvivalEstimator(const ModelConfig& config, std::vector<ModelSpec> models)
        : config_(config), models_(std::move(models)) {}
    [[nodiscard]] Names get_model_names() const override;
    [[nodiscard]] GridFitResult fit(const Dataset& data, const Indices& row_indices, bool keep_path) const override;

private:
    const ModelConfig& config_;
    std::vector<ModelSpec> models_;
};

/// Fits one model to `row_indices`.
[[nodiscard]] FitResult fit_survival_model(const ModelConfig& config, const ModelSpec& model, const Dataset& data,
                                           const Indices& row_indices);
}  // namespace progsig
