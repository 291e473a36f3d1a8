#include "study/jobs/patient_sheet_tables.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "results/tables/commands.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
constexpr size_t sheet_curve_step_count = 50;
constexpr size_t max_sheet_features = 14;

Table make_sheet_metadata_table(const Signature& signature, const std::string& scaling_reference) {
    TypedTable metadata(schema::sheet_facts);
    metadata.add_row({"Model", signature.model + ", " + format_count(signature.features.size(), "feature")});
    metadata.add_row({"Outcome", signature.outcome_name});
    for (const auto& [key, label] : {std::pair{"data", "Data"},
                                     {"fitted_to", "Fitted to"},
                                     {"patients", "Patients"},
                                     {"events", "Events"},
                                     {"chosen_in", "Chosen in"},
                                     {"baseline", "Baseline survival of"}})
        if (const auto match = signature.provenance.find(key); match != signature.provenance.end())
            metadata.add_row({label, match->second});
    metadata.add_row({"Genes scaled by", scaling_reference});
    return metadata;
}

void add_survival_rows(TypedTable<schema::sheet_survival_columns>& table, const AbsoluteRisk& risk,
                       const std::string& sample, double risk_score, Values horizons) {
    const double end_time = std::min(risk.times.back(), *std::ranges::max_element(horizons));
    Vector times(horizons.begin(), horizons.end());
    for (size_t step = 0; step <= sheet_curve_step_count; ++step)
        times.push_back(end_time * (1.0 * step / sheet_curve_step_count));
    for (const size_t k : argsort_ascending(times))
        table.add_row({sample, times[k], risk.predict_survival(risk_score, times[k]),
                       risk.predict_survival(risk.centre, times[k]), k < horizons.size()});
}

void add_feature_rows(TypedTable<schema::sheet_features_columns>& table, const Signature& signature,
                      const std::string& sample, const Vector& values) {
    const auto* linear = std::get_if<LinearScorer>(&signature.scorer);
    Vector magnitudes(values.size());
    for (size_t j = 0; j < magnitudes.size(); ++j)
        magnitudes[j] = std::abs(values[j] * (linear != nullptr ? linear->coefficients[j] : 1));
    Indices order = argsort_descending(magnitudes);
    order.resize(std::min(order.size(), max_sheet_features));
    for (const size_t j : order)
        table.add_row({sample, signature.features[j].get_name(), values[j],
                       linear != nullptr ? values[j] * linear->coefficients[j] : missing});
}
}  // namespace

Results make_patient_sheet_tables(const Signature& signature, const Names& samples, const Matrix& x, Values horizons,
                                  const std::string& scaling_reference) {
    const Vector scores = compute_scores(signature.scorer, x);
    TypedTable patients(schema::sheet_patients);
    TypedTable survival(schema::sheet_survival);
    TypedTable features(schema::sheet_features);
    for (size_t i = 0; i < samples.size(); ++i) {
        const char* group = scores[i] > signature.cut_off ? "high" : "low";
        patients.add_row({samples[i], scores[i], std::isnan(signature.cut_off) ? Cell() : group, signature.cut_off});
        if (!horizons.empty()) add_survival_rows(survival, signature.risk, samples[i], scores[i], horizons);
        add_feature_rows(features, signature, samples[i], x.copy_row(i));
    }
    Results results;
    results.add_table(schema::sheet_facts, make_sheet_metadata_table(signature, scaling_reference));
    results.add_table(schema::sheet_patients, patients);
    results.add_table(schema::sheet_survival, survival);
    results.add_table(schema::sheet_features, features);
    return results;
}
}  // namespace progsig
