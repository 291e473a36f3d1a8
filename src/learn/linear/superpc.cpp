#include "learn/linear/superpc.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "learn/linear/adjusted_cox.hpp"
#include "learn/linear/design.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
constexpr size_t superpc_threshold_count = 20;
constexpr double superpc_min_gene_count = 5;

Vector compute_magnitudes(Vector values) {
    for (double& value : values) value = std::abs(value);
    return values;
}

/// The first principal axis of the first columns of x, by power iteration from a nearby one.
class LeadingAxis {
public:
    explicit LeadingAxis(Matrix x)
        : x_(std::move(x)), gram_(x_.column_count() <= x_.row_count() ? compute_gram_matrix(x_) : Matrix()) {}

    /// Refines `axis`, whose length is the number of columns, and returns the component's sum of squares.
    double refine_axis(Vector& axis) const {
        double eigenvalue = 0;
        for (size_t iteration = 0; iteration < 200; ++iteration) {
            const Vector next = multiply_by_gram(axis);
            eigenvalue = std::sqrt(compute_dot_product(next, next));
            if (!(eigenvalue > 0)) return 0;
            double change = 0;
            for (size_t j = 0; j < axis.size(); ++j) {
                const double entry = next[j] / eigenvalue;
                change += (entry - axis[j]) * (entry - axis[j]);
                axis[j] = entry;
            }
            if (change < 1e-7) break;
        }
        return eigenvalue;
    }

private:
    [[nodiscard]] Vector multiply_by_gram(const Vector& axis) const {
        Vector result(axis.size());
        if (gram_.row_count() > 0) {
            for (size_t k = 0; k < axis.size(); ++k) add_scaled_vector(result, axis[k], gram_.column(k));
            return result;
        }
        Vector component(x_.row_count());
        for (size_t k = 0; k < axis.size(); ++k) add_scaled_vector(component, axis[k], x_.column(k));
        for (size_t j = 0; j < axis.size(); ++j) result[j] = compute_dot_product(x_.column(j), component);
        return result;
    }

    Matrix x_;
    Matrix gram_;  // empty when there are more columns than rows
};

class SupervisedComponent {
public:
    explicit SupervisedComponent(const TrainingSet& data)
        : y_(data.y),
          design_(make_centred_design(data)),
          clinical_(design_.x.select_columns(make_index_range(design_.covariate_count))),
          genes_(design_.x.select_columns(make_index_interval(design_.covariate_count, design_.x.column_count()))),
          scores_(compute_regularised_scores(compute_raw_scores(RiskSets(y_, Ties::breslow), genes_))) {}

    [[nodiscard]] Vector get_feature_scores() const {
        Vector design_values(design_.covariate_count);
        append(design_values, scores_);
        return design_.to_original_coefficients(design_values);
    }

    [[nodiscard]] Indices select_genes_by_threshold(double threshold) const {
        return find_indices(scores_.size(), [&](size_t j) { return std::abs(scores_[j]) >= threshold; });
    }

    [[nodiscard]] Vector fit_coefficients(double threshold) const {
        const Indices selected_indices = select_genes_by_threshold(threshold);
        if (selected_indices.empty()) throw FitError("no gene reaches the threshold {:.3g}", threshold);
        const Matrix x = genes_.select_columns(selected_indices);
        const Matrix axis = compute_principal_axes(x, 1);
        const RiskSets risk_sets(y_);
        const AdjustedCox model(
            risk_sets, concatenate_columns(clinical_, multiply_matrix(x, axis)).select_rows(risk_sets.patients()));
        Vector design_values = model.fit().get_zero_filled_coefficients();
        const double slope = design_values.back();
        if (!model.fit().has_converged() || slope == 0)
            throw FitError("the model of the component has no finite maximum");
        design_values.pop_back();
        design_values.resize(design_.x.column_count());
        for (size_t k = 0; k < selected_indices.size(); ++k)
            design_values[design_.covariate_count + selected_indices[k]] = slope * axis(k, 0);
        return design_.to_original_coefficients(design_values);
    }

    /// Ascending; a single one where there are too few genes to choose among.
    [[nodiscard]] Vector make_thresholds() const {
        const Vector magnitudes = compute_magnitudes(scores_);
        const double min_threshold = std::ranges::min(magnitudes);
        const double probability = 1 - superpc_min_gene_count / static_cast<double>(magnitudes.size());
        if (probability <= 0) return {min_threshold};
        const double max_threshold = compute_quantile(magnitudes, probability);
        Vector values(superpc_threshold_count);
        for (size_t k = 0; k < values.size(); ++k)
            values[k] = std::lerp(min_threshold, max_threshold, static_cast<double>(k) / (superpc_threshold_count - 1));
        return values;
    }

    /// For each threshold, the score z of the out-of-fold component
    /// (pre-validation: Tibshirani and Efron 2002).
    [[nodiscard]] Vector prevalidate_thresholds(const Vector& thresholds, const Folds& folds) const {
        Matrix components(y_.size(), thresholds.size());
        parallel_for(folds.fold_count, [&](size_t fold) {
            const Indices held_out = folds.get_held_out_indices(fold);
            const Matrix predictions = multiply_matrix(genes_.select_rows(held_out),
                                                       compute_fold_axes(folds.get_training_indices(fold), thresholds));
            for (size_t k = 0; k < thresholds.size(); ++k)
                for (size_t i = 0; i < held_out.size(); ++i) components(held_out[i], k) = predictions(i, k);
        });
        const CoxScores scores = compute_raw_scores(RiskSets(y_), components);
        Vector z(thresholds.size());
        for (size_t k = 0; k < z.size(); ++k) z[k] = scores.get_z_score(k);
        return z;
    }

private:
    [[nodiscard]] CoxScores compute_raw_scores(const RiskSets& risk_sets, const Matrix& x) const {
        if (design_.covariate_count == 0) return cox_scores(x, risk_sets);
        return AdjustedCox(risk_sets, clinical_.select_rows(risk_sets.patients()))
            .compute_gene_scores(x.select_rows(risk_sets.patients()));
    }

    static Vector compute_regularised_scores(const CoxScores& raw) {
        Vector scores = raw.information;
        for (double& value : scores) value = std::sqrt(value);
        const double s0 = compute_median(scores);
        for (size_t j = 0; j < scores.size(); ++j) scores[j] = scores[j] > 0 ? raw.score[j] / (scores[j] + s0) : 0;
        return scores;
    }

    /// Genes x thresholds: the weights of each component on `patients`, normalised and signed to increase with hazard.
    [[nodiscard]] Matrix compute_fold_axes(const Indices& patients, const Vector& thresholds) const {
        const CoxScores raw = compute_raw_scores(RiskSets(y_, patients, Ties::breslow), genes_);
        const Vector scores = compute_regularised_scores(raw);
        const Indices order = argsort_descending(compute_magnitudes(scores));
        const LeadingAxis leading(genes_.select_rows(patients).select_columns(order));
        Matrix axes(order.size(), thresholds.size());
        Vector axis;
        double sum_of_squares = 0;
        for (size_t k = thresholds.size(); k-- > 0;) {
            const size_t previous_size = axis.size();
            // New genes start with small non-zero weights, in case they form a separate block with more variance.
            while (axis.empty() ||
                   (axis.size() < order.size() && std::abs(scores[order[axis.size()]]) >= thresholds[k]))
                axis.push_back(0.1 * scores[order[axis.size()]]);
            if (axis.size() > previous_size) sum_of_squares = leading.refine_axis(axis);
            if (sum_of_squares == 0) continue;
            double score = 0;
            for (size_t j = 0; j < axis.size(); ++j) score += axis[j] * raw.score[order[j]];
            const double scale = std::copysign(1 / std::sqrt(sum_of_squares), score);
            for (size_t j = 0; j < axis.size(); ++j) axes(order[j], k) = scale * axis[j];
        }
        return axes;
    }

    const Survival& y_;
    CentredDesign design_;
    Matrix clinical_;
    Matrix genes_;
    Vector scores_;
};
}  // namespace

Vector compute_superpc_gene_scores(const TrainingSet& data) {
    return SupervisedComponent(data).get_feature_scores();
}

Vector fit_superpc_coefficients(const TrainingSet& data, double threshold) {
    return SupervisedComponent(data).fit_coefficients(threshold);
}

Fit fit_superpc(const TrainingSet& data, const LearnOptions& options) {
    const SupervisedComponent component(data);
    const Vector thresholds = component.make_thresholds();
    if (thresholds.size() == 1) return linear_fit(component.fit_coefficients(thresholds.front()));
    Vector errors = component.prevalidate_thresholds(thresholds, make_tuning_folds(data.y, options));
    for (double& z : errors) z = -z;
    const size_t best = std::ranges::min_element(errors) - errors.begin();
    Fit fit = linear_fit(component.fit_coefficients(thresholds[best]));
    if (options.keep_path) {
        Vector feature_counts(thresholds.size());
        for (size_t k = 0; k < feature_counts.size(); ++k)
            feature_counts[k] = static_cast<double>(component.select_genes_by_threshold(thresholds[k]).size());
        fit.tuning = make_tuning_curve("threshold", thresholds, errors, {}, feature_counts, best);
    }
    return fit;
}
}  // namespace progsig
