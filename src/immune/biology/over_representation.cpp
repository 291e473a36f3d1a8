#include "immune/biology/over_representation.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "stats/count_tests.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
SetOverlap test_set_overlap(std::string set, size_t size, Names hits, size_t query_size, size_t population) {
    const double fold_enrichment =
        static_cast<double>(hits.size()) * population / (static_cast<double>(size) * query_size);
    const double p = hits.empty() ? 1 : compute_hypergeometric_upper_p(hits.size(), size, population, query_size);
    return {std::move(set), size, std::move(hits), fold_enrichment, p};
}

void add_false_discovery_rates(std::vector<SetOverlap>& overlaps) {
    Vector p(overlaps.size());
    std::ranges::transform(overlaps, p.begin(), &SetOverlap::p);
    const Vector fdr = compute_fdr(p);
    for (size_t k = 0; k < overlaps.size(); ++k) overlaps[k].fdr = fdr[k];
}
}  // namespace

OverRepresentation::OverRepresentation(const GeneSets& sets, const Names& background, size_t min_size,
                                       size_t max_size) {
    const NameIndex allowed(background);
    std::unordered_set<std::string_view> seen;
    for (const GeneSet& set : sets)
        for (const std::string& gene : set.genes)
            if ((background.empty() || allowed.contains(gene)) && seen.insert(gene).second) background_.push_back(gene);
    sets_ = match_sets(sets, background_);
    std::erase_if(
        sets_, [&](const MatchedSet& set) { return set.members.size() < min_size || set.members.size() > max_size; });
    if (sets_.empty()) throw InputError("no gene set has from {} to {} genes in the background", min_size, max_size);
}

std::vector<SetOverlap> OverRepresentation::test_genes(const Names& genes) const {
    std::vector<bool> is_in_query(background_.size());
    for (const size_t g : NameIndex(background_).find_present(genes)) is_in_query[g] = true;
    const size_t query_size = std::count(is_in_query.begin(), is_in_query.end(), true);
    if (query_size == 0) throw InputError("none of the {} genes is in any gene set", genes.size());
    std::vector<SetOverlap> overlaps;
    overlaps.reserve(sets_.size());
    for (const MatchedSet& set : sets_) {
        Names hits;
        for (const size_t g : set.members)
            if (is_in_query[g]) hits.push_back(background_[g]);
        overlaps.push_back(
            test_set_overlap(set.name, set.members.size(), std::move(hits), query_size, background_.size()));
    }
    add_false_discovery_rates(overlaps);
    return overlaps;
}

std::vector<SetOverlap> OverRepresentation::test_targets(const GeneSets& targets, const Indices& selected_indices,
                                                         size_t draw_count, std::uint64_t seed) const {
    Names genes;
    for (const size_t m : selected_indices) append(genes, targets[m].genes);
    std::vector<SetOverlap> overlaps = test_genes(genes);

    const std::vector<MatchedSet> matched = match_sets(targets, background_);
    std::vector<Indices> sets_by_gene(background_.size());
    for (size_t s = 0; s < sets_.size(); ++s)
        for (const size_t g : sets_[s].members) sets_by_gene[g].push_back(s);
    // Returns, for each set, the fraction of the miRNAs' targets that it contains.
    const auto compute_target_fractions = [&](const Indices& mirnas) {
        std::vector<bool> seen(background_.size());
        std::vector<float> hits(sets_.size());
        float query_size = 0;
        for (const size_t m : mirnas)
            for (const size_t g : matched[m].members) {
                if (seen[g]) continue;
                seen[g] = true;
                ++query_size;
                for (const size_t s : sets_by_gene[g]) ++hits[s];
            }
        for (float& fraction : hits) fraction /= std::max(query_size, 1.0F);
        return hits;
    };
    const std::vector<float> observed = compute_target_fractions(selected_indices);
    const auto random = parallel_map(draw_count, [&](size_t draw) {
        return compute_target_fractions(
            Random(seed, "random miRNAs", draw).draw_sample(targets.size(), selected_indices.size()));
    });
    for (size_t s = 0; s < sets_.size(); ++s)
        overlaps[s].random_p =
            (std::ranges::count_if(random, [&](const auto& draw) { return draw[s] >= observed[s]; }) + 1.0) /
            (draw_count + 1);
    return overlaps;
}

std::vector<FactorRank> rank_factors(const Names& genes, const std::vector<GeneSets>& libraries) {
    constexpr size_t genome_size = 20000;
    const NameIndex query(genes);
    std::map<std::string, FactorRank> factors;
    for (const GeneSets& library : libraries) {
        std::vector<SetOverlap> overlaps;
        overlaps.reserve(library.size());
        for (const GeneSet& set : library)
            overlaps.push_back(test_set_overlap(set.name.substr(0, set.name.find('_')), set.genes.size(),
                                                select_elements(genes, query.find_present(set.genes)), genes.size(),
                                                std::max(genome_size, set.genes.size() + genes.size())));
        add_false_discovery_rates(overlaps);
        std::map<std::string, double> best_p;
        for (const SetOverlap& overlap : overlaps) {
            double& min_p = best_p.try_emplace(overlap.set, 1).first->second;
            min_p = std::min(min_p, overlap.p);
            FactorRank& factor = factors.try_emplace(overlap.set, FactorRank{overlap.set, 0}).first->second;
            factor.targets = compute_name_union(factor.targets, overlap.hits);
            if (overlap.p >= factor.p) continue;
            factor.fold_enrichment = overlap.fold_enrichment;
            factor.p = overlap.p;
            factor.fdr = overlap.fdr;
        }
        Vector p;
        p.reserve(best_p.size());
        for (const auto& [name, value] : best_p) p.push_back(value);
        const Vector factor_ranks = compute_ranks(p);
        for (size_t k = 0; const auto& [name, value] : best_p) {
            factors[name].mean_rank += factor_ranks[k++];
            ++factors[name].library_count;
        }
    }
    std::vector<FactorRank> ranked;
    for (auto& [name, factor] : factors) {
        factor.mean_rank /= factor.library_count;
        if (!factor.targets.empty()) ranked.push_back(std::move(factor));
    }
    std::ranges::stable_sort(ranked, {}, &FactorRank::mean_rank);
    return ranked;
}
}  // namespace progsig
