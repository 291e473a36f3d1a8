#include "omics/ssgsea.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/options.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "stats/fast_order.hpp"

namespace progsig {
namespace {
/// rank^alpha at index 2 * rank, since a tied rank may be a half-integer.
Vector make_rank_weight_table(size_t gene_count, const SsgseaOptions& options) {
    Vector table(2 * gene_count + 1);
    for (size_t doubled_rank = 0; doubled_rank < table.size(); ++doubled_rank) {
        const double rank = doubled_rank / 2.0;
        table[doubled_rank] = std::pow(options.tied_rank == TiedRank::mean ? rank : std::floor(rank), options.alpha);
    }
    return table;
}

Vector compute_rank_weights(Values sample, const Indices& order, const Vector& table) {
    const size_t n = order.size();
    Vector weights(n);
    for (size_t first = 0, end = 0; first < n; first = end) {
        while (end < n && sample[order[end]] == sample[order[first]]) ++end;
        for (size_t position = first; position < end; ++position)
            weights[order[position]] = table[2 * n + 1 - first - end];
    }
    return weights;
}
}  // namespace

void declare_options(Options& options, SsgseaOptions& ssgsea) {
    options.add_number("alpha", ssgsea.alpha, "ssGSEA weighs a gene by its rank to this power", {0, 2});
    options.add_count("min_genes", ssgsea.min_genes, "Leave out a set with fewer measured genes", {1});
}

SsgseaResult compute_ssgsea(const Assay& expression, const GeneSets& sets, const SsgseaOptions& options) {
    const size_t gene_count = expression.features.size();
    if (std::ranges::any_of(expression.values.values(), [](double value) { return std::isnan(value); }))
        throw InputError("ssGSEA cannot rank missing values");
    SsgseaResult result{.sets = match_sets(sets, expression.features)};
    const Indices scored_indices = find_indices(sets.size(), [&](size_t s) {
        const size_t size = result.sets[s].members.size();
        return size >= options.min_genes && size < gene_count;
    });
    if (scored_indices.empty())
        throw InputError(
            "no gene set has {} (min_genes) in the matrix without covering all of its genes. The matrix names its "
            "genes {}; the sets must use the same identifier type",
            format_count(options.min_genes, "gene"), format_truncated_list(expression.features, 3));

    result.raw = {expression.samples, {}, Matrix(expression.samples.size(), scored_indices.size()), Scale::centred};
    for (const size_t s : scored_indices) result.raw.features.push_back(sets[s].name);
    const Vector table = make_rank_weight_table(gene_count, options);
    constexpr size_t samples_per_cache_line = 8;
    parallel_for_blocks(expression.samples.size(), samples_per_cache_line, [&](size_t begin, size_t end) {
        Matrix block(gene_count, end - begin);
        for (size_t gene = 0; gene < gene_count; ++gene)
            for (size_t i = begin; i < end; ++i) block(gene, i - begin) = expression.values(i, gene);
        for (size_t i = begin; i < end; ++i) {
            const Values sample = block.column(i - begin);
            const Indices order = argsort_descending_simd(sample);
            const Vector weights = compute_rank_weights(sample, order, table);
            const auto positions = compute_list_positions(order);
            for (size_t s = 0; s < scored_indices.size(); ++s)
                result.raw.values(i, s) =
                    compute_enrichment_area(result.sets[scored_indices[s]].members, positions, weights);
        }
    });

    result.normalised = result.raw;
    if (expression.samples.empty()) return result;
    const auto [minimum, maximum] = std::ranges::minmax(result.raw.values.values());
    for (double& score : result.normalised.values.values())
        score = maximum > minimum ? score / (maximum - minimum) : missing;
    return result;
}
}  // namespace progsig
