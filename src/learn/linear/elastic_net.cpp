#include "learn/linear/elastic_net.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "learn/linear/design.hpp"
#include "learn/linear/penalised_solver.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/logistic.hpp"
#include "stats/summary.hpp"
#include "survival/cox_likelihood.hpp"

namespace progsig {
namespace {
constexpr size_t lambda_count = 100;
// In deviance units. The path only has to rank the lambdas; the selected one is then solved to full precision.
constexpr double path_tolerance = 1e-3;
constexpr double final_tolerance = 1e-11;
// Cross-validation stops early once its deviance is this far above its minimum, this many lambdas after it.
constexpr double early_stop_deviance = 10;
constexpr size_t early_stop_lambda_count = 8;

/// A likelihood with standardised columns, of which the first are unpenalised.
struct NetProblem {
    Likelihood& likelihood;
    Matrix x;  // rows x features
    size_t unpenalised_count = 0;
    Indices patient_indices;
    size_t patient_count = 0;
    size_t event_count = 0;      // or the size of the minority class
    Vector sample_size_weights;  // each patient's contribution to the sample size: 1, or for Cox the event indicator
};

/// The solutions at decreasing lambdas.
struct NetPath {
    std::vector<Vector> coefficients;
    std::vector<Vector> held_out_deviances;  // for each lambda, each fold's deviance
    Vector deviances;
    Vector degrees_of_freedom;   // for an information criterion
    size_t candidate_count = 0;  // the number of leading lambdas eligible for selection
};

class NetTuner {
public:
    NetTuner(NetProblem problem, const ElasticNetOptions& options) : problem_(std::move(problem)), options_(options) {
        const size_t column_count = problem_.x.column_count();
        const Regression base = maximise_likelihood(
            problem_.likelihood, problem_.x.select_columns(make_index_range(problem_.unpenalised_count)));
        if (!base.has_converged()) throw FitError("the coefficient of a clinical covariate is infinite");
        base_deviance_ = 2 * (problem_.likelihood.get_saturated_log_likelihood(0) - base.log_likelihood);

        // Sort columns by descending |score|, so that even the rounding is independent of the input order.
        Vector score_magnitudes = multiply_matrix(problem_.x, problem_.likelihood.residuals(), Transpose::yes);
        for (double& magnitude : score_magnitudes) magnitude = std::abs(magnitude);
        Indices penalised_indices = argsort_descending(Values(score_magnitudes).subspan(problem_.unpenalised_count));
        for (size_t& column : penalised_indices) column += problem_.unpenalised_count;
        const double max_magnitude = score_magnitudes[penalised_indices.front()];
        if (!(max_magnitude > 1e-9)) throw FitError("no gene carries information on the outcome");
        order_ = find_indices(problem_.unpenalised_count, [&](size_t j) { return !std::isnan(base.coefficients[j]); });
        start_ = select_elements(base.coefficients, order_);
        unpenalised_count_ = order_.size();
        Matrix genes = problem_.x.select_columns(penalised_indices);
        if (options.alpha == 0) {  // ridge is rotation-invariant, and the principal axes are few and uncorrelated
            axes_ = compute_principal_axes(genes);
            genes = multiply_matrix(genes, axes_);
        }
        x_ = concatenate_columns(problem_.x.select_columns(order_), genes);
        append(order_, penalised_indices);

        const double max_lambda =
            max_magnitude / static_cast<double>(problem_.patient_count) / std::max(options.alpha, 1e-3);
        const double min_lambda_ratio = problem_.patient_count < column_count ? 1e-2 : 1e-4;
        for (size_t k = 0; k < lambda_count; ++k)
            lambdas_.push_back(max_lambda * (1 + 1e-9) *
                               std::pow(min_lambda_ratio, static_cast<double>(k) / (lambda_count - 1)));
    }

    /// The problem's columns are those of the design, after an intercept if it has one.
    [[nodiscard]] ElasticNetFit tune_lambda(const Folds& folds, const CentredDesign& design) const {
        const bool is_cross_validated = options_.rule == LambdaRule::min || options_.rule == LambdaRule::one_se;
        if (is_cross_validated && folds.fold_count < 2) throw FitError("cross-validation needs at least two folds");
        const Folds no_folds{0, Indices(problem_.patient_count)};
        NetPath path = compute_path(is_cross_validated ? make_pilot_folds(folds) : no_folds);
        if (is_cross_validated && count_lane_batches(folds) > 1) evaluate_all_folds(folds, path);

        Vector standard_errors;
        const Vector errors = is_cross_validated ? compute_held_out_errors(path, folds, standard_errors)
                                                 : compute_information_criteria(path);
        const auto last = errors.begin() + static_cast<std::ptrdiff_t>(path.candidate_count);
        size_t selected_index = std::min_element(errors.begin(), last) - errors.begin();
        if (options_.rule == LambdaRule::one_se) {
            const double limit = errors[selected_index] + standard_errors[selected_index];
            selected_index =
                std::ranges::find_if(errors, [&](double error) { return error <= limit; }) - errors.begin();
        }

        PenalisedSolver solver = make_solver(no_folds, 0, path.coefficients[selected_index]);
        solver.solve(lambdas_[selected_index], final_tolerance);
        path.coefficients[selected_index] = solver.get_coefficients();
        const Vector solution = to_original_order(path.coefficients[selected_index]);
        const size_t intercept_count = problem_.x.column_count() - design.x.column_count();
        ElasticNetFit fit{design.to_original_coefficients(Values(solution).subspan(intercept_count)),
                          intercept_count > 0 ? solution.front() : 0, lambdas_[selected_index]};
        if (!options_.keep_path) return fit;
        Vector feature_counts;
        for (Vector& coefficients : path.coefficients) {
            const Vector original = to_original_order(coefficients);
            feature_counts.push_back(static_cast<double>(count_selected_genes(original, problem_.unpenalised_count)));
            coefficients = design.to_original_coefficients(Values(original).subspan(intercept_count));
        }
        fit.tuning = make_tuning_curve("lambda", lambdas_, errors, standard_errors, feature_counts, selected_index);
        fit.path = std::move(path.coefficients);
        return fit;
    }

private:
    [[nodiscard]] PenalisedSolver make_solver(const Folds& folds, size_t first, Values start) const {
        return {problem_.likelihood,
                make_fold_lanes(folds, first, problem_.patient_indices),
                x_,
                unpenalised_count_,
                options_.alpha,
                start};
    }

    [[nodiscard]] Vector to_original_order(const Vector& solver_coefficients) const {
        Vector ordered = solver_coefficients;
        if (options_.alpha == 0) {
            ordered.resize(unpenalised_count_);
            append(ordered, multiply_matrix(axes_, Values(solver_coefficients).subspan(unpenalised_count_)));
        }
        Vector original(problem_.x.column_count());
        for (size_t k = 0; k < order_.size(); ++k) original[order_[k]] = ordered[k];
        return original;
    }

    /// The trace of I (I + l2)^-1 over the active penalised columns: their number for the lasso (Zou et al. 2007).
    [[nodiscard]] double compute_degrees_of_freedom(PenalisedSolver& solver, const Vector& solver_coefficients,
                                                    double lambda) const {
        const Indices active_indices = find_indices(solver_coefficients.size(), [&](size_t j) {
            return j >= unpenalised_count_ && solver_coefficients[j] != 0;
        });
        auto degrees_of_freedom = static_cast<double>(active_indices.size());
        const double ridge = static_cast<double>(problem_.patient_count) * lambda * (1 - options_.alpha);
        if (ridge == 0 || active_indices.empty()) return degrees_of_freedom;
        Matrix penalised_information = solver.likelihood().compute_information(x_.select_columns(active_indices), 0);
        for (size_t k = 0; k < active_indices.size(); ++k) penalised_information(k, k) += ridge;
        if (const auto factor = Cholesky::from_matrix(std::move(penalised_information))) {
            const Matrix inverse = factor->compute_inverse();
            for (size_t k = 0; k < active_indices.size(); ++k) degrees_of_freedom -= ridge * inverse(k, k);
        }
        return degrees_of_freedom;
    }

    /// The deviance has stopped improving over five lambdas, or the fit is nearly saturated.
    [[nodiscard]] bool has_plateaued(const Vector& deviances) const {
        if (deviances.size() < 5) return false;
        const double improvement = deviances[deviances.size() - 5] - deviances.back();
        return improvement < 1e-3 * (base_deviance_ - deviances.back()) || deviances.back() < 0.01 * base_deviance_;
    }

    [[nodiscard]] NetPath compute_path(const Folds& folds) const {
        PenalisedSolver solver = make_solver(folds, 0, start_);
        NetPath path;
        bool is_past_minimum = false;
        double min_deviance = infinity;
        size_t best_index = 0;
        for (size_t k = 0; k < lambda_count && !has_plateaued(path.deviances); ++k) {
            solver.solve(lambdas_[k], path_tolerance);
            Likelihood& likelihood = solver.likelihood();
            path.coefficients.push_back(solver.get_coefficients());
            path.deviances.push_back(2 * (likelihood.get_saturated_log_likelihood(0) - likelihood.log_likelihood()));
            if (!is_past_minimum) path.candidate_count = k + 1;
            if (folds.fold_count == 0) {
                path.degrees_of_freedom.push_back(
                    compute_degrees_of_freedom(solver, path.coefficients.back(), lambdas_[k]));
                // Near saturation the criteria decrease again spuriously.
                if (2 * path.degrees_of_freedom.back() > static_cast<double>(problem_.event_count)) break;
                continue;
            }
            const Vector held_out =
                select_elements(likelihood.compute_held_out_deviances(), make_index_interval(1, folds.fold_count + 1));
            path.held_out_deviances.push_back(held_out);
            if (const double total = compute_sum(held_out); total < min_deviance) {
                min_deviance = total;
                best_index = k;
            } else if (total > min_deviance + early_stop_deviance && k >= best_index + early_stop_lambda_count) {
                is_past_minimum = true;
                // For the tuning figure, continue until the error is 10% above its minimum.
                if (!options_.keep_path || total > 1.1 * min_deviance) break;
            }
        }
        return path;
    }

    /// Replaces the pilot's held-out deviances with those of all the folds.
    void evaluate_all_folds(const Folds& folds, NetPath& path) const {
        for (Vector& held_out : path.held_out_deviances) held_out.resize(folds.fold_count);
        parallel_for(count_lane_batches(folds), [&](size_t batch) {
            const size_t first = batch * FoldLanes::max_fold_count;
            PenalisedSolver solver = make_solver(folds, first, start_);
            for (size_t k = 0; k < path.held_out_deviances.size(); ++k) {
                solver.solve(lambdas_[k], path_tolerance / 10);  // the errors of many more folds accumulate
                const Vector deviances = solver.likelihood().compute_held_out_deviances();
                for (size_t fold = first; fold < std::min(folds.fold_count, first + FoldLanes::max_fold_count); ++fold)
                    path.held_out_deviances[k][fold] = deviances[fold - first + 1];
            }
        });
    }

    /// The deviance per patient, and its standard error between the folds.
    [[nodiscard]] Vector compute_held_out_errors(const NetPath& path, const Folds& folds,
                                                 Vector& standard_errors) const {
        Vector fold_sizes(folds.fold_count);
        for (size_t i = 0; i < problem_.patient_count; ++i)
            fold_sizes[folds.fold_indices[i]] += problem_.sample_size_weights[i];
        if (std::ranges::min(fold_sizes) == 0) {  // a fold without an event, as in leave-one-out
            std::ranges::fill(fold_sizes, 0);
            for (const size_t fold : folds.fold_indices) ++fold_sizes[fold];
        }
        const double total_size = compute_sum(fold_sizes);
        const auto patient_count = static_cast<double>(problem_.patient_count);
        Vector errors;
        for (const Vector& held_out : path.held_out_deviances) {
            const double total = compute_sum(held_out);
            double squares = 0;
            for (size_t fold = 0; fold < folds.fold_count; ++fold)
                if (fold_sizes[fold] > 0)
                    squares += std::pow(held_out[fold] - total * fold_sizes[fold] / total_size, 2) / fold_sizes[fold];
            errors.push_back(total / patient_count);
            standard_errors.push_back(std::sqrt(squares * total_size / static_cast<double>(folds.fold_count - 1)) /
                                      patient_count);
        }
        return errors;
    }

    [[nodiscard]] Vector compute_information_criteria(const NetPath& path) const {
        const double penalty_per_parameter =
            options_.rule == LambdaRule::aic ? 2 : std::log(compute_sum(problem_.sample_size_weights));
        Vector values = path.deviances;
        for (size_t k = 0; k < values.size(); ++k) values[k] += penalty_per_parameter * path.degrees_of_freedom[k];
        return values;
    }

    NetProblem problem_;
    ElasticNetOptions options_;
    double base_deviance_ = 0;      // of the unpenalised columns alone
    Indices order_;                 // the problem's column indices in the solver's order
    size_t unpenalised_count_ = 0;  // the unpenalised columns that are not aliased
    Matrix axes_;                   // for ridge: the solver's penalised columns are the problem's times these
    Matrix x_;
    Vector start_;
    Vector lambdas_;
};

/// glmnet divides by the standard deviation with n in its denominator.
void standardise_as_population(CentredDesign& design) {
    const auto patient_count = static_cast<double>(design.x.row_count());
    design.standardise_columns(std::sqrt((patient_count - 1) / patient_count));
}
}  // namespace

ElasticNetFit fit_cox_elastic_net(const TrainingSet& data, const Folds& folds, const ElasticNetOptions& options) {
    CentredDesign design = make_centred_design(data);
    standardise_as_population(design);
    const RiskSets risk_sets(data.y, Ties::breslow);
    CoxLikelihood likelihood(risk_sets);

    const NetTuner tuner(
        {likelihood, design.x.select_rows(risk_sets.patients()), design.covariate_count, risk_sets.patients(),
         data.y.size(), data.y.event_count(), Vector(data.y.event.begin(), data.y.event.end())},
        options);
    return tuner.tune_lambda(folds, design);
}

ElasticNetFit fit_logistic_elastic_net(const Matrix& x, Values y, const Folds& folds, const ElasticNetOptions& options,
                                       size_t covariate_count) {
    require_logistic_data(x, y);
    const auto case_count = static_cast<size_t>(compute_sum(y));
    const size_t minority_count = std::min(case_count, y.size() - case_count);
    if (minority_count < 2) throw FitError("logistic elastic net requires at least 2 samples per class");
    CentredDesign design = make_centred_design(x, {}, covariate_count);
    standardise_as_population(design);
    LogisticLikelihood likelihood(y);
    const NetTuner tuner({likelihood, prepend_intercept(design.x, y.size()), design.covariate_count + 1,
                          make_index_range(y.size()), y.size(), minority_count, Vector(y.size(), 1)},
                         options);
    ElasticNetFit fit = tuner.tune_lambda(folds, design);
    fit.intercept -= compute_mean(multiply_matrix(x, fit.coefficients));
    return fit;
}

Fit fit_elastic_net(const TrainingSet& data, double alpha, const LearnOptions& options) {
    ElasticNetFit net =
        fit_cox_elastic_net(data, make_tuning_folds(data.y, options), {alpha, options.lambda, options.keep_path});
    if (count_selected_genes(net.coefficients, data.covariate_count) == 0)
        throw FitError("the chosen penalty selects no gene: the evidence for any of them is weak");
    Fit fit = linear_fit(std::move(net.coefficients));
    fit.tuning = std::move(net.tuning);
    fit.path = std::move(net.path);
    return fit;
}
}  // namespace progsig
