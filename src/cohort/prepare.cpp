#include "cohort/prepare.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "io/gene_annotation.hpp"
#include "io/resources.hpp"
#include "io/text_table.hpp"
#include "omics/combat.hpp"
#include "omics/normalise.hpp"
#include "results/exclusion.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
using Normalise = PreparationOptions::Normalise;

/// In the order of Biotype.
Names list_biotype_names() {
    Names names;
    for (const size_t k : make_index_range(static_cast<size_t>(Biotype::other) + 1))
        names.emplace_back(get_biotype_name(static_cast<Biotype>(k)));
    return names;
}

/// Applies `adjust` to all rows, but takes the reference rows from a separate application to those rows alone.
template <class Adjust>
Matrix adjust_with_isolated_reference(size_t row_count, const Indices& reference_indices, Adjust adjust) {
    Matrix adjusted = adjust(make_index_range(row_count));
    if (reference_indices.empty() || reference_indices.size() == row_count) return adjusted;
    const Matrix reference_values = adjust(reference_indices);
    for (size_t j = 0; j < adjusted.column_count(); ++j)
        for (size_t k = 0; k < reference_indices.size(); ++k)
            adjusted(reference_indices[k], j) = reference_values(k, j);
    return adjusted;
}

void require_complete(const Matrix& values, const std::string& label) {
    if (std::ranges::any_of(values.values(), [](double x) { return std::isnan(x); }))
        throw InputError("{}: missing values cannot be normalised. Set impute to median or zero", label);
}

/// Prepares one assay and records the steps applied.
class AssayPreparer {
public:
    AssayPreparer(Assay assay, const PreparationOptions& settings, std::string label, Results& results,
                  const Indices& reference_indices)
        : assay_(std::move(assay)),
          settings_(settings),
          label_(std::move(label)),
          results_(results),
          reference_indices_(reference_indices.empty() ? make_index_range(assay_.samples.size()) : reference_indices) {}

    Assay prepare_values() && {
        // Library sizes must include all reads, whereas between-sample methods are biased by undetected features.
        const Normalise method = settings_.normalise;
        const bool is_between_sample =
            method == Normalise::tmm || method == Normalise::quantile || method == Normalise::scale;
        if (is_between_sample) filter_detected_features();
        normalise_values();
        if (!is_between_sample) filter_detected_features();
        if (!settings_.biotype_filter.biotypes.empty()) {
            const Indices selected_indices = select_features_by_biotype(assay_.features, settings_.biotype_filter);
            steps_.push_back(format_text("cut to {} of type {}", format_count(selected_indices.size(), "gene"),
                                         join_strings(settings_.biotype_filter.biotypes, " or ")));
            assay_ = assay_.select_features(selected_indices);
        }
        // Proportions, such as methylation levels or 0/1 indicators, are not abundances.
        const bool are_proportions = std::ranges::none_of(assay_.values.values(), [](double x) { return x > 1; });
        if (settings_.log2 && !are_proportions && (assay_.scale == Scale::counts || assay_.scale == Scale::linear)) {
            assay_.values = apply_log2_plus_one(std::move(assay_.values));
            assay_.scale = Scale::log2;
            steps_.emplace_back("transformed to log2(x + 1)");
        }
        if (!std::isnan(settings_.min_mean))
            filter_features(
                [&](size_t j) {
                    return compute_mean(remove_missing_values(
                               select_elements(assay_.values.column(j), reference_indices_))) >= settings_.min_mean;
                },
                format_text("with a mean below {}", settings_.min_mean), "min_mean");
        if (!steps_.empty()) {
            const std::string text = format_text("{}: values were {}.", label_, join_strings(steps_, ", then "));
            results_.add_note("data", text);
            results_.methods.push_back({"Normalisation", text, citations_});
        }
        return std::move(assay_);
    }

private:
    template <class Predicate>
    void filter_features(Predicate predicate, const std::string& reason, std::string_view key) {
        const size_t initial_count = assay_.features.size();
        const Indices selected_indices = find_indices(initial_count, [&](size_t j) {
            if (predicate(j)) return true;
            add_exclusion(results_, label_, assay_.features[j], {ExclusionReason::dropped_gene, reason});
            return false;
        });
        if (selected_indices.empty())
            throw InputError("{}: all features were excluded as features {}. Change {}", label_, reason, key);
        if (selected_indices.size() == initial_count) return;
        assay_ = assay_.select_features(selected_indices);
        steps_.push_back(
            format_text("cleared of {} {}", format_count(initial_count - selected_indices.size(), "feature"), reason));
    }

    void filter_detected_features() {
        if (settings_.min_detected <= 0) return;
        const Vector detected_fractions = compute_detection_rates(assay_.select_samples(reference_indices_));
        filter_features([&](size_t j) { return detected_fractions[j] >= settings_.min_detected; },
                        format_text("detected in under {:g}% of samples", 100 * settings_.min_detected),
                        "min_detected");
    }

    /// Returns linear abundances. Counts are not converted, because to_linear_scale() would rescale them.
    Matrix extract_abundances() {
        if (assay_.scale == Scale::centred)
            throw InputError(
                "{}: the values are centred (log ratios or z-scores), so they have no library sizes. Set "
                "normalise to none or quantile",
                label_);
        if (assay_.scale == Scale::log2) {
            assay_ = to_linear_scale(std::move(assay_));
            steps_.emplace_back("taken back from log2");
        }
        require_complete(assay_.values, label_);
        const Vector sizes = compute_library_sizes(assay_.values);
        for (size_t i = 0; i < sizes.size(); ++i)
            if (sizes[i] <= 0) throw InputError("{}: sample '{}' has no reads. Exclude it", label_, assay_.samples[i]);
        assay_.scale = Scale::linear;
        return std::move(assay_.values);
    }

    void normalise_to_tpm() {
        const InputSource source = settings_.lengths.empty() ? "gene_lengths" : settings_.lengths;
        const GeneAnnotation annotation = read_gene_annotation(source);
        if (!annotation.has_lengths) throw InputError("{}: the file contains no gene lengths", source);
        const auto get_length = [&](size_t j) {
            const Gene* gene = annotation.find_gene(assay_.features[j]);
            if (gene == nullptr)  // the file may list the gene only by ID
                if (const Gene* built_in_gene = get_built_in_genes().find_gene(assay_.features[j]))
                    for (const std::string* id : {&built_in_gene->ensembl, &built_in_gene->entrez})
                        if (gene == nullptr && !id->empty()) gene = annotation.find_gene(*id);
            return gene != nullptr ? gene->length : missing;
        };
        filter_features([&](size_t j) { return get_length(j) > 0; },
                        "without a length in " + get_resource_label(source), "lengths");
        Vector lengths(assay_.features.size());
        for (size_t j = 0; j < lengths.size(); ++j) lengths[j] = get_length(j);
        assay_.values = convert_counts_to_tpm(extract_abundances(), lengths);
        steps_.emplace_back("converted from counts to transcripts per million (TPM)");
    }

    void normalise_values() {
        Normalise method = settings_.normalise;
        if (!settings_.lengths.empty() && method != Normalise::tpm)
            throw InputError("{}: lengths are used only for TPM. Set normalise to tpm, or omit lengths", label_);
        // Without the log transform, raw counts are preserved for voom.
        if (method == Normalise::automatic && assay_.scale == Scale::counts && settings_.log2) method = Normalise::cpm;
        if (method == Normalise::tpm && (assay_.scale == Scale::counts || !settings_.lengths.empty())) {
            normalise_to_tpm();
        } else if (method == Normalise::tpm || method == Normalise::cpm) {
            assay_.values = scale_per_million(extract_abundances());
            steps_.emplace_back(method == Normalise::cpm ? "scaled to counts per million"
                                                         : "taken as FPKM and rescaled to TPM");
        } else if (method == Normalise::tmm) {
            const Matrix counts = extract_abundances();
            assay_.values =
                adjust_with_isolated_reference(counts.row_count(), reference_indices_, [&](const Indices& row_indices) {
                    const Matrix part = counts.select_rows(row_indices);
                    return scale_per_million(part, compute_effective_library_sizes(part));
                });
            steps_.emplace_back("scaled to counts per million with trimmed means of M values (TMM)");
            citations_.emplace_back("Robinson and Oshlack 2010, Genome Biol 11:R25");
        } else if (method == Normalise::quantile || method == Normalise::scale) {
            const bool use_quantiles = method == Normalise::quantile;
            require_complete(assay_.values, label_);
            assay_.values = adjust_with_isolated_reference(
                assay_.values.row_count(), reference_indices_, [&](const Indices& row_indices) {
                    return use_quantiles ? quantile_normalise(assay_.values.select_rows(row_indices))
                                         : scale_normalise(assay_.values.select_rows(row_indices));
                });
            if (assay_.scale == Scale::counts) assay_.scale = Scale::linear;
            steps_.emplace_back(use_quantiles ? "quantile-normalised" : "scaled to equal medians");
            if (use_quantiles) citations_.emplace_back("Bolstad et al. 2003, Bioinformatics 19:185");
        }
    }

    Assay assay_;
    const PreparationOptions& settings_;
    std::string label_;
    Results& results_;
    Indices reference_indices_;
    Names steps_;
    Names citations_;
};
}  // namespace

void declare_options(Options& options, BiotypeFilter& filter) {
    options.add_string_list("biotype", filter.biotypes,
                            "Keep only genes of these types: " + join_strings(list_biotype_names()));
    options.add_file_or_keyword("annotation", filter.annotation, {"genes_ensembl109"},
                                "GTF file or table with the genes' types (default: the built-in table)");
}

Indices select_features_by_biotype(const Names& features, const BiotypeFilter& filter) {
    if (filter.biotypes.empty()) return make_index_range(features.size());
    std::vector<Biotype> requested;
    for (const std::string& name : filter.biotypes)
        if (requested.emplace_back(parse_biotype(name)) == Biotype::other && to_lower_case(name) != "other")
            throw InputError("'{}' is not a biotype. {}", name, format_suggestion(name, list_biotype_names()));
    const bool built_in = filter.annotation.empty();
    const GeneAnnotation custom_annotation = built_in ? GeneAnnotation() : read_gene_annotation(filter.annotation);
    const GeneAnnotation& annotation = built_in ? get_built_in_genes() : custom_annotation;
    if (!annotation.has_biotypes) throw InputError("{}: the file contains no gene types", filter.annotation);
    size_t annotated_count = 0;
    Indices selected_indices = find_indices(features.size(), [&](size_t j) {
        const Gene* gene = annotation.find_gene(features[j]);
        annotated_count += gene != nullptr ? 1 : 0;
        return gene != nullptr && std::ranges::find(requested, gene->biotype) != requested.end();
    });
    if (selected_indices.empty())
        throw InputError(
            "no feature is of type {}: {} annotates {} of the {} ({}). Give a GTF file or table as annotation",
            join_strings(filter.biotypes, " or "), built_in ? "the built-in gene table" : filter.annotation.label(),
            annotated_count, format_count(features.size(), "feature"), format_truncated_list(features, 3));
    return selected_indices;
}

Names find_measured_genes(const Names& genes, const Names& features) {
    Indices indices = NameIndex(features).find_each(genes);
    if (std::ranges::count(indices, invalid_index) > 0) indices = get_built_in_genes().match_genes(genes, features);
    std::erase(indices, invalid_index);
    std::ranges::sort(indices);
    return compute_name_union(select_elements(features, indices), {});
}

void declare_options(Options& options, PreparationOptions& preparation) {
    options.add_choice("normalise", preparation.normalise, {"auto", "none", "cpm", "tpm", "tmm", "quantile", "scale"},
                       "Between samples; auto is cpm for counts, else none. tpm takes counts or FPKM");
    options.add_file_or_keyword("lengths", preparation.lengths, {"gene_lengths"},
                                "GTF file or table of gene lengths, for TPM from counts (default: gene_lengths)");
    options.add_flag("log2", preparation.log2, "Take log2(x + 1) of values that are not logs yet");
    options.add_number("min_detected", preparation.min_detected,
                       "Leave out features detected in less than this share of samples", {0, 1});
    options.add_number("min_mean", preparation.min_mean, "Leave out features whose prepared values have a lower mean");
    declare_options(options, preparation.biotype_filter);
}

Assay prepare_assay(Assay assay, const PreparationOptions& preparation, const std::string& label, Results& results,
                    const Indices& reference_indices) {
    return AssayPreparer(std::move(assay), preparation, label, results, reference_indices).prepare_values();
}

Assay correct_batch_effects(Assay assay, const TextColumn& batches, const Matrix& covariates, const std::string& label,
                            Results& results, const Indices& reference_indices) {
    for (size_t i = 0; i < assay.samples.size(); ++i)
        if (batches.is_missing(i))
            throw InputError("{}: sample '{}' has no value in the batch column '{}'", label, assay.samples[i],
                             batches.name);
    require_complete(assay.values, label);
    assay = to_log2_scale(std::move(assay));
    const Indices batch = NameIndex(batches.cells).find_each(batches.cells);
    assay.values = adjust_with_isolated_reference(batch.size(), reference_indices, [&](const Indices& row_indices) {
        return apply_combat(assay.values.select_rows(row_indices), select_elements(batch, row_indices),
                            covariates.column_count() > 0 ? covariates.select_rows(row_indices) : covariates);
    });
    const std::string text =
        format_text("{}: differences between the {} levels of '{}' were removed with ComBat on the log2 scale.", label,
                    compute_name_union(batches.cells, {}).size(), batches.name);
    results.add_note("data", text);
    results.methods.push_back({"Batches", text, {combat_citation}});
    return assay;
}
}  // namespace progsig
