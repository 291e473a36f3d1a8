#pragma once
#include "learn/learner.hpp"

namespace progsig {
/// Partial least squares Cox regression (Bastien, Esposito Vinzi and Tenenhaus 2005) on standardised genes. A gene's
/// weight in the next component is its coefficient in a Cox model with the components so far, and the component is
/// formed from the genes' residuals on those. Returns the Cox model of the components as coefficients of the genes.
[[nodiscard]] Vector fit_pls_cox_coefficients(const TrainingSet& data, size_t component_count);

/// The learner: 1 to 10 components, by the C-index of the out-of-fold scores.
[[nodiscard]] Fit fit_pls_cox(const TrainingSet& data, const LearnOptions& options);
}  // namespace progsig
