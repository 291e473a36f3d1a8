#include "scoring/scoring.hpp"

#include <algorithm>
#include <functional>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/gene_annotation.hpp"
#include "results/exclusion.hpp"
#include "scoring/clinical_features.hpp"
#include "scoring/risk_groups.hpp"

namespace progsig {
namespace {
/// A larger change from a pair's training prevalence probably indicates the bias of a different platform.
constexpr double max_prevalence_shift = 0.3;

/// Returns each feature's values before scaling; empty if one of its genes is not measured.
std::vector<Vector> extract_unscaled_features(const std::vector<Feature>& features, const Assay& assay) {
    Names requested_genes;
    for (const Feature& feature : features)
        append(requested_genes, Names{feature.gene, feature.is_pair() ? feature.comparator_gene : feature.gene});
    Indices gene_indices = NameIndex(assay.features).find_each(requested_genes);
    if (std::find(gene_indices.begin(), gene_indices.end(), invalid_index) != gene_indices.end())
        gene_indices = get_built_in_genes().match_genes(requested_genes, assay.features);

    std::vector<Vector> columns(features.size());
    for (size_t j = 0; j < features.size(); ++j) {
        if (gene_indices[2 * j] == invalid_index || gene_indices[2 * j + 1] == invalid_index) continue;
        append(columns[j], assay.values.column(gene_indices[2 * j]));
        if (!features[j].is_pair()) continue;
        for (size_t i = 0; i < columns[j].size(); ++i)
            columns[j][i] = compute_pair_value(columns[j][i], assay.values(i, gene_indices[2 * j + 1]));
    }
    return columns;
}

void warn_on_prevalence_shift(const Signature& signature, const FeatureValues& values, const std::string& label,
                              Results& results) {
    if (signature.references.empty() || values.x.row_count() < min_self_scaling_sample_count) return;
    Names shifted;
    for (size_t j = 0; j < signature.features.size(); ++j) {
        if (!signature.features[j].is_pair()) continue;
        const double prevalence = compute_mean(values.x.column(j));
        const double training_prevalence = signature.references.front().scaling[j].mean;
        if (std::abs(prevalence - training_prevalence) > max_prevalence_shift)
            shifted.push_back(format_text("{} ({:.0f}% against {:.0f}%)", signature.features[j].get_name(),
                                          100 * prevalence, 100 * training_prevalence));
    }
    if (!shifted.empty())
        results.add_warning("signature",
                            format_text("{}: the prevalence of {} differs from training, as it does on another "
                                        "platform, so the cut-off may not hold: {}.",
                                        label, format_count(shifted.size(), "pair"), format_truncated_list(shifted)));
}
}  // namespace

double FeatureValues::compute_missing_weight(const Signature& signature) const {
    const double total = compute_sum(signature.importance);
    return total > 0 ? compute_sum(select_elements(signature.importance, missing_indices)) / total
                     : 1.0 * missing_indices.size() / x.column_count();
}

FeatureValues extract_feature_values(const Signature& signature, const Assay& assay, const Reference* reference) {
    const std::vector<Vector> columns = extract_unscaled_features(signature.features, assay);
    FeatureValues values{Matrix(assay.samples.size(), columns.size())};
    for (size_t j = 0; j < columns.size(); ++j) {
        const bool scaled = !signature.features[j].is_pair() && signature.input == Signature::Input::z_scores;
        Scaling scaling;
        if (scaled && !columns[j].empty())
            scaling = reference != nullptr ? reference->scaling[j] : compute_scaling(columns[j]);
        const bool is_missing_feature = columns[j].empty() || !(scaling.sd > 0);
        if (is_missing_feature) values.missing_indices.push_back(j);
        const double imputed_value =
            scaled || signature.references.empty() ? 0 : signature.references.front().scaling[j].mean;
        for (size_t i = 0; i < values.x.row_count(); ++i)
            values.x(i, j) = is_missing_feature ? imputed_value : scaling.to_z_score(columns[j][i]);
    }
    return values;
}

FeatureValues extract_cohort_feature_values(const Signature& signature, const Assay& assay, const Cohort& cohort,
                                            Results& results) {
    const Names features = get_feature_names(signature.features);
    if (get_feature_variable_names(features).empty()) return extract_feature_values(signature, assay);
    return extract_feature_values(signature, append_clinical_features(assay, cohort, features, results));
}

Reference compute_scaling_reference(const std::vector<Feature>& features, const Assay& assay, std::string name) {
    Reference reference{std::move(name), assay.samples.size()};
    for (const Vector& column : extract_unscaled_features(features, assay))
        reference.scaling.push_back(column.empty() ? Scaling{0, 0} : compute_scaling(column));
    return reference;
}

bool needs_scaling(const Signature& signature) {
    return signature.input == Signature::Input::z_scores &&
           !std::all_of(signature.features.begin(), signature.features.end(), std::mem_fn(&Feature::is_pair));
}

void check_feature_coverage(const Signature& signature, const FeatureValues& values, const std::string& label,
                            double max_missing_weight, Results& results) {
    warn_on_prevalence_shift(signature, values, label, results);
    if (values.missing_indices.empty()) return;
    const double total = compute_sum(signature.importance);
    Names missing_labels;
    for (const size_t k : argsort_descending(select_elements(signature.importance, values.missing_indices))) {
        const size_t j = values.missing_indices[k];
        const std::string weight_label = format_text("{:.2g}%", total > 0 ? 100 * signature.importance[j] / total : 0);
        missing_labels.push_back(format_text("{} ({})", signature.features[j].get_name(), weight_label));
        add_exclusion(results, label, signature.features[j].get_name(),
                      {ExclusionReason::dropped_gene,
                       format_text("in the model, with {} of its weight, but missing or constant here", weight_label)});
    }
    const double weight = values.compute_missing_weight(signature);
    const std::string message = format_text(
        "{} lacks {} of the model's {}, with {:.1f}% of its weight: {}", label, values.missing_indices.size(),
        format_count(signature.features.size(), "feature"), 100 * weight, format_truncated_list(missing_labels));
    if (weight > max_missing_weight)
        throw InputError("{}. The limit is {:.3g}% (max_missing_weight). A gene that is constant counts as missing.{}",
                         message, 100 * max_missing_weight,
                         values.missing_indices.size() == signature.features.size()
                             ? " If the file names its rows in another way, give `id_map`."
                             : "");
    results.add_warning("signature", message + ". They count as average.");
}

ScoredCohort score_cohort(const Signature& signature, const Cohort& cohort, Results& results,
                          double max_missing_weight) {
    const CohortAssay* assay = cohort.find_assay(signature.assay);
    if (assay == nullptr && cohort.assays.size() == 1 && signature.assay != "expression" &&
        cohort.assays.front().name == "expression")
        assay = &cohort.assays.front();
    if (assay == nullptr) throw InputError("{} has no assay '{}'.", cohort.name, signature.assay);
    const FeatureValues values = extract_cohort_feature_values(signature, assay->tumours, cohort, results);
    check_feature_coverage(signature, values, cohort.name, max_missing_weight, results);
    if (needs_scaling(signature) && values.x.row_count() < min_self_scaling_sample_count)
        results.add_warning(
            "signature", format_text("{} has only {} to scale its genes by, so its risk groups are rough.", cohort.name,
                                     format_count(values.x.row_count(), "patient")));

    const Indices sample_indices = NameIndex(assay->tumours.samples).find_each(cohort.patients);
    const Indices patient_indices =
        find_indices(sample_indices.size(), [&](size_t i) { return sample_indices[i] != invalid_index; });
    const Matrix x = values.x.select_rows(select_elements(sample_indices, patient_indices));
    ScoredCohort scored{cohort.select_patients(patient_indices), Basis::external, compute_scores(signature.scorer, x)};
    std::stable_partition(scored.cohort.endpoints.begin(), scored.cohort.endpoints.end(),
                          [&](const Endpoint& endpoint) { return endpoint.name == signature.outcome_name; });
    scored.group = assign_risk_groups(scored.score, signature.cut_off);
    const Indices order = argsort_descending(signature.importance);
    scored.features = {scored.cohort.patients, select_elements(get_feature_names(signature.features), order),
                       x.select_columns(order), Scale::centred};
    return scored;
}
}  // namespace progsig
