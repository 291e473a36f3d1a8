#include "core/errors.hpp"
#include "learn/classifiers/classifier.hpp"
#include "learn/linear/elastic_net.hpp"
#include "stats/logistic.hpp"

// The score of both is the log odds of being a case.
namespace progsig {
Fit fit_lasso_classifier(const LabelledSet& data, const ClassifierOptions& /*options*/, const LearnOptions& learn) {
    ElasticNetFit result = fit_logistic_elastic_net(
        data.x, data.is_case,
        make_folds(data.get_class_labels(), learn.fold_count, Random(learn.seed, "lasso classifier")),
        {.rule = learn.lambda, .keep_path = learn.keep_path});
    Fit fit =
        make_classifier_fit(LinearScorer{std::move(result.coefficients), result.intercept}, data.x.column_count());
    fit.tuning = std::move(result.tuning);
    fit.path = std::move(result.path);
    return fit;
}

Fit fit_logistic_classifier(const LabelledSet& data, const ClassifierOptions& /*options*/,
                            const LearnOptions& /*learn*/) {
    if (data.x.column_count() >= data.x.row_count())
        throw FitError("logistic regression requires more patients than features");
    const Regression regression = fit_logistic(data.x, data.is_case);
    if (!regression.has_converged())
        throw FitError("features separate cases from controls, so a coefficient is infinite");
    const Vector weights = regression.get_zero_filled_coefficients();
    return make_classifier_fit(LinearScorer{{weights.begin() + 1, weights.end()}, weights[0]}, data.x.column_count());
}
}  // namespace progsig
