#include "study/jobs/tmb.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/clinical_reader.hpp"
#include "io/gene_annotation.hpp"
#include "io/resources.hpp"
#include "io/sample_ids.hpp"
#include "results/tables/commands.hpp"

namespace progsig {
Results compute_mutation_burden(const InputSources& inputs, const BurdenOptions& options, const Names& genes,
                                const InputSource& sample_list) {
    if (inputs.empty()) throw InputError("specify a MAF file or a directory of MAF files");
    Results results;
    const std::string label =
        inputs.size() == 1 ? get_resource_label(inputs.front()) : format_count(inputs.size(), "file");
    const std::optional<Mutations> mutations = read_mutations(inputs, options, label, results);
    if (!mutations || mutations->calls.row_count == 0)
        throw InputError("{}: this is not a MAF file: it has no column Variant_Classification", inputs.front());
    const MutationCalls& calls = mutations->calls;
    const Names sample_ids = sample_list.empty() ? calls.samples : read_sample_list(sample_list);
    const Indices sample_indices =
        sample_list.empty() ? make_index_range(sample_ids.size()) : match_samples(sample_ids, calls.samples);
    Indices sequenced_indices = sample_indices;
    std::erase(sequenced_indices, invalid_index);
    if (sequenced_indices.empty())
        throw InputError("{}: none of its samples ({}) is among those with calls ({})", sample_list,
                         format_truncated_list(sample_ids, 3), format_truncated_list(calls.samples, 3));
    std::ranges::sort(sequenced_indices);
    sequenced_indices.erase(std::unique(sequenced_indices.begin(), sequenced_indices.end()), sequenced_indices.end());
    describe_mutations(*mutations, sequenced_indices, options, label, results);

    const Names requested_genes = compute_name_union(genes, {});
    const Indices gene_indices =
        requested_genes.empty() ? Indices() : get_built_in_genes().match_genes(requested_genes, calls.genes);
    for (size_t g = 0; g < requested_genes.size(); ++g)
        if (gene_indices[g] == invalid_index && get_built_in_genes().find_gene(requested_genes[g]) == nullptr)
            throw InputError("'{}' is not a known gene, and has no call", requested_genes[g]);
    const Matrix status = mutations->make_status_matrix(gene_indices);
    Table table(schema::tmb_by_sample, requested_genes);
    for (size_t k = 0; k < sample_ids.size(); ++k) {
        std::vector<Cell> cells{sample_ids[k]};
        if (const size_t i = sample_indices[k]; i != invalid_index) {
            cells = {sample_ids[k], mutations->counts[i], mutations->tmb[i],
                     options.classify_burden(mutations->tmb[i])};
            append(cells, status.copy_row(i));
        }
        cells.resize(table.column_names().size());
        table.add_row(std::move(cells));
    }
    results.add_table(schema::tmb_by_sample, table);
    return results;
}
}  // namespace progsig
