#include "learn/learn_options.hpp"

#include "core/options.hpp"

namespace progsig {
void declare_options(Options& options, LambdaRule& rule) {
    options.add_choice("lambda", rule, {"min", "1se", "aic", "bic"},
                       "How the lasso and elastic net choose their penalty");
}

void declare_options(Options& options, LearnOptions& learn) {
    declare_options(options, learn.lambda);
    options.add_number("svm_cost", learn.svm_cost, "The weight of the errors in a survival SVM", {1e-6, 1e6});
    declare_options(options, learn.gbm);
    declare_options(options, learn.rsf);
}
}  // namespace progsig
