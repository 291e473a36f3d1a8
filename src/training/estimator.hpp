#pragma once
#include "learn/grid.hpp"
#include "training/dataset.hpp"
#include "training/screen.hpp"

namespace progsig {
/// The fits of an estimator. The features of each are column indices of the dataset.
struct GridFitResult {
    ScreenResult screen;  // the univariate Cox screen, if there was one
    Grid grid;
};

/// Fits a list of models, so that they can share a screen and their selectors. It repeats every step after discovery
/// that depends on the outcome: screening, selection and tuning.
class Estimator {
public:
    virtual ~Estimator() = default;
    [[nodiscard]] virtual Names get_model_names() const = 0;
    /// Returns one FitResult per model, fitted to `row_indices`. With `keep_path`, also importances and tuning curves.
    [[nodiscard]] virtual GridFitResult fit(const Dataset& data, const Indices& row_indices, bool keep_path) const = 0;
};

/// Returns the scores (rows x fits). The column of a failed fit is zero.
[[nodiscard]] Matrix score_fits(const Dataset& data, std::span<const FitResult> fits);
}  // namespace progsig
