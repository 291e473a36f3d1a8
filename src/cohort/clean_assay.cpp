#include "cohort/clean_assay.hpp"

#include <algorithm>

#include "cohort/data_log.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "interpret/feature_roles.hpp"
#include "interpret/scale.hpp"
#include "io/feature_ids.hpp"
#include "io/resources.hpp"
#include "io/sample_ids.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
bool has_missing_values(Values values) {
    return std::any_of(values.begin(), values.end(), [](double x) { return std::isnan(x); });
}

bool are_sample_ids(const Names& names) {
    const auto is_sample = [](const std::string& name) { return name.starts_with("GSM") || parse_barcode(name); };
    return 2 * static_cast<size_t>(std::count_if(names.begin(), names.end(), is_sample)) > names.size();
}

bool is_transposed(const Assay& assay, const Names& sample_ids) {
    if (!sample_ids.empty()) {
        const auto count_matches = [&](const Names& names) {
            const Indices matches = match_samples(names, sample_ids);
            return matches.size() - std::count(matches.begin(), matches.end(), invalid_index);
        };
        const size_t sample_match_count = count_matches(assay.samples);
        if (2 * sample_match_count > assay.samples.size()) return false;
        if (const size_t feature_match_count = count_matches(assay.features);
            feature_match_count + sample_match_count > 0)
            return feature_match_count * assay.samples.size() > sample_match_count * assay.features.size();
    }
    if (are_sample_ids(assay.samples)) return false;
    if (are_sample_ids(assay.features)) return true;
    // Samples numbered with a common prefix are the usual case and need no gene annotation look-up.
    const std::string prefix = std::ranges::max(assay.samples).substr(0, 1);
    const auto shares_prefix = [&](const std::string& name) { return name.empty() || name.starts_with(prefix); };
    if (prefix != "E" && prefix != "h" && std::all_of(assay.samples.begin(), assay.samples.end(), shares_prefix))
        return false;
    return are_gene_names(assay.samples) && !are_gene_names(assay.features);
}

void drop_clinical_features(Assay& assay, bool has_samples_in_rows, const DataLog& log) {
    const std::vector<Inference<size_t>> inferences = infer_clinical_features(assay, has_samples_in_rows);
    if (inferences.empty() || inferences.size() == assay.features.size()) return;
    std::vector<bool> is_clinical(assay.features.size());
    Names dropped;
    for (const auto& [j, origin, evidence] : inferences) {
        is_clinical[j] = true;
        dropped.push_back(assay.features[j]);
        log.exclude_item(dropped.back(), {ExclusionReason::dropped_gene, "a clinical column, not a measurement"});
        record_inference(log.results, log.label, "column " + quote_cell(dropped.back()), "traits",
                         {"not a feature", origin, evidence});
    }
    log.add_note(format_text("clinical columns are not read as genes: {}", format_truncated_list(dropped)));
    assay = assay.select_features(find_indices(is_clinical.size(), [&](size_t j) { return !is_clinical[j]; }));
}

void drop_unusable_samples(Assay& assay, bool check_missing, const DataLog& log) {
    // A sample's missingness is computed over the features observed in most samples.
    Indices missing_counts(assay.samples.size());
    size_t common_feature_count = 0;
    for (size_t j = 0; check_missing && j < assay.features.size(); ++j) {
        const Values values = assay.values.column(j);
        const size_t missing_count =
            std::count_if(values.begin(), values.end(), [](double x) { return std::isnan(x); });
        if (2 * missing_count > values.size()) continue;
        ++common_feature_count;
        for (size_t i = 0; missing_count > 0 && i < values.size(); ++i) missing_counts[i] += std::isnan(values[i]);
    }
    const NameIndex first_index(assay.samples);
    Names dropped;
    const Indices selected_indices = find_indices(assay.samples.size(), [&](size_t i) {
        const char* reason = nullptr;
        if (2 * missing_counts[i] > common_feature_count) reason = "most of its values are missing";
        if (first_index.find(assay.samples[i]) != i) reason = "its name is repeated; the first is kept";
        if (is_total_label(assay.samples[i])) reason = "a spreadsheet's total, not a sample";
        if (assay.samples[i].empty()) reason = "it has no name";
        if (reason == nullptr) return true;
        log.exclude_item(assay.samples[i], {ExclusionReason::unusable_sample, reason});
        dropped.push_back(format_text("{} ({})", quote_cell(assay.samples[i]), reason));
        return false;
    });
    if (dropped.empty()) return;
    if (selected_indices.empty())
        throw InputError("{}: no sample is usable: {}.", log.label, format_truncated_list(dropped, 3));
    log.add_warning(
        format_text("{} left out: {}", format_count(dropped.size(), "sample"), format_truncated_list(dropped, 3)));
    assay = assay.select_samples(selected_indices);
}

/// Writes the result to the first of `row_indices`.
void collapse_rows(Assay& assay, const Indices& row_indices, AssayInput::Duplicates rule) {
    const std::span<double> first_row = assay.values.column(row_indices.front());
    if (rule == AssayInput::Duplicates::highest) {
        Vector row_means;
        for (const size_t j : row_indices) {
            const Vector observed = remove_missing_values(assay.values.column(j));
            row_means.push_back(observed.empty() ? -infinity : compute_mean(observed));
        }
        const size_t best = row_indices[argsort_descending(row_means).front()];
        if (best != row_indices.front())
            std::copy_n(assay.values.column(best).begin(), first_row.size(), first_row.begin());
        return;
    }
    for (size_t i = 0; i < first_row.size(); ++i) {
        Vector observed;
        for (const size_t j : row_indices)
            if (!std::isnan(assay.values(i, j))) observed.push_back(assay.values(i, j));
        if (!observed.empty())
            first_row[i] = rule == AssayInput::Duplicates::sum ? compute_sum(observed) : compute_mean(observed);
    }
}

/// Another platform's annotation is accepted only for a manufacturer's probe IDs, which mean the same on each of its
/// platforms, and only if it names most of them. Row numbers mean something else on every platform.
void apply_id_map(FeatureNames& features, const InputSource& id_map, const std::string& platform, const DataLog& log) {
    const Names ids = features.names;
    const std::string annotation_platform = map_feature_names(features, id_map);
    if (platform.empty() || annotation_platform.empty()) return;
    const bool is_same_platform = annotation_platform == platform;
    if (!is_same_platform && (!are_probe_ids(ids) || 2 * intersect_names(features.names, ids).size() > ids.size()))
        throw InputError(
            "{}: the matrix is from platform {}, but `id_map` annotates {}. Set id_map = \"{}.annot.gz\", that "
            "platform's annotation from GEO.",
            log.label, platform, annotation_platform, platform);
    if (!is_same_platform)
        log.add_warning(
            format_text("the matrix is from platform {}, and `id_map` annotates {}, which shares its probe IDs",
                        platform, annotation_platform));
    record_inference(log.results, log.label, "annotation", "id_map",
                     {annotation_platform, Origin::format,
                      is_same_platform ? "the matrix's platform" : "shares the probe IDs of " + platform});
}

/// Cleans the feature names and drops unnamed features. Returns the original names of the remaining features.
Names resolve_feature_names(Assay& assay, const AssayInput& input, const std::string& platform, const DataLog& log) {
    FeatureNames cleaned(assay.features);
    if (!input.id_map.empty()) apply_id_map(cleaned, input.id_map, platform, log);
    clean_feature_names(cleaned, input.gene_names);
    log.add_messages(cleaned.notes, {});
    const Indices selected_indices = find_indices(cleaned.names.size(), [&](size_t j) {
        if (cleaned.names[j].empty() && input.keep_unnamed && input.id_map.empty() &&
            !is_total_label(assay.features[j]))
            cleaned.names[j] = assay.features[j];
        if (cleaned.names[j].empty())
            log.exclude_item(assay.features[j], {ExclusionReason::dropped_gene, cleaned.reasons[j]});
        return !cleaned.names[j].empty();
    });
    if (selected_indices.empty()) throw InputError("{}: no row is usable: {}.", log.label, cleaned.reasons.front());
    if (!input.id_map.empty() && !are_gene_names(assay.features) &&
        2 * intersect_names(cleaned.names, assay.features).size() > assay.features.size())
        log.add_warning("`id_map` names under half of the rows, so it may be another platform's");
    Names original_names = select_elements(assay.features, selected_indices);
    assay.features = std::move(cleaned.names);
    if (selected_indices.size() < assay.features.size()) assay = assay.select_features(selected_indices);
    return original_names;
}

void collapse_duplicate_features(Assay& assay, const Names& original_names, const AssayInput& input,
                                 const DataLog& log) {
    if (input.duplicates == AssayInput::Duplicates::sum && assay.scale >= Scale::log2)
        throw InputError("{}: values on the log scale cannot be summed. Set `duplicates` to \"mean\".", log.label);
    const NameIndex first_index(assay.features);
    std::vector<Indices> rows_by_name(original_names.size());
    for (size_t j = 0; j < original_names.size(); ++j) rows_by_name[first_index.find(assay.features[j])].push_back(j);
    const char* const rule_description = input.duplicates == AssayInput::Duplicates::highest
                                             ? "the row with the highest mean is kept"
                                         : input.duplicates == AssayInput::Duplicates::mean ? "their mean is kept"
                                                                                            : "their sum is kept";
    Names duplicate_names;
    for (const Indices& row_indices : rows_by_name) {
        if (row_indices.size() < 2) continue;
        collapse_rows(assay, row_indices, input.duplicates);
        duplicate_names.push_back(assay.features[row_indices.front()]);
        const Names spellings = compute_name_union(select_elements(original_names, row_indices), {});
        log.exclude_item(
            duplicate_names.back(),
            {ExclusionReason::merged_gene,
             format_text("{} rows have this name{}; {}", row_indices.size(),
                         spellings.size() > 1 ? " (" + format_truncated_list(spellings) + ")" : "", rule_description)});
    }
    if (duplicate_names.empty()) return;
    log.add_note(format_text("{} on several rows ({}); {}", format_count(duplicate_names.size(), "name"),
                             format_truncated_list(duplicate_names, 3), rule_description));
    assay =
        assay.select_features(find_indices(rows_by_name.size(), [&](size_t j) { return !rows_by_name[j].empty(); }));
}

/// miRNA-seq files, such as UCSC Xena's, often omit values without reads. The minimum is then about one read, and no
/// value is zero.
bool are_missing_values_zero_counts(const Assay& assay) {
    if (assay.scale == Scale::centred || detect_mirna_kind(assay.features) == MirnaKind::none) return false;
    double minimum = infinity;
    for (const double value : assay.values.values()) minimum = std::fmin(minimum, value);
    return minimum > 0 && minimum <= 1;
}

AssayInput::Missing resolve_imputation(const Assay& assay, const AssayInput& input) {
    if (input.impute != AssayInput::Missing::automatic) return input.impute;
    return are_missing_values_zero_counts(assay) ? AssayInput::Missing::zero : AssayInput::Missing::median;
}

void apply_scale_option(Assay& assay, AssayInput::ScaleOption configured_scale, Scale detected, const DataLog& log) {
    assay.scale = static_cast<Scale>(static_cast<size_t>(configured_scale) - 1);
    const Values values = assay.values.values();
    if (assay.scale <= Scale::linear && std::any_of(values.begin(), values.end(), [](double x) { return x < 0; }) &&
        detected >= Scale::log2)
        throw InputError("{}: `scale` is \"{}\", but some values are negative. They look like {} values.", log.label,
                         get_scale_name(assay.scale), get_scale_name(detected));
    if (assay.scale == Scale::log2 && std::any_of(values.begin(), values.end(), [](double x) { return x > 100; }))
        throw InputError("{}: `scale` is \"log2\", but some values are above 100. They look {}.", log.label,
                         detected == Scale::counts ? "like counts" : "linear");
}

void remove_outlier_cells(Assay& assay, const DataLog& log) {
    Names affected_features;
    for (size_t j = 0; j < assay.features.size(); ++j)
        for (double& value : assay.values.column(j)) {
            if (!(std::abs(value) > max_log2_value)) continue;
            affected_features.push_back(format_text("{:g} in {}", value, assay.features[j]));
            value = missing;
        }
    log.add_warning(format_text("values that are impossible on the log2 scale are read as missing: {}",
                                format_truncated_list(affected_features, 3)));
}

void resolve_scale(Assay& assay, const MatrixMetadata& metadata, AssayInput::ScaleOption configured_scale,
                   ValueMode mode, const DataLog& log) {
    Inference<ValueScale> inference = infer_scale(assay, metadata);
    const auto& [scale, encoding, conflict] = inference.value;
    assay.scale = scale;
    if (configured_scale != AssayInput::ScaleOption::detect) {
        apply_scale_option(assay, configured_scale, scale, log);
        inference.origin = Origin::user;
        inference.evidence = "as set";
    } else if (mode == ValueMode::as_stored) {
        if (!conflict.empty()) log.add_warning(conflict);
        if (encoding != ValueScale::Encoding::plain) assay.scale = Scale::log2;
    } else if (!conflict.empty()) {
        throw InputError("{}: {}.", log.label, conflict);
    } else if (encoding == ValueScale::Encoding::with_outliers) {
        remove_outlier_cells(assay, log);
    } else if (encoding != ValueScale::Encoding::plain) {
        const bool are_whole = encoding == ValueScale::Encoding::log_counts;
        for (double& value : assay.values.values())
            value = are_whole ? std::rint(std::exp2(value) - 1) : std::exp2(value) - 1;
        log.add_note("the values are log2(count + 1), and are converted to counts");
    }
    record_inference(log.results, log.label, "scale", "scale",
                     {std::string(get_scale_name(assay.scale)), inference.origin, inference.evidence});
}
}  // namespace

void AssayInput::declare_options(Options& options) {
    options.add_choice("scale", scale, {"detect", "counts", "linear", "log2", "centred"},
                       "What the matrix's values are");
    options.add_choice("gene_names", gene_names, {"tidy", "current", "as-given"},
                       "tidy: Ensembl and Entrez ids become symbols; current: so do aliases");
    options.add_file("id_map", id_map,
                     "Renames rows: a GEO platform annotation, a GTF file, or a table of ids and names");
    options.add_choice("duplicates", duplicates, {"highest", "mean", "sum"},
                       "Of rows with one name: the one with the highest mean, their mean, or their sum");
    options.add_choice("impute", impute, {"auto", "median", "zero", "keep"},
                       "What takes the place of a missing value; auto is zero for sequenced miRNAs, else the median");
    options.add_number("max_missing", max_missing, "Drop a gene that is missing in a larger share of samples", {0, 1});
    format.declare_options(options);
}

Assay clean_assay(Measurements measurements, const AssayInput& input, Results& results, const std::string& label,
                  const Names& sample_ids, ValueMode mode) {
    const DataLog log{results, label};
    Assay assay = std::move(measurements.assay);
    MatrixMetadata& metadata = measurements.metadata;
    if (assay.samples.empty() || assay.features.empty()) throw InputError("{}: the matrix is empty.", label);
    const bool needs_transpose = !input.format.samples_in_rows && is_transposed(assay, sample_ids);
    if (needs_transpose) {
        assay = {std::move(assay.features), std::move(assay.samples), assay.values.transpose(), assay.scale};
        log.add_note("the samples stand in rows");
    }
    drop_clinical_features(assay, needs_transpose || input.format.samples_in_rows || metadata.has_samples_in_rows, log);
    drop_unusable_samples(assay, resolve_imputation(assay, input) == AssayInput::Missing::median, log);
    metadata.is_array = metadata.is_array || are_probe_ids(assay.features);
    const Names original_names = resolve_feature_names(assay, input, metadata.platform, log);
    // The scale comes last, because totals and follow-up times would make log values look linear.
    resolve_scale(assay, metadata, input.scale, mode, log);
    collapse_duplicate_features(assay, original_names, input, log);
    log.add_note(
        format_text("{} in {}; the scale is {} ({})", format_count(assay.features.size(), "feature"),
                    format_count(assay.samples.size(), "sample"), get_scale_name(assay.scale),
                    input.scale == AssayInput::ScaleOption::detect ? "detected; `scale` overrides it" : "as set"));
    return assay;
}

Assay impute_missing_values(Assay assay, const AssayInput& input, Results& results, const std::string& label,
                            const Indices& reference_indices) {
    if (input.impute == AssayInput::Missing::keep || !has_missing_values(assay.values.values())) return assay;
    const DataLog log{results, label};
    const bool impute_zero = resolve_imputation(assay, input) == AssayInput::Missing::zero;
    const Indices row_indices = reference_indices.empty() ? make_index_range(assay.samples.size()) : reference_indices;
    size_t imputed_count = 0;
    const Indices selected_indices = find_indices(assay.features.size(), [&](size_t j) {
        const std::span<double> values = assay.values.column(j);
        if (!has_missing_values(values)) return true;
        const Vector observed = remove_missing_values(select_elements(values, row_indices));
        const size_t missing_count = row_indices.size() - observed.size();
        if (!impute_zero && (observed.empty() || missing_count > input.max_missing * row_indices.size())) {
            log.exclude_item(assay.features[j],
                             {ExclusionReason::dropped_gene, format_text("missing in {} of {}", missing_count,
                                                                         format_count(row_indices.size(), "sample"))});
            return false;
        }
        const double fill_value = impute_zero ? 0 : compute_median(observed);
        const size_t previous_count = imputed_count;
        for (double& value : values) {
            if (!std::isnan(value)) continue;
            value = fill_value;
            ++imputed_count;
        }
        log.exclude_item(assay.features[j],
                         {ExclusionReason::imputed_gene,
                          format_text("{} imputed as {}", format_count(imputed_count - previous_count, "value"),
                                      impute_zero ? "zero" : "the median")});
        return true;
    });
    if (selected_indices.empty())
        throw InputError(
            "{}: every gene is missing in more than {:g}% of samples. Raise `max_missing`, or set `impute` "
            "to \"zero\" if a missing value means no reads.",
            label, 100 * input.max_missing);
    if (imputed_count > 0)
        log.add_note(format_text("{} imputed as {} (`impute`)", format_count(imputed_count, "missing value"),
                                 impute_zero ? "zero, for no reads" : "the gene's median"));
    if (selected_indices.size() == assay.features.size()) return assay;
    log.add_note(format_text("{} left out, missing in more than {:g}% of samples",
                             format_count(assay.features.size() - selected_indices.size(), "gene"),
                             100 * input.max_missing));
    return assay.select_features(selected_indices);
}

Assay clean_measurements(Measurements measurements, const AssayInput& input, Results& results, const std::string& label,
                         ValueMode mode) {
    DataLog{results, label}.add_messages(measurements.notes, measurements.warnings);
    const Names known_samples = measurements.clinical.empty() ? Names() : measurements.assay.samples;
    return impute_missing_values(clean_assay(std::move(measurements), input, results, label, known_samples, mode),
                                 input, results, label);
}

Assay load_assay(const InputSource& source, const AssayInput& input, Results& results) {
    return clean_measurements(read_measurements(source, input.format), input, results, get_resource_label(source));
}
}  // namespace progsig
