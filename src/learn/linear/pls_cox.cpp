#include "learn/linear/pls_cox.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "learn/linear/adjusted_cox.hpp"
#include "learn/linear/design.hpp"
#include "learn/linear/fold_lanes.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"
#include "survival/concordance.hpp"

namespace progsig {
namespace {
constexpr size_t max_pls_component_count = 10;

/// In folds, a gene's weight is the first Newton step towards its coefficient, which avoids fitting a model per gene.
enum class PlsWeights { exact, one_step };

/// Extracts components one at a time for a subset of patients.
class PlsComponents {
public:
    PlsComponents(const CentredDesign& design, const Survival& y, const Indices& patients, PlsWeights weights)
        : weights_(weights),
          covariate_count_(design.covariate_count),
          risk_sets_(y.select_rows(patients)),
          genes_(design.x.select_columns(make_index_interval(covariate_count_, design.x.column_count()))
                     .select_rows(patients)),
          model_(risk_sets_, design.x.select_columns(make_index_range(covariate_count_))
                                 .select_rows(select_elements(patients, risk_sets_.patients()))),
          ordered_genes_(genes_.select_rows(risk_sets_.patients())) {}

    /// Returns false if the genes have no residual variance, or the model with one more component has no finite
    /// maximum.
    bool add_component() {
        if (is_finished_) return false;
        is_finished_ = true;
        // Deflating a gene by the earlier components does not change its coefficient adjusted for them, so the genes
        // are left unchanged and only the new component is orthogonalised against the earlier ones.
        Vector direction = compute_gene_weights();
        Vector component = multiply_matrix(genes_, direction);
        const double initial_squared_norm = compute_dot_product(component, component);
        for (size_t h = 0; h < components_.column_count(); ++h) {
            const double projection =
                compute_dot_product(component, components_.column(h)) / static_cast<double>(component.size());
            for (size_t i = 0; i < component.size(); ++i) component[i] -= projection * components_(i, h);
            for (size_t j = 0; j < direction.size(); ++j) direction[j] -= projection * directions_(j, h);
        }
        const double squared_norm = compute_dot_product(component, component);
        if (!(squared_norm > 1e-12 * initial_squared_norm) || !(initial_squared_norm > 1e-12)) return false;
        const double scale = std::sqrt(static_cast<double>(component.size()) / squared_norm);
        for (double& value : component) value *= scale;
        for (double& value : direction) value *= scale;
        model_.add_column(select_elements(component, risk_sets_.patients()));
        if (!model_.fit().has_converged()) return false;

        components_.append_column(component);
        directions_.append_column(direction);
        const Vector fitted = model_.fit().get_zero_filled_coefficients();
        coefficients_ = select_elements(fitted, make_index_range(covariate_count_));
        append(coefficients_, multiply_matrix(directions_, Values(fitted).subspan(covariate_count_)));
        is_finished_ = false;
        return true;
    }

    /// One for each column of the design; empty before the first component.
    [[nodiscard]] const Vector& coefficients() const { return coefficients_; }

private:
    [[nodiscard]] Vector compute_gene_weights() const {
        const CoxScores scores = model_.compute_gene_scores(ordered_genes_);
        Vector weights(ordered_genes_.column_count());
        for (size_t j = 0; j < weights.size(); ++j)
            if (scores.information[j] > 0) weights[j] = scores.score[j] / scores.information[j];
        if (weights_ == PlsWeights::one_step) return weights;

        CoxLikelihood likelihood(risk_sets_);
        Matrix x = model_.columns();
        x.append_column(ordered_genes_.column(0));
        const size_t last = x.column_count() - 1;
        for (size_t j = 0; j < weights.size(); ++j) {
            if (weights[j] == 0) continue;
            std::ranges::copy(ordered_genes_.column(j), x.column(last).begin());
            const double exact =
                maximise_likelihood(likelihood, x, model_.fit().get_zero_filled_coefficients()).coefficients[last];
            if (!std::isnan(exact)) weights[j] = exact;  // a diverging gene keeps its one-step weight
        }
        return weights;
    }

    PlsWeights weights_;
    size_t covariate_count_;
    RiskSets risk_sets_;
    Matrix genes_;
    AdjustedCox model_;
    Matrix ordered_genes_;  // the genes in the order of the risk sets
    Matrix components_;     // patients x components: orthogonal, with a mean square of 1
    Matrix directions_;     // genes x components: components = genes directions
    Vector coefficients_;
    bool is_finished_ = false;
};

Vector fit_exact_pls_coefficients(const CentredDesign& design, const Survival& y, size_t component_count) {
    PlsComponents model(design, y, make_index_range(y.size()), PlsWeights::exact);
    for (size_t h = 0; h < component_count && model.add_component();) ++h;
    if (model.coefficients().empty()) throw FitError("the model of the first component has no finite maximum");
    return design.to_original_coefficients(model.coefficients());
}

/// One fold's model and its held-out patients.
class PlsFold {
public:
    PlsFold(const CentredDesign& design, const Survival& y, const Folds& folds, size_t fold)
        : model_(design, y, folds.get_training_indices(fold), PlsWeights::one_step),
          held_out_(folds.get_held_out_indices(fold)),
          x_(design.x.select_rows(held_out_)) {}

    /// Adds a component, if there is one, and writes these patients' entries of `scores`.
    void add_component(std::span<double> scores) {
        model_.add_component();
        if (model_.coefficients().empty()) return;
        const Vector predictions = multiply_matrix(x_, model_.coefficients());
        for (size_t i = 0; i < predictions.size(); ++i) scores[held_out_[i]] = predictions[i];
    }

private:
    PlsComponents model_;
    Indices held_out_;
    Matrix x_;
};

/// 1 - C of the out-of-fold scores with 1, 2, ... components. The partial likelihood is unsuitable: it penalises the
/// inflated coefficient of a second component even where that component improves the ranking of the patients.
Vector compute_pls_errors(const CentredDesign& design, const Survival& y, const Folds& folds) {
    const ConcordanceCounter counter(y);
    const Folds pilot = make_pilot_folds(folds);
    const auto models =
        parallel_map(pilot.fold_count, [&](size_t fold) { return std::make_unique<PlsFold>(design, y, pilot, fold); });
    Vector errors;
    while (errors.size() < std::min(max_pls_component_count, design.gene_count())) {
        Vector scores(y.size());
        parallel_for(pilot.fold_count, [&](size_t fold) { models[fold]->add_component(scores); });
        errors.push_back(1 - counter.compute_c_index(scores));
        if (errors.end() - std::ranges::min_element(errors) > 3) break;  // no improvement in three components
    }
    if (pilot.fold_count == folds.fold_count) return errors;

    Matrix scores(y.size(), errors.size());
    parallel_for(folds.fold_count, [&](size_t fold) {
        PlsFold model(design, y, folds, fold);
        for (size_t h = 0; h < errors.size(); ++h) model.add_component(scores.column(h));
    });
    for (size_t h = 0; h < errors.size(); ++h) errors[h] = 1 - counter.compute_c_index(scores.column(h));
    return errors;
}
}  // namespace

Vector fit_pls_cox_coefficients(const TrainingSet& data, size_t component_count) {
    CentredDesign design = make_centred_design(data);
    design.standardise_columns();
    return fit_exact_pls_coefficients(design, data.y, component_count);
}

Fit fit_pls_cox(const TrainingSet& data, const LearnOptions& options) {
    CentredDesign design = make_centred_design(data);
    design.standardise_columns();
    const Vector errors = compute_pls_errors(design, data.y, make_tuning_folds(data.y, options));
    const size_t best = std::ranges::min_element(errors) - errors.begin();
    Fit fit = linear_fit(fit_exact_pls_coefficients(design, data.y, best + 1));
    if (options.keep_path) {
        const Indices counts = make_index_interval(1, errors.size() + 1);
        fit.tuning = make_tuning_curve("components", Vector(counts.begin(), counts.end()), errors, {},
                                       Vector(errors.size(), static_cast<double>(design.gene_count())), best);
    }
    return fit;
}
}  // namespace progsig
