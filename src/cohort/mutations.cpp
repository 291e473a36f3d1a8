#include "cohort/mutations.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "interpret/inference.hpp"
#include "io/clinical_reader.hpp"
#include "io/sample_ids.hpp"
#include "results/tables/study.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
constexpr size_t oncoplot_gene_count = 20;

std::optional<Mutations> read_burden_table(const InputSource& input, const BurdenOptions& options) {
    const TextTable table = read_text_table(input);
    const TextColumn* burden = table.find_any_column({"tmb", "tmb_per_mb", "tmb_nonsynonymous", "total_perMB"});
    const TextColumn* count = table.find_any_column({"mutations", "mutation_count"});
    if (burden == nullptr && count == nullptr) return std::nullopt;
    const TextColumn& ids = table.find_id_column_or_first({"sample", "sample_id", "Tumor_Sample_Barcode"});
    const Vector counts = count != nullptr ? count->parse_numbers() : Vector(table.row_count(), missing);
    const Vector values = burden != nullptr ? burden->parse_numbers() : counts;
    Mutations mutations;
    for (size_t row = 0; row < table.row_count(); ++row) {
        if (values[row] < 0)
            (burden != nullptr ? burden : count)->throw_cell_error(row, "a mutational burden cannot be negative");
        if (std::isnan(values[row])) continue;
        mutations.calls.samples.push_back(ids.cells[row]);
        mutations.counts.push_back(counts[row]);
        mutations.tmb.push_back(burden != nullptr ? values[row] : values[row] / options.exome_mb);
    }
    if (mutations.tmb.empty()) throw InputError("{}: no sample has a mutational burden", input);
    return mutations;
}

void report_mutation_calls(const MutationCalls& calls, const std::string& label, Results& results) {
    results.add_note("mutations",
                     format_text("{}: {} of {} in {} are non-synonymous and somatic{}.", label, calls.calls.size(),
                                 format_count(calls.row_count, "call"), format_count(calls.samples.size(), "sample"),
                                 calls.duplicate_count > 0
                                     ? format_text(", besides {}", format_count(calls.duplicate_count, "repeat"))
                                     : ""));
    if (calls.rejected_count > 0) {
        const std::string evidence = "rejected by FILTER, Mutation_Status or Validation_Status";
        const std::string rows = format_count(calls.rejected_count, "non-synonymous row");
        results.add_note("mutations", format_text("{}: not counted: {} {}.", label, rows, evidence));
        record_inference(results, label, "uncounted mutations", "mutations", {rows, Origin::format, evidence});
    }
    if (calls.placeholder_count > 0)
        results.add_warning(
            "mutations", format_text("{}: the barcode is a placeholder in {}, whose samples are named after the files.",
                                     label, format_count(calls.placeholder_count, "file")));
    if (!calls.unknown_classes.empty())
        results.add_warning("mutations", format_text("{}: calls of unknown classes are not counted: {}.", label,
                                                     format_truncated_list(calls.unknown_classes)));
    if (!calls.empty_files.empty())
        results.add_warning("mutations",
                            format_text("{}: no call, and so no sample's name, is in {}. List such samples in "
                                        "`sequenced` to give them a burden of 0.",
                                        label, format_truncated_list(calls.empty_files, 3)));
}

/// Samples are in waterfall order: sorted by mutation status of the first gene, then the second, and so on.
void add_oncoplot(const Mutations& mutations, Indices samples, const Indices& genes, const std::string& cohort,
                  Results& results) {
    const MutationCalls& calls = mutations.calls;
    std::vector<std::vector<std::string_view>> effects(calls.samples.size(),
                                                       std::vector<std::string_view>(genes.size()));
    for (const MutationCalls::Call& call : calls.calls)
        if (const auto gene = std::ranges::find(genes, call.gene); gene != genes.end()) {
            std::string_view& effect = effects[call.sample][gene - genes.begin()];
            effect = effect.empty() ? get_effect_name(call.effect) : "several";
        }
    std::ranges::stable_sort(samples, [&](size_t a, size_t b) {
        for (size_t g = 0; g < genes.size(); ++g)
            if (effects[a][g].empty() != effects[b][g].empty()) return effects[b][g].empty();
        return mutations.tmb[a] > mutations.tmb[b];
    });
    TypedTable cells(schema::oncoplot);
    for (size_t g = 0; g < genes.size(); ++g)
        for (const size_t i : samples)
            cells.add_row(
                {cohort, calls.genes[genes[g]], calls.samples[i], effects[i][g].empty() ? "none" : effects[i][g]});
    results.add_table(schema::oncoplot, cells);
}
}  // namespace

void declare_options(Options& options, BurdenOptions& burden) {
    options.add_number("exome_mb", burden.exome_mb, "Megabases sequenced, by which the count of mutations is divided",
                       {0.01, 4000});
    options.add_number("high_tmb", burden.high_tmb, "The least burden, per megabase, that is called high",
                       {0, infinity});
    options.add_file("sequenced", burden.sequenced_list,
                     "A list of the sequenced samples; those without a call get 0, not NA");
}

Indices Mutations::select_most_mutated_genes(const Indices& samples, size_t max_count) const {
    std::vector<Indices> genes_by_sample(calls.samples.size());
    for (const MutationCalls::Call& call : calls.calls)
        if (call.gene != invalid_index) genes_by_sample[call.sample].push_back(call.gene);
    Indices mutated_counts(calls.genes.size());
    Indices last_sample(calls.genes.size(), invalid_index);
    for (const size_t i : samples)
        for (const size_t gene : genes_by_sample[i]) {
            mutated_counts[gene] += last_sample[gene] != i ? 1 : 0;
            last_sample[gene] = i;
        }
    Indices genes = find_indices(mutated_counts.size(), [&](size_t gene) { return mutated_counts[gene] > 0; });
    std::ranges::sort(genes, [&](size_t a, size_t b) {
        return mutated_counts[a] != mutated_counts[b] ? mutated_counts[a] > mutated_counts[b]
                                                      : calls.genes[a] < calls.genes[b];
    });
    genes.resize(std::min(genes.size(), max_count));
    return genes;
}

Matrix Mutations::make_status_matrix(const Indices& genes) const {
    Indices column_indices(calls.genes.size(), invalid_index);
    for (size_t g = 0; g < genes.size(); ++g)
        if (genes[g] != invalid_index) column_indices[genes[g]] = g;
    Matrix mutated(calls.samples.size(), genes.size());
    for (const MutationCalls::Call& call : calls.calls)
        if (call.gene != invalid_index && column_indices[call.gene] != invalid_index)
            mutated(call.sample, column_indices[call.gene]) = 1;
    return mutated;
}

std::optional<Mutations> read_mutations(const InputSources& inputs, const BurdenOptions& options,
                                        const std::string& label, Results& results) {
    if (inputs.size() == 1 && !is_mutation_input(inputs.front())) return read_burden_table(inputs.front(), options);
    Mutations mutations{read_mutation_calls(inputs)};
    report_mutation_calls(mutations.calls, label, results);
    Names& samples = mutations.calls.samples;
    if (!options.sequenced_list.empty()) {
        const Names listed = read_sample_list(options.sequenced_list);
        const Indices matches = match_samples(listed, samples);
        if (std::ranges::count(matches, invalid_index) == std::ssize(matches))
            throw InputError("{}: none of its samples ({}) is among those with calls ({})", options.sequenced_list,
                             format_truncated_list(listed, 3), format_truncated_list(samples, 3));
        append(samples, select_elements(listed, find_indices(listed.size(),
                                                             [&](size_t i) { return matches[i] == invalid_index; })));
    }
    mutations.counts.resize(samples.size());
    for (const MutationCalls::Call& call : mutations.calls.calls) ++mutations.counts[call.sample];
    for (const double count : mutations.counts) mutations.tmb.push_back(count / options.exome_mb);
    return mutations;
}

void describe_mutations(const Mutations& mutations, const Indices& samples, const BurdenOptions& options,
                        const std::string& cohort, Results& results) {
    TypedTable burdens(schema::tmb);
    for (const size_t i : samples)
        burdens.add_row({cohort, mutations.calls.samples[i], mutations.counts[i], mutations.tmb[i],
                         options.classify_burden(mutations.tmb[i])});
    results.add_table(schema::tmb, burdens);
    results.add_note("mutations", format_text("{}: the median burden is {:.3g} per Mb; {} of {} have {} or more.",
                                              cohort, compute_median(select_elements(mutations.tmb, samples)),
                                              burdens.filter_rows(schema::tmb.tmb_class, "high").row_count(),
                                              format_count(samples.size(), "sequenced tumour"), options.high_tmb));
    const std::string definition = mutations.calls.row_count == 0
                                       ? "was taken from a table"
                                       : format_text(
                                             "is the number of non-synonymous somatic calls (missense, nonsense, "
                                             "frameshift, in-frame, splice-site, "
                                             "lost start or stop) over {} Mb",
                                             options.exome_mb);
    results.methods.push_back(
        {"Mutational burden", format_text("Tumour mutational burden {}; {} per Mb or more counts as high. "
                                          "Tumours that were not sequenced have none.",
                                          definition, options.high_tmb)});
    Indices genes = mutations.select_most_mutated_genes(samples, 100);
    if (genes.empty()) return;
    const Matrix status = mutations.make_status_matrix(genes).select_rows(samples);
    TypedTable frequency_table(schema::mutated_genes);
    for (size_t g = 0; g < genes.size(); ++g)
        frequency_table.add_row(
            {cohort, mutations.calls.genes[genes[g]], compute_sum(status.column(g)), compute_mean(status.column(g))});
    results.add_table(schema::mutated_genes, frequency_table);
    genes.resize(std::min(genes.size(), oncoplot_gene_count));
    add_oncoplot(mutations, samples, genes, cohort, results);
}
}  // namespace progsig
