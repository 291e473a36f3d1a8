#include "study/describe/sample_method.hpp"

#include "cohort/prepare.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/gene_annotation.hpp"
#include "io/resources.hpp"
#include "results/exclusion.hpp"
#include "results/tables/description.hpp"

namespace progsig {
namespace {
Names to_current_symbols(const Names& ids) {
    Names symbols = ids;
    for (std::string& name : symbols)
        if (const Gene* gene = get_built_in_genes().find_gene(name); gene != nullptr && !gene->symbol.empty())
            name = gene->symbol;
    return symbols;
}
}  // namespace

TumourExpression::TumourExpression(const Assay& assay, std::string label, Results& results, bool all_aliases,
                                   bool is_count_derived)
    : label_(std::move(label)), is_count_derived_(is_count_derived || assay.scale == Scale::counts) {
    Names constant_samples;
    const Indices usable_indices = find_indices(assay.samples.size(), [&](size_t i) {
        if (!is_constant_sample(assay, i)) return true;
        constant_samples.push_back(assay.samples[i]);
        add_exclusion(results, label_, assay.samples[i],
                      {ExclusionReason::skipped_by_analysis, "all its genes have the same value"});
        return false;
    });
    if (usable_indices.empty()) throw InputError("{}: in every sample, all genes have the same value", label_);
    if (!constant_samples.empty()) {
        results.add_warning("immune", format_text("{}: left out because all its genes have the same value: {}.", label_,
                                                  format_truncated_list(constant_samples)));
        filtered_assay_ = std::make_unique<Assay>(assay.select_samples(usable_indices));
    }
    expression_ =
        std::make_unique<Transcriptome>(filtered_assay_ ? *filtered_assay_ : assay,
                                        all_aliases ? Synonyms{to_current_symbols, 0} : Synonyms{to_current_symbols});
}

const Transcriptome& TumourExpression::get_method_input(const SampleMethod& method, Results& results) const {
    if (!method.needs_tpm || !is_count_derived_) return *expression_;
    if (tpm_expression_) return *tpm_expression_;
    // Library size cancels in TPM, so counts per million give the same result as counts.
    const PreparationOptions tpm_preparation{
        .normalise = PreparationOptions::Normalise::tpm, .lengths = "gene_lengths", .log2 = false};
    const Assay& input = expression_->assay();
    try {
        require_installed_resources({tpm_preparation.lengths});
        Results discarded_results;  // genes without a length are excluded only here
        tpm_ = std::make_unique<Assay>(prepare_assay(input, tpm_preparation, label_, discarded_results));
    } catch (const InputError& error) {
        throw InputError("it needs TPM, and read counts cannot be converted without gene lengths ({})", error.what());
    }
    const std::string text = format_text(
        "{}: for the cell-type methods that need TPM, read counts were converted by the lengths of {}; {} had none.",
        label_, format_count(tpm_->features.size(), "gene"),
        format_count(input.features.size() - tpm_->features.size(), "gene"));
    results.add_note("immune", text);
    results.methods.push_back({"Transcripts per million", text, {}});
    tpm_expression_ = std::make_unique<Transcriptome>(*tpm_, expression_->synonyms());
    return *tpm_expression_;
}

void require_installed_resources(const InputSources& sources) {
    Names missing_resources;
    for (const InputSource& source : sources)
        if (const Resource* resource = find_backing_resource(source);
            resource != nullptr && get_resource_state(*resource) != ResourceState::ready)
            missing_resources.push_back(resource->name);
    if (!missing_resources.empty())
        throw InputError("its reference is missing: progsig resources get {}", join_strings(missing_resources, " "));
}

Names append_resource_citation(const InputSource& reference, Names citations) {
    if (std::string citation = get_resource_citation(reference); !citation.empty())
        citations.push_back(std::move(citation));
    return compute_name_union(citations, {});
}

void report_gene_coverage(const Estimates& estimates, const std::string& method, const std::string& cohort,
                          const char* section, Results& results) {
    TypedTable coverage(schema::gene_coverage);
    Names low_coverage;
    for (const Coverage& genes : estimates.coverage) {
        coverage.add_row(
            {cohort, method, genes.label, genes.found_count, genes.expected_count, genes.compute_fraction()});
        if (genes.compute_fraction() < 0.5 && genes.expected_count > 1)
            low_coverage.push_back(format_text("{} ({} of {})", genes.label, genes.found_count, genes.expected_count));
    }
    results.add_table(schema::gene_coverage, coverage);
    if (!low_coverage.empty())
        results.add_warning(section, format_text("{}, {}: under half of the genes were measured for {}.", cohort,
                                                 method, format_truncated_list(low_coverage, 3)));
    Names failed;
    for (const auto& [sample, reason] : estimates.failures) {
        const std::string& name = estimates.values.samples[sample];
        add_exclusion(results, cohort, name,
                      {ExclusionReason::skipped_by_analysis, format_text("{}: {}", method, reason)});
        failed.push_back(format_text("{} ({})", name, reason));
    }
    if (!failed.empty())
        results.add_warning(
            section, format_text("{}, {}: no result for {}: {}.", cohort, method, format_count(failed.size(), "sample"),
                                 format_truncated_list(failed, 3)));
}

Assay concatenate_columns(Assay first, const Assay& second) {
    append(first.features, second.features);
    for (size_t j = 0; j < second.features.size(); ++j) first.values.append_column(second.values.column(j));
    return first;
}
}  // namespace progsig
