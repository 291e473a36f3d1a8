#pragma once
#include "learn/folds.hpp"
#include "learn/learner.hpp"

namespace progsig {
struct ElasticNetOptions {
    double alpha = 1;  // 1 is the lasso, 0 is ridge
    LambdaRule rule = LambdaRule::min;
    bool keep_path = false;
};

struct ElasticNetFit {
    Vector coefficients;   // one per column, on its original scale; every penalised one may be 0
    double intercept = 0;  // of a logistic model
    double lambda = 0;
    TuningCurve tuning;  // as in Fit, with keep_path. The error is the deviance per patient, or the AIC or BIC
    CoefficientPath path;
};

/// Maximises l(b) / n - lambda [alpha |b|_1 + (1 - alpha) |b|^2 / 2] on standardised columns along glmnet's sequence
/// of lambdas, and chooses one by the rule. l is Cox's partial likelihood with Breslow's ties (Simon et al. 2011).
[[nodiscard]] ElasticNetFit fit_cox_elastic_net(const TrainingSet& data, const Folds& folds,
                                                const ElasticNetOptions& options = {});

/// The logistic elastic net of y (0 or 1). The first `covariate_count` columns are unpenalised.
[[nodiscard]] ElasticNetFit fit_logistic_elastic_net(const Matrix& x, Values y, const Folds& folds,
                                                     const ElasticNetOptions& options = {}, size_t covariate_count = 0);

/// The learner. Throws FitError if the chosen lambda selects no gene.
[[nodiscard]] Fit fit_elastic_net(const TrainingSet& data, double alpha, const LearnOptions& options);
}  // namespace progsig
