#include <svm.h>

#include <array>
#include <memory>

#include "core/errors.hpp"
#include "learn/classifiers/classifier.hpp"
#include "learn/linear/design.hpp"
#include "stats/hinge_fit.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

// The soft-margin classifier of Cortes and Vapnik (1995). With p features the kernel is x'y / p or
// exp(-|x - y|^2 / p), so that one cost suits any p. The two classes have equal total weight: otherwise the optimal
// linear rule for a rare outcome often predicts no cases.
namespace progsig {
namespace {
constexpr size_t max_radial_patient_count = 6000;  // the kernel takes 24 bytes per pair of patients

/// Of the controls, then of the cases.
std::array<double, 2> compute_class_weights(const LabelledSet& data) {
    const double case_fraction = compute_mean(data.is_case);
    return {0.5 / (1 - case_fraction), 0.5 / case_fraction};
}

/// The kernel's 1 / p is the same as a cost that is p times lower.
Scorer train_linear_svm(const LabelledSet& data, double cost) {
    const std::array weights = compute_class_weights(data);
    Vector costs;
    for (const double is_case : data.is_case)
        costs.push_back(weights[is_case != 0 ? 1 : 0] * cost / data.x.column_count());
    double intercept = 0;
    Vector coefficients = solve_in_row_space(data.x, [&](const Matrix& x) {
        Matrix hinges = concatenate_columns(x, Matrix(x.row_count(), 1, 1));
        for (size_t j = 0; j < hinges.column_count(); ++j)
            for (size_t i = 0; i < x.row_count(); ++i) hinges(i, j) *= (2 * data.is_case[i] - 1) * costs[i];
        Vector solution = minimise_hinge_loss(std::move(hinges), costs, x.column_count());
        intercept = solution.back();
        solution.pop_back();
        return solution;
    });
    return LinearScorer{std::move(coefficients), intercept};
}

/// libsvm's precomputed kernel format: each row holds its 1-based index, then its kernel value with every row.
/// One matrix product makes it several times faster than libsvm's sparse dot products.
std::vector<svm_node> make_radial_kernel_rows(const Matrix& x) {
    const Matrix products = compute_gram_matrix(x, Transpose::yes);
    std::vector<svm_node> nodes;
    nodes.reserve(x.row_count() * (x.row_count() + 1));
    for (size_t i = 0; i < x.row_count(); ++i) {
        nodes.push_back({0, i + 1.0});
        for (size_t k = 0; k < x.row_count(); ++k) {
            const double value = std::exp((2 * products(k, i) - products(i, i) - products(k, k)) / x.column_count());
            nodes.push_back({static_cast<int>(k + 1), value});
        }
    }
    return nodes;
}

Scorer train_radial_svm(const LabelledSet& data, double cost) {
    [[maybe_unused]] static const bool silenced = (svm_set_print_string_function([](const char*) {}), true);
    const size_t patient_count = data.x.row_count();
    std::vector<svm_node> kernel = make_radial_kernel_rows(data.x);
    std::vector<svm_node*> rows(patient_count);
    for (size_t i = 0; i < patient_count; ++i) rows[i] = &kernel[i * (patient_count + 1)];
    Vector labels = data.is_case;
    const svm_problem problem{static_cast<int>(patient_count), labels.data(), rows.data()};
    std::array classes = {0, 1};
    std::array weights = compute_class_weights(data);
    const svm_parameter settings{.svm_type = C_SVC,
                                 .kernel_type = PRECOMPUTED,
                                 .cache_size = 100,
                                 .eps = 1e-3,
                                 .C = cost,
                                 .nr_weight = 2,
                                 .weight_label = classes.data(),
                                 .weight = weights.data(),
                                 .shrinking = 1};
    const auto destroy_model = [](svm_model* model) { svm_free_and_destroy_model(&model); };
    const std::unique_ptr<svm_model, decltype(destroy_model)> model(svm_train(&problem, &settings));

    const double sign = model->label[0] == 1 ? 1 : -1;  // libsvm's score is positive for the first class in the data
    Indices support(model->l);
    Vector multipliers(model->l);
    for (size_t k = 0; k < support.size(); ++k) {
        support[k] = model->sv_indices[k] - 1;
        multipliers[k] = sign * model->sv_coef[0][k];
    }
    return NetworkScorer{NetworkScorer::Unit::radial, data.x.select_rows(support).transpose(),
                         Vector(support.size(), 1.0 / data.x.column_count()), std::move(multipliers),
                         -sign * model->rho[0]};
}
}  // namespace

Fit fit_svm_classifier(const LabelledSet& data, const ClassifierOptions& options, const LearnOptions& learn) {
    const bool is_radial = options.svm_kernel == ClassifierOptions::Kernel::radial;
    if (is_radial && data.x.row_count() > max_radial_patient_count)
        throw FitError("the radial SVM takes at most {} patients", max_radial_patient_count);
    const auto train = is_radial ? train_radial_svm : train_linear_svm;
    return make_classifier_fit(train(data, tune_classifier(data, options.svm_cost, learn.seed, train)),
                               data.x.column_count());
}
}  // namespace progsig
