#include "omics/gsea.hpp"

#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "core/options.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "omics/gsea/tail.hpp"
#include "stats/fast_order.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
Vector compute_gsea_weights(Values statistic) {
    Vector weights(statistic.size());
    std::ranges::transform(statistic, weights.begin(), [](double value) { return std::abs(value); });
    return weights;
}

std::vector<MatchedSet> select_testable_sets(const GeneSets& sets, const Names& genes, const GseaOptions& options) {
    std::vector<MatchedSet> matched = match_sets(sets, genes);
    std::erase_if(matched, [&](const MatchedSet& set) {
        const size_t size = set.members.size();
        return size < options.min_genes || size > options.max_genes || size == genes.size();
    });
    if (matched.empty())
        throw InputError(
            "no gene set has from {} (min_genes) to {} (max_genes) of the ranked genes. These are named {}; the sets "
            "must use the same kind of name",
            options.min_genes, options.max_genes, format_truncated_list(genes, 3));
    return matched;
}

GseaResult compute_observed_enrichment(const Names& genes, Values statistic, const std::vector<MatchedSet>& sets) {
    const Indices order = argsort_descending_simd(statistic);
    GseaResult result{.genes = select_elements(genes, order), .statistic = select_elements(statistic, order)};
    const Vector weights = compute_gsea_weights(result.statistic);
    const auto positions = compute_list_positions(order);
    for (const MatchedSet& matched : sets) {
        SetEnrichment set{.name = matched.name, .hits = get_hit_positions(matched.members, positions)};
        const EnrichmentPeak peak = find_enrichment_peak(set.hits, weights);
        set.es = peak.score;
        if (peak.score > 0)
            for (size_t k = 0; k <= peak.hit_index; ++k) set.leading_edge.push_back(result.genes[set.hits[k]]);
        if (peak.score < 0)
            for (size_t k = set.hits.size(); k-- > peak.hit_index;)
                set.leading_edge.push_back(result.genes[set.hits[k]]);
        result.sets.push_back(std::move(set));
    }
    return result;
}

/// Summary of the null scores that have the sign of an observed score.
struct SignedNull {
    size_t count = 0;
    size_t extreme_count = 0;
    double mean_magnitude = missing;

    SignedNull(Values null, double observed) {
        double total = 0;
        for (const double score : null) {
            if ((score < 0) != (observed < 0)) continue;
            ++count;
            total += std::abs(score);
            extreme_count +=
                std::abs(score) >= std::abs(observed) - 1e-6 ? 1 : 0;  // a draw may equal the observed split
        }
        if (total > 0) mean_magnitude = total / count;
    }
    void set_nes_and_p_value(SetEnrichment& set) const {
        set.nes = set.es / mean_magnitude;
        set.p = (extreme_count + 1.0) / (count + 1.0);
    }
};

void sort_sets_by_significance(std::vector<SetEnrichment>& sets) {
    std::ranges::stable_sort(sets, {}, [](const SetEnrichment& set) {
        return std::pair(set.p, std::isnan(set.nes) ? 0 : -std::abs(set.nes));
    });
}

/// Returns draws x sizes (ascending). The sets of one draw are nested, so nothing is sorted twice.
Matrix compute_random_set_scores(Values weights, const Indices& sizes, size_t draw_count, std::uint64_t seed) {
    Matrix scores(draw_count, sizes.size());
    parallel_for_blocks(draw_count, 8, [&](size_t begin, size_t end) {
        for (size_t draw = begin; draw < end; ++draw) {
            const Indices sampled_positions =
                Random(seed, "gsea gene sets", draw).draw_sample(weights.size(), sizes.back());
            std::vector<std::uint32_t> hits;
            for (size_t s = 0; s < sizes.size(); ++s) {
                for (size_t k = hits.size(); k < sizes[s]; ++k)
                    hits.insert(std::ranges::lower_bound(hits, sampled_positions[k]), sampled_positions[k]);
                scores(draw, s) = find_enrichment_peak(hits, weights).score;
            }
        }
    });
    return scores;
}

/// Sets the NES and p-value of sets of one size. The lower tail is the upper tail of the reversed list.
void test_against_random_sets(const std::vector<SetEnrichment*>& sets, Values null, Values weights,
                              std::uint64_t seed) {
    const size_t size = sets.front()->hits.size();
    for (const double sign : {1.0, -1.0}) {
        std::vector<SetEnrichment*> tail_sets;
        Vector scores;
        for (SetEnrichment* set : sets) {
            if ((set->es < 0) != (sign < 0)) continue;
            const SignedNull same_sign(null, set->es);
            same_sign.set_nes_and_p_value(*set);
            if (same_sign.extreme_count >= 10 || same_sign.count < 10) continue;
            tail_sets.push_back(set);
            scores.push_back(std::abs(set->es));
        }
        if (tail_sets.empty()) continue;
        Random random(seed, sign > 0 ? "gsea upper tail" : "gsea lower tail", size);
        const Vector directed_weights =
            sign > 0 ? Vector(weights.begin(), weights.end()) : Vector(weights.rbegin(), weights.rend());
        const Vector tail_probabilities = estimate_enrichment_tails(directed_weights, size, scores, random);
        const double sign_fraction = (SignedNull(null, sign).count + 1.0) / (null.size() + 1.0);
        for (size_t i = 0; i < tail_sets.size(); ++i)
            tail_sets[i]->p = std::min(1.0, tail_probabilities[i] / sign_fraction);
    }
}

/// The ranking statistic of every gene for many splits of the samples at once, from two matrix products.
class SplitStatistics {
public:
    SplitStatistics(const Matrix& values, const Indices& gene_indices, GseaMetric metric)
        : sample_count_(values.row_count()), metric_(metric) {
        for (const size_t gene : gene_indices) {
            means_.push_back(compute_mean(values.column(gene)));
            sums_of_squares_.push_back(compute_variance(values.column(gene)) * (sample_count_ - 1));
        }
        powers_.resize(2 * gene_indices.size() * sample_count_);
        for (size_t j = 0; j < gene_indices.size(); ++j)
            for (size_t i = 0; i < sample_count_; ++i) {
                const float centred = values(i, gene_indices[j]) - means_[j];
                powers_[2 * j * sample_count_ + i] = centred;
                powers_[(2 * j + 1) * sample_count_ + i] = centred * centred;
            }
    }

    /// Returns genes x splits. Each split lists the sample indices of the first group.
    [[nodiscard]] Matrix compute_batch(const std::vector<Indices>& splits) const {
        const size_t gene_count = means_.size();
        std::vector<float> indicators(sample_count_ * splits.size());
        for (size_t s = 0; s < splits.size(); ++s)
            for (const size_t sample : splits[s]) indicators[s * sample_count_ + sample] = 1;
        std::vector<float> sums(2 * gene_count * splits.size());
        gemm(Transpose::yes, Transpose::no, 2 * gene_count, splits.size(), sample_count_, 1.0F, powers_.data(),
             sample_count_, indicators.data(), sample_count_, 0.0F, sums.data(), 2 * gene_count);
        Matrix statistics(gene_count, splits.size());
        for (size_t s = 0; s < splits.size(); ++s)
            for (size_t j = 0; j < gene_count; ++j)
                statistics(j, s) = compute_statistic(j, splits[s].size(), sums[2 * (s * gene_count + j)],
                                                     sums[2 * (s * gene_count + j) + 1]);
        return statistics;
    }

    /// Computes one split in double precision, for the reported ranking.
    [[nodiscard]] Vector compute_exact(const Matrix& values, const Indices& gene_indices,
                                       const Indices& first_group) const {
        Vector statistics(gene_indices.size());
        for (size_t j = 0; j < gene_indices.size(); ++j) {
            Vector centred = select_elements(values.column(gene_indices[j]), first_group);
            for (double& value : centred) value -= means_[j];
            statistics[j] =
                compute_statistic(j, first_group.size(), compute_sum(centred), compute_dot_product(centred, centred));
        }
        return statistics;
    }

private:
    [[nodiscard]] double compute_statistic(size_t gene, double count, double total, double sum_of_squares) const {
        const double second_count = sample_count_ - count;
        const double shift = total / count;
        const double second_shift = -total / second_count;
        const double min_variance =
            1e-4 * sums_of_squares_[gene] / sample_count_;  // a gene that is constant within both groups stays finite
        const double first_variance = std::max(min_variance, (sum_of_squares - total * shift) / (count - 1));
        const double second_variance = std::max(
            min_variance, (sums_of_squares_[gene] - sum_of_squares + total * second_shift) / (second_count - 1));
        if (metric_ == GseaMetric::t)
            return (shift - second_shift) / std::sqrt(first_variance / count + second_variance / second_count);
        return (shift - second_shift) /
               (std::max(std::sqrt(first_variance), 0.2 * std::abs(means_[gene] + shift)) +
                std::max(std::sqrt(second_variance), 0.2 * std::abs(means_[gene] + second_shift)));
    }

    size_t sample_count_;
    GseaMetric metric_;
    Vector means_;
    Vector sums_of_squares_;     // about the mean
    std::vector<float> powers_;  // each gene's centred values, then their squares
};

/// Returns permutations x sets.
Matrix compute_phenotype_null_scores(const SplitStatistics& statistics, size_t sample_count, size_t first_group_size,
                                     const std::vector<MatchedSet>& sets, size_t permutation_count,
                                     std::uint64_t seed) {
    Matrix scores(permutation_count, sets.size());
    Progress progress("Permutations", permutation_count);
    parallel_for_blocks(permutation_count, 128, [&](size_t begin, size_t end) {
        std::vector<Indices> splits;
        for (size_t draw = begin; draw < end; ++draw)
            splits.push_back(Random(seed, "gsea phenotypes", draw).draw_sample(sample_count, first_group_size));
        const Matrix permuted_statistics = statistics.compute_batch(splits);
        for (size_t draw = begin; draw < end; ++draw) {
            throw_if_cancelled();
            const Indices order = argsort_descending_simd(permuted_statistics.column(draw - begin));
            const Vector weights =
                compute_gsea_weights(select_elements(permuted_statistics.column(draw - begin), order));
            const auto positions = compute_list_positions(order);
            for (size_t s = 0; s < sets.size(); ++s)
                scores(draw, s) = find_enrichment_peak(get_hit_positions(sets[s].members, positions), weights).score;
        }
        progress.advance(end - begin);
    });
    return scores;
}

// For each sign, FDR = the fraction of all null normalised scores as extreme as a set's, divided by that fraction of
// the observed scores. One is added to the null count, so that no FDR is zero; the FDR is made monotonic in |NES|.
void set_pooled_fdr(std::vector<SetEnrichment>& sets, const Matrix& null) {
    for (const double sign : {1.0, -1.0}) {
        Indices ascending_indices = find_indices(sets.size(), [&](size_t s) { return sign * sets[s].nes > 0; });
        std::ranges::stable_sort(ascending_indices, {}, [&](size_t s) { return sign * sets[s].nes; });
        Vector observed;
        observed.reserve(ascending_indices.size());
        for (const size_t s : ascending_indices) observed.push_back(sign * sets[s].nes);
        Vector null_histogram(observed.size() +
                              1);  // null scores, binned by the number of observed scores that they reach
        for (size_t s = 0; s < sets.size(); ++s) {
            const double null_mean = SignedNull(null.column(s), sign).mean_magnitude;
            for (const double score : null.column(s))
                if (sign * score > 0)
                    ++null_histogram[std::ranges::upper_bound(observed, sign * score / null_mean) - observed.begin()];
        }
        const double null_count = compute_sum(null_histogram);
        double exceedance_count = null_count;
        double fdr = 1;
        for (size_t i = 0; i < observed.size(); ++i) {
            exceedance_count -= null_histogram[i];
            fdr = std::min(fdr, (exceedance_count + 1) / (null_count + 1) * observed.size() / (observed.size() - i));
            sets[ascending_indices[i]].fdr = fdr;
        }
    }
}
}  // namespace

void declare_options(Options& options, GseaOptions& gsea) {
    options.add_count("permutations", gsea.permutation_count, "Shuffles for the null", {100, 100000});
    options.add_count("min_genes", gsea.min_genes, "Leave out a set with fewer measured genes", {1});
    options.add_count("max_genes", gsea.max_genes, "Leave out a set with more measured genes", {1});
    options.add_choice("metric", gsea.metric, {"signal-to-noise", "t"}, "How genes are ranked between the groups");
    options.add_choice("permute", gsea.null, {"phenotype", "genes"},
                       "What is shuffled; genes gives smaller p-values, too small for co-expressed sets");
}

RunningSum GseaResult::compute_set_running_sum(const SetEnrichment& set) const {
    return compute_running_sum(set.hits, compute_gsea_weights(statistic));
}

GseaResult run_preranked_gsea(const Names& genes, Values statistic, const GeneSets& sets, const GseaOptions& options,
                              std::uint64_t seed) {
    for (size_t j = 0; j < genes.size(); ++j)
        if (!std::isfinite(statistic[j]))
            throw InputError("the ranking statistic of {} is {}: give every gene a finite number", genes[j],
                             statistic[j]);
    if (is_constant(statistic)) throw InputError("every gene has the same ranking statistic, so there is no ranking");
    GseaResult result = compute_observed_enrichment(genes, statistic, select_testable_sets(sets, genes, options));
    const Vector weights = compute_gsea_weights(result.statistic);
    std::map<size_t, std::vector<SetEnrichment*>> by_size;
    for (SetEnrichment& set : result.sets) by_size[set.hits.size()].push_back(&set);
    Indices sizes;
    sizes.reserve(by_size.size());
    for (const auto& group : by_size) sizes.push_back(group.first);

    const Matrix null = compute_random_set_scores(weights, sizes, options.permutation_count, seed);
    Progress progress("Set sizes", sizes.size());
    parallel_for(sizes.size(), [&](size_t s) {
        test_against_random_sets(by_size.at(sizes[s]), null.column(s), weights, seed);
        progress.advance();
    });
    sort_sets_by_significance(result.sets);
    Vector p(result.sets.size());
    std::ranges::transform(result.sets, p.begin(), &SetEnrichment::p);
    const Vector rates = compute_fdr(p);
    for (size_t s = 0; s < p.size(); ++s) result.sets[s].fdr = rates[s];
    return result;
}

GseaResult run_two_group_gsea(const Assay& expression, const Indices& first_group, const GeneSets& sets,
                              const GseaOptions& options, std::uint64_t seed) {
    const Matrix& values = expression.values;
    if (first_group.size() < 3 || values.row_count() < first_group.size() + 3)
        throw InputError("GSEA needs three samples in each group, and has {} and {}", first_group.size(),
                         values.row_count() - first_group.size());
    const Indices varying_indices =
        find_indices(values.column_count(), [&](size_t j) { return !is_constant(values.column(j)); });
    const Names genes = select_elements(expression.features, varying_indices);
    const SplitStatistics statistics(values, varying_indices, options.metric);
    const Vector observed = statistics.compute_exact(values, varying_indices, first_group);
    if (options.null == GseaNull::genes) return run_preranked_gsea(genes, observed, sets, options, seed);

    const std::vector<MatchedSet> tested = select_testable_sets(sets, genes, options);
    constexpr size_t max_null_scores = 250'000'000;
    if (tested.size() * options.permutation_count > max_null_scores)
        throw InputError("{} with {} permutations need over 2 GB: use at most {} permutations",
                         format_count(tested.size(), "gene set"), options.permutation_count,
                         max_null_scores / tested.size());
    GseaResult result = compute_observed_enrichment(genes, observed, tested);
    result.null = GseaNull::phenotype;
    const Matrix null = compute_phenotype_null_scores(statistics, values.row_count(), first_group.size(), tested,
                                                      options.permutation_count, seed);
    for (size_t s = 0; s < tested.size(); ++s)
        SignedNull(null.column(s), result.sets[s].es).set_nes_and_p_value(result.sets[s]);
    set_pooled_fdr(result.sets, null);
    sort_sets_by_significance(result.sets);
    return result;
}
}  // namespace progsig
