#include "learn/classifiers/classifier.hpp"

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/random.hpp"
#include "stats/roc.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"
#include "support/formula_data.hpp"
#include "support/simulated.hpp"
#include "support/threads.hpp"

namespace progsig {
namespace {
/// In R: make_formula_data(200, 4), then y <- as.numeric(time <= 7).
LabelledSet make_labelled_formula_data() {
    TrainingSet data = testing::make_formula_data(200, 4);
    for (double& time : data.y.time) time = time <= 7 ? 1 : 0;
    return {data.x, data.y.time};
}

Vector compute_first_five_scores(const Fit& fit, const Matrix& x) {
    return compute_scores(fit.scorer, x.select_rows(make_index_range(5)));
}

LabelledSet simulate_labelled_set(size_t patient_count, size_t feature_count, std::uint64_t seed,
                                  bool interaction = false) {
    LabelledSet data{testing::simulate_normal_matrix(patient_count, feature_count, seed)};
    Random random(seed, "classes");
    for (size_t i = 0; i < patient_count; ++i) {
        const double signal = interaction ? 4 * data.x(i, 0) * data.x(i, 1) : 1.5 * data.x(i, 0) - 1;
        data.is_case.push_back(signal + random.draw_normal() > 0 ? 1 : 0);
    }
    return data;
}

double compute_test_auc(const Fit& fit, const LabelledSet& data) {
    return compute_auc(compute_scores(fit.scorer, data.x), data.is_case).value;
}

// The impurity decreases from 3 x 5 / 8 to 0 + 3 x 1 / 4, a relative decrease of 0.6.
TEST(DecisionTree, MatchesAnalyticSplit) {
    const LabelledSet data{Matrix::from_columns({{-3, -2, -0.0, 0, 1, 2, 3, 4}}), {0, 0, 0, 0, 1, 1, 0, 1}};
    const Fit fit = fit_decision_tree(data, {.leaf_size = 1, .tree_gain = {0.59}}, {});
    EXPECT_EQ(compute_scores(fit.scorer, Matrix::from_columns({{0.49, 0.51}})), Vector({0, 0.75}));
    EXPECT_ERROR(fit_decision_tree(data, {.leaf_size = 1, .tree_gain = {0.61}}, {}), FitError, "no feature");
}

// rpart 4.1.19: rpart(factor(y) ~ x, minbucket = 7, minsplit = 14, cp = -1).
TEST(DecisionTree, AgreesWithRpart) {
    const LabelledSet data = make_labelled_formula_data();
    const Fit fit = fit_decision_tree(data, {.tree_gain = {0}}, {});
    Vector errors = compute_scores(fit.scorer, data.x);
    for (size_t i = 0; i < errors.size(); ++i) errors[i] -= data.is_case[i];
    EXPECT_NEAR(compute_dot_product(errors, errors), 20.540515, 1e-5);
    EXPECT_EQ(std::get<TreeScorer>(fit.scorer).nodes.size(), 2 * 20 - 1);
}

// e1071 1.7.13: svm(x, factor(y), scale = FALSE, class.weights = 0.5 / class proportions, tolerance = 1e-6), and the
// same on x / 2 with the linear kernel. progsig's radial fit stops at libsvm's default tolerance, 1e-3.
TEST(SvmClassifier, AgreesWithE1071) {
    const LabelledSet data = make_labelled_formula_data();
    ClassifierOptions options{.svm_cost = {1}};
    EXPECT_TRUE(testing::are_all_near(compute_first_five_scores(fit_svm_classifier(data, options, {}), data.x),
                                      {1.1169597, 0.0833654, -1.5617410, 1.8968608, 1.5784446}, 1e-5));
    options.svm_kernel = ClassifierOptions::Kernel::radial;
    EXPECT_TRUE(testing::are_all_near(compute_first_five_scores(fit_svm_classifier(data, options, {}), data.x),
                                      {-0.0485002, -0.9490426, -1.5088149, 1.1987998, 1.0000001}, 2e-3));
}

// Columns of zeros change only the kernel's 1 / p, so the fit on the principal axes must equal the direct one.
TEST(SvmClassifier, ScoresAreUnchangedWithMoreFeaturesThanPatients) {
    const LabelledSet data = make_labelled_formula_data();
    LabelledSet wide = data;
    while (wide.x.column_count() <= wide.x.row_count()) wide.x.append_column(Vector(wide.x.row_count()));
    const double cost = static_cast<double>(wide.x.column_count()) / data.x.column_count();
    EXPECT_TRUE(testing::are_all_near(
        compute_first_five_scores(fit_svm_classifier(wide, {.svm_cost = {cost}}, {}), wide.x),
        compute_first_five_scores(fit_svm_classifier(data, {.svm_cost = {1}}, {}), data.x), 1e-6));
}

// nnet 7.3.18: the minimum of nnet(x, y, size = 2, decay = 0.3, entropy = TRUE, maxit = 1000) over several starts.
TEST(NeuralNetwork, ReachesTheOptimumOfNnet) {
    const LabelledSet data = make_labelled_formula_data();
    double minimum = infinity;
    for (const std::uint64_t seed : {1, 2, 3, 4}) {
        const Fit fit = fit_neural_network(data, {.network_unit_count = 2, .network_decay = {0.3}}, {.seed = seed});
        const auto& net = std::get<NetworkScorer>(fit.scorer);
        double loss = 0.3 * (compute_dot_product(net.weights.values(), net.weights.values()) +
                             compute_dot_product(net.offsets, net.offsets) +
                             compute_dot_product(net.outputs, net.outputs) + net.intercept * net.intercept);
        const Vector scores = compute_scores(fit.scorer, data.x);
        for (size_t i = 0; i < scores.size(); ++i)
            loss += std::log1p(std::exp(scores[i])) - data.is_case[i] * scores[i];
        minimum = std::min(minimum, loss);
    }
    EXPECT_NEAR(minimum, 111.591674, 1e-3);
}

// R 4.2: glm(y ~ x, family = binomial).
TEST(LogisticClassifier, AgreesWithGlmAndRejectsSeparatedClasses) {
    const auto scorer = std::get<LinearScorer>(fit_logistic_classifier(make_labelled_formula_data(), {}, {}).scorer);
    EXPECT_TRUE(testing::are_all_near(scorer.coefficients, {1.43700027, -1.21898663, 0.72995232, -0.48063197}, 1e-6));
    EXPECT_NEAR(scorer.intercept, -0.53162221, 1e-6);
    EXPECT_ERROR(fit_logistic_classifier({Matrix::from_columns({{1, 2, 3, 4}}), {0, 0, 1, 1}}, {}, {}), FitError,
                 "separate");
}

TEST(Classifiers, RecoverSimulatedSignalForAnyFeatureAndThreadCount) {
    for (const Classifier& classifier : get_classifiers())
        for (const size_t feature_count : {1, 8}) {
            const LabelledSet data = simulate_labelled_set(200, feature_count, 1);
            const Fit fit = classifier.fit(data, {.forest_tree_count = 100}, {});
            EXPECT_GT(compute_test_auc(fit, simulate_labelled_set(1000, feature_count, 2)), 0.8) << classifier.name;
            const Fit single_threaded =
                testing::call_with_threads(1, [&] { return classifier.fit(data, {.forest_tree_count = 100}, {}); });
            EXPECT_EQ(compute_scores(single_threaded.scorer, data.x), compute_scores(fit.scorer, data.x))
                << classifier.name;
        }
}

TEST(Classifiers, NonlinearClassifiersLearnInteraction) {
    const ClassifierOptions options{.forest_tree_count = 100, .svm_kernel = ClassifierOptions::Kernel::radial};
    for (const char* name : {"forest", "svm", "network"}) {
        const Fit fit = find_by_name(get_classifiers(), name)->fit(simulate_labelled_set(400, 3, 1, true), options, {});
        EXPECT_GT(compute_test_auc(fit, simulate_labelled_set(1000, 3, 2, true)), 0.8) << name;
    }
}
}  // namespace
}  // namespace progsig
