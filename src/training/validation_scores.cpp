#include "training/validation_scores.hpp"

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "survival/concordance.hpp"

namespace progsig {
namespace {
constexpr size_t selection_bootstrap_count = 300;

bool has_comparable_pair(const Survival& y) {
    return !std::isnan(ConcordanceCounter(y).compute_c_index(Vector(y.size())));
}

std::string describe_validation_scheme(const ValidationScores& validation_scores) {
    if (!validation_scores.external) return "cross-validation of the whole procedure; no external cohort";
    return format_count(validation_scores.cohorts.size(), "validate cohort") +
           (validation_scores.refitted ? ", each scored by a refit without it" : ", not used in fitting");
}

/// Returns the variance of the difference between one model's C-index and the mean C-index of all models.
double compute_model_specific_variance(const CohortScores& cohort, const Indices& model_indices, size_t model_index) {
    Vector influence = cohort.c_indices[model_index].influence;
    for (const size_t other : model_indices)
        for (size_t i = 0; i < influence.size(); ++i)
            influence[i] -= cohort.c_indices[other].influence[i] / model_indices.size();
    return compute_dot_product(influence, influence);
}

/// Evaluates in each cohort the model selected on the other cohorts. This makes the cohorts dependent, as refitting
/// does, but only through the model-specific component of the error.
CIndexEstimate estimate_by_nested_cohort_selection(const ValidationScores& validation_scores,
                                                   const Indices& model_indices) {
    const Vector weights = validation_scores.compute_cohort_weights();
    double value = 0;
    double variance = 0;
    for (size_t k = 0; k < weights.size(); ++k) {
        const CohortScores& cohort = validation_scores.cohorts[k];
        const size_t selected_index = validation_scores.find_best_model(model_indices, k);
        const double cohort_variance = std::pow(cohort.c_indices[selected_index].standard_error, 2);
        const double dependent_variance =
            validation_scores.refitted
                ? cohort_variance
                : std::min(cohort_variance, compute_model_specific_variance(cohort, model_indices, selected_index));
        value += weights[k] * cohort.c_indices[selected_index].value;
        variance += weights[k] * weights[k] * (cohort_variance + (refit_variance_factor - 1) * dependent_variance);
    }
    return {{value, std::sqrt(variance)},
            describe_validation_scheme(validation_scores) + ", each left out of the choice of model",
            SelectionCorrection::nested_cohorts};
}

/// Bootstrap bias correction (Tsamardinos et al. 2018): select on in-bag patients, evaluate on out-of-bag patients.
CIndexEstimate estimate_by_selection_bootstrap(const ValidationScores& validation_scores, const Indices& model_indices,
                                               std::uint64_t seed) {
    Survival y;
    Matrix scores(0, model_indices.size());
    for (const CohortScores& cohort : validation_scores.cohorts) {
        y.append_stratum(cohort.y);
        scores.append_rows(cohort.scores.select_columns(model_indices));
    }
    const ConcordanceCounter counter(y);
    const auto ranks =
        parallel_map(model_indices.size(), [&](size_t m) { return compute_score_ranks(scores.column(m)); });
    const Vector out_of_bag_c_indices =
        remove_missing_values(parallel_map(selection_bootstrap_count, [&](size_t replicate) {
            Vector in_bag_weights(y.size());
            Vector out_of_bag_weights(y.size(), 1);
            for (const size_t i : Random(seed, "choice bootstrap", replicate).draw_bootstrap_sample(y.size())) {
                ++in_bag_weights[i];
                out_of_bag_weights[i] = 0;
            }
            size_t best_index = 0;
            double best_c = 0;
            for (size_t m = 0; m < model_indices.size(); ++m)
                if (const double c = counter.compute_c_index(ranks[m], in_bag_weights); c > best_c) {
                    best_index = m;
                    best_c = c;
                }
            return counter.compute_c_index(ranks[best_index], out_of_bag_weights);
        }));
    const double best_model_standard_error =
        estimate_c_index(validation_scores, validation_scores.find_best_model(model_indices)).standard_error;
    return {{compute_mean(out_of_bag_c_indices),
             std::fmax(compute_standard_deviation(out_of_bag_c_indices), best_model_standard_error)},
            describe_validation_scheme(validation_scores) + "; the choice of model corrected by bootstrap",
            SelectionCorrection::bootstrap};
}
}  // namespace

double ValidationScores::compute_mean_c_index(size_t model_index, size_t excluded_cohort_index) const {
    Vector values;
    for (size_t k = 0; k < cohorts.size(); ++k)
        if (k != excluded_cohort_index) values.push_back(cohorts[k].c_indices[model_index].value);
    return compute_mean(values);
}

Vector ValidationScores::compute_cohort_weights() const {
    Vector weights;
    weights.reserve(cohorts.size());
    for (const CohortScores& cohort : cohorts) weights.push_back(cohort.y.event_count());
    const double event_count = compute_sum(weights);
    for (double& weight : weights) weight /= event_count;
    return weights;
}

double ValidationScores::compute_weighted_c_index(size_t model_index) const {
    return estimate_c_index(*this, model_index).value;
}

size_t ValidationScores::find_best_model(const Indices& model_indices, size_t excluded_cohort_index) const {
    size_t best_index = model_indices.front();
    for (const size_t model_index : model_indices)
        if (compute_mean_c_index(model_index, excluded_cohort_index) >
            compute_mean_c_index(best_index, excluded_cohort_index))
            best_index = model_index;
    return best_index;
}

bool ValidationScores::is_difference_nonsignificant(size_t first, size_t second) const {
    double difference = 0;
    double variance = 0;
    for (const CohortScores& cohort : cohorts) {
        const NormalEstimate cohort_difference =
            compute_paired_difference(cohort.c_indices[first], cohort.c_indices[second]);
        difference += cohort_difference.value;
        variance += cohort_difference.standard_error * cohort_difference.standard_error;
    }
    return std::abs(difference) <= z_95 * std::sqrt(variance * (refitted ? refit_variance_factor : 1));
}

Role get_evaluation_role(const Dataset& data) {
    for (const Indices& row_indices : make_validation_cohort_folds(data))
        if (has_comparable_pair(data.select_outcome(row_indices))) return Role::validate;
    return Role::train;
}

void add_cohort_scores(ValidationScores& validation_scores, CohortScores cohort) {
    if (!has_comparable_pair(cohort.y)) return;
    cohort.c_indices = parallel_map(cohort.scores.column_count(), [&](size_t m) {
        const Values scores = cohort.scores.column(m);
        return std::isnan(scores.front()) ? Accuracy{} : compute_concordance(scores, cohort.y);
    });
    validation_scores.cohorts.push_back(std::move(cohort));
}

ValidationScores compute_validation_scores(const Dataset& data, const ModelFits& model_fits, Role role) {
    ValidationScores validation_scores{.external = role == Role::validate};
    for (const Dataset::Partition& partition : data.partitions) {
        if (partition.role != role) continue;
        CohortScores cohort{partition.name, partition.row_indices, data.select_outcome(partition.row_indices)};
        for (size_t m = 0; m < model_fits.models.size(); ++m)
            cohort.scores.append_column(model_fits.get_out_of_sample_scores(partition.row_indices, m));
        validation_scores.refitted = !model_fits.is_excluded_from_fit(partition.row_indices.front());
        add_cohort_scores(validation_scores, std::move(cohort));
    }
    return validation_scores;
}

CIndexEstimate estimate_c_index(const ValidationScores& validation_scores, size_t model_index) {
    const Vector weights = validation_scores.compute_cohort_weights();
    double value = 0;
    double variance = 0;
    for (size_t k = 0; k < weights.size(); ++k) {
        const Accuracy& c = validation_scores.cohorts[k].c_indices[model_index];
        value += weights[k] * c.value;
        variance += std::pow(weights[k] * c.standard_error, 2);
    }
    return {{value, std::sqrt(variance * (validation_scores.refitted ? refit_variance_factor : 1))},
            describe_validation_scheme(validation_scores)};
}

CIndexEstimate estimate_corrected_c_index(const ValidationScores& validation_scores, const Indices& model_indices,
                                          std::uint64_t seed) {
    if (model_indices.size() == 1) return estimate_c_index(validation_scores, model_indices.front());
    if (validation_scores.external && validation_scores.cohorts.size() > 1)
        return estimate_by_nested_cohort_selection(validation_scores, model_indices);
    return estimate_by_selection_bootstrap(validation_scores, model_indices, seed);
}

CIndexEstimate estimate_selection_set_c_index(const ValidationScores& validation_scores, size_t model_index) {
    double variance = 0;
    for (const CohortScores& cohort : validation_scores.cohorts)
        variance += std::pow(cohort.c_indices[model_index].standard_error, 2);
    return {
        {validation_scores.compute_mean_c_index(model_index), std::sqrt(variance) / validation_scores.cohorts.size()},
        validation_scores.external ? "the mean in the validate cohorts that chose it"
                                   : "in the cross-validation that chose it"};
}
}  // namespace progsig
