#include "learn/linear/linear_learners.hpp"

#include "learn/linear/coxboost.hpp"
#include "learn/linear/elastic_net.hpp"
#include "learn/linear/pls_cox.hpp"
#include "learn/linear/stepwise_cox.hpp"
#include "learn/linear/superpc.hpp"
#include "learn/linear/survival_svm.hpp"

namespace progsig {
std::vector<Learner> make_linear_learners() {
    const auto bind_elastic_net = [](double alpha) {
        return [alpha](const TrainingSet& data, const LearnOptions& options) {
            return fit_elastic_net(data, alpha, options);
        };
    };
    const auto bind_stepwise_cox = [](StepDirection direction) {
        return [direction](const TrainingSet& data, const LearnOptions& options) {
            return fit_stepwise_cox(data, direction, options);
        };
    };
    std::vector<Learner> list{{"ridge", bind_elastic_net(0), true}};
    for (int tenths = 1; tenths <= 9; ++tenths)
        list.push_back({"enet-0." + std::to_string(tenths), bind_elastic_net(tenths / 10.0), true});
    append(list, std::vector<Learner>{{"lasso", bind_elastic_net(1), true},
                                      {"stepcox-both", bind_stepwise_cox(StepDirection::both), true},
                                      {"stepcox-backward", bind_stepwise_cox(StepDirection::backward), true},
                                      {"stepcox-forward", bind_stepwise_cox(StepDirection::forward), true},
                                      {"coxboost", fit_coxboost, true},
                                      {"plsrcox", fit_pls_cox, true},
                                      {"superpc", fit_superpc, true},
                                      {"survsvm", fit_regression_svm},
                                      {"survsvm-rank", fit_ranking_svm}});
    return list;
}
}  // namespace progsig
