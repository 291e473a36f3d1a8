#include "learn/learner.hpp"

#include "learn/linear/linear_learners.hpp"

// One line per learner outside the linear families: its name in a study file, and its fit function.
// clang-format off
#define PROGSIG_LEARNERS(LEARNER) \
    LEARNER("rsf", fit_rsf) \
    LEARNER("gbm", fit_gbm) \
    // end of the list
// clang-format on

namespace progsig {
#define PROGSIG_DECLARE_LEARNER(name, fit) Fit fit(const TrainingSet&, const LearnOptions&);
PROGSIG_LEARNERS(PROGSIG_DECLARE_LEARNER)

Fit linear_fit(Vector coefficients, double intercept) {
    Fit fit;
    for (const double coefficient : coefficients) fit.importance.push_back(std::abs(coefficient));
    fit.selected_indices = find_indices(coefficients.size(), [&](size_t j) { return coefficients[j] != 0; });
    fit.scorer = LinearScorer{std::move(coefficients), intercept};
    return fit;
}

const std::vector<Learner>& get_learners() {
    static const std::vector<Learner> registry = [] {
        std::vector<Learner> list = make_linear_learners();
#define PROGSIG_LIST_LEARNER(name, fit) list.push_back({name, fit});
        PROGSIG_LEARNERS(PROGSIG_LIST_LEARNER)
        return list;
    }();
    return registry;
}
}  // namespace progsig
