#include "study/jobs/predict.hpp"

#include <algorithm>
#include <filesystem>

#include "cohort/prepare.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "io/sample_ids.hpp"
#include "results/exclusion.hpp"
#include "results/tables/commands.hpp"
#include "scoring/clinical_features.hpp"
#include "scoring/scoring.hpp"
#include "study/jobs/patient_sheet_tables.hpp"

namespace progsig {
namespace {
/// With a reference from the same platform, the median gene is within a few standard deviations of its mean.
constexpr double max_median_z = 4;
constexpr double warning_median_z = 1;

std::string format_reference_choices(const Signature& signature) {
    return format_text("--reference with {}a file of at least {} tumours from the same platform",
                       signature.references.empty() ? ""
                                                    : format_text("a cohort stored in the model ({}) or ",
                                                                  join_strings(get_names(signature.references))),
                       min_self_scaling_sample_count);
}

std::optional<Reference> load_requested_reference(const Signature& signature, const PredictOptions& options,
                                                  Results& results) {
    if (options.reference.empty()) return {};
    if (const Reference* stored = find_by_name(signature.references, options.reference.path())) return *stored;
    if (options.reference.data() == nullptr && !std::filesystem::exists(options.reference.path()))
        throw InputError("the reference '{}' is neither a file nor a stored cohort. Specify {}.", options.reference,
                         format_reference_choices(signature));
    const Assay assay =
        prepare_for_scoring(load_assay(options.reference, options.input, results), "the reference", options, results);
    if (assay.samples.size() < min_self_scaling_sample_count)
        throw InputError("the reference has {}; at least {} are required.",
                         format_count(assay.samples.size(), "sample"), min_self_scaling_sample_count);
    Reference reference = compute_scaling_reference(signature.features, assay, options.reference.label());
    // Age or stage does not depend on the platform.
    for (size_t j = 0; j < signature.features.size() && !signature.references.empty(); ++j)
        if (is_clinical_feature(signature.features[j].gene))
            reference.scaling[j] = signature.references.front().scaling[j];
    return reference;
}

/// A reference from another platform or scale would shift every score, and with it every group and estimate.
void check_same_scale(const Signature& signature, const FeatureValues& values, const std::string& label,
                      const Reference& reference, Results& results) {
    Vector distances;
    for (size_t j = 0; j < values.x.column_count(); ++j)
        if (!signature.features[j].is_pair() &&
            !std::binary_search(values.missing_indices.begin(), values.missing_indices.end(), j))
            distances.push_back(std::abs(compute_median(values.x.column(j))));
    const double median_z = compute_median(distances);
    const std::string message = format_text("{}: the typical gene lies {:.1f} standard deviations from its mean in {}",
                                            label, median_z, reference.name);
    if (median_z > max_median_z)
        throw InputError(
            "{}, so the two are on different scales. Use a reference from the same platform and processing.", message);
    if (median_z > warning_median_z * (values.x.row_count() < min_self_scaling_sample_count ? 2 : 1))
        results.add_warning("signature", message + ". If the platforms differ, the groups and estimates do not hold.");
}

Table make_prediction_table(const Signature& signature, const Names& samples, Values scores, Values horizons,
                            bool with_probability) {
    Names columns;
    for (const double years : horizons) columns.push_back(format_text("survival_{}y", years));
    if (with_probability) columns.emplace_back("probability");
    Table table(schema::predictions, columns);
    for (size_t i = 0; i < samples.size(); ++i) {
        std::vector<Cell> row = {samples[i], scores[i]};
        row.push_back(std::isnan(signature.cut_off) ? Cell() : Cell(scores[i] > signature.cut_off ? "high" : "low"));
        for (const double years : horizons) row.emplace_back(signature.risk.predict_survival(scores[i], years));
        if (with_probability) row.emplace_back(signature.calibration.predict_probability(scores[i]));
        table.add_row(std::move(row));
    }
    return table;
}
}  // namespace

void declare_options(Options& options, PredictOptions& predict_options) {
    options.add_file_or_keyword("reference", predict_options.reference, any_keyword,
                                "Scale genes by a cohort stored in the model, or by a file from the same platform");
    options.add_number_list("horizons", predict_options.horizons, "Years at which to estimate survival", {0, 200});
    options.add_number("max_missing_weight", predict_options.max_missing_weight,
                       "Refuse if a larger share of the model's weight is on missing genes", {0, 1});
    options.add_file_list("clinical", predict_options.clinical,
                          "The clinical table, for a classifier that reads traits");
    options.add_string_list("traits", predict_options.clinical_columns,
                            "Where those traits stand in it, as NAME=COLUMN");
    predict_options.input.declare_options(options);
    declare_options(options, predict_options.preparation);
}

Assay prepare_for_scoring(Assay assay, const std::string& label, const PredictOptions& options, Results& results) {
    const Indices tumour_indices = find_indices(assay.samples.size(), [&](size_t i) {
        const auto barcode = parse_barcode(assay.samples[i]);
        if (barcode && barcode->is_normal())
            add_exclusion(results, label, assay.samples[i], {ExclusionReason::normal_tissue, "normal tissue"});
        return !barcode || !barcode->is_normal();
    });
    if (tumour_indices.empty()) throw InputError("{} has only normal samples, and the model scores tumours.", label);
    if (tumour_indices.size() < assay.samples.size()) assay = assay.select_samples(tumour_indices);
    return prepare_assay(std::move(assay), options.preparation, label, results);
}

Results predict(Signature signature, const Assay& assay, const std::string& label, const PredictOptions& options) {
    Results results;
    const std::optional<Reference> reference = load_requested_reference(signature, options, results);
    const bool is_relative = needs_scaling(signature) && !reference;
    if (is_relative && assay.samples.size() < min_self_scaling_sample_count)
        throw InputError("{} has {}, too few for within-cohort standardisation. Specify {}.", label,
                         format_count(assay.samples.size(), "sample"), format_reference_choices(signature));
    const std::optional<Assay> assay_with_variables = read_clinical_features(
        assay, options.clinical, options.clinical_columns, get_feature_names(signature.features), label, results);
    const FeatureValues values = extract_feature_values(signature, assay_with_variables ? *assay_with_variables : assay,
                                                        reference ? &*reference : nullptr);
    check_feature_coverage(signature, values, label, options.max_missing_weight, results);
    if (reference && needs_scaling(signature)) check_same_scale(signature, values, label, *reference, results);
    if (is_relative)
        results.add_note("signature",
                         format_text("Genes were scaled within {}, so scores and groups are relative to its "
                                     "samples. Absolute estimates need --reference.",
                                     label));

    const bool has_reference_baseline = reference && !reference->risk.times.empty();
    if (has_reference_baseline) {
        signature.risk = reference->risk;
        signature.outcome_name = reference->outcome;
    }
    if (!is_relative && !signature.risk.times.empty()) {
        const std::string& source = signature.provenance["baseline"] =
            has_reference_baseline ? reference->name : "the train cohorts";
        results.add_note("signature",
                         format_text("Survival ({}) rests on the baseline of {}.", signature.outcome_name, source));
    }
    const Values horizons = is_relative || signature.risk.times.empty() ? Values() : Values(options.horizons);
    for (const double years : horizons)
        if (years > signature.risk.times.back())
            results.add_note("signature",
                             format_text("Survival at {} years is NA: the model's follow-up reaches {:.1f}.", years,
                                         signature.risk.times.back()));
    results.add_table(schema::predictions,
                      make_prediction_table(signature, assay.samples, compute_scores(signature.scorer, values.x),
                                            horizons, !is_relative && !std::isnan(signature.calibration.slope)));
    if (options.include_patient_sheets)
        results.merge(make_patient_sheet_tables(signature, assay.samples, values.x, horizons,
                                                is_relative
                                                    ? label + " itself, so the result is relative to its samples"
                                                : needs_scaling(signature) ? reference.value().name
                                                                           : "nothing: the model needs no scaling"));
    return results;
}
}  // namespace progsig
