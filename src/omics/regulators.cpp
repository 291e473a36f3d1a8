#include "omics/regulators.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "omics/regulators/gene_test.hpp"
#include "omics/regulators/patient_test.hpp"
#include "omics/regulators/rank_score.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// Turns one regulator's correlations into its ranked list, and scores the pathways on it.
class RegulatorRanking {
public:
    RegulatorRanking(const std::vector<MatchedSet>& pathways, const RankBins& bins, double degrees_of_freedom)
        : pathways_(pathways), bins_(bins), rank_score_(degrees_of_freedom) {
        for (const MatchedSet& pathway : pathways) append(members_, pathway.members);
        std::ranges::sort(members_);
        members_.erase(std::unique(members_.begin(), members_.end()), members_.end());
    }

    /// `correlations` is in gene order, and is sorted in place. Sorting only the values is three times as fast as
    /// sorting them with their gene indices; the positions of the pathways' genes are then found by binary search.
    void score_pathways(std::span<float> correlations, std::span<GeneTest> tests, std::span<float> bin_weights) const {
        thread_local const hwy::Sorter sorter;
        thread_local std::vector<std::uint32_t> positions;
        thread_local Vector weights;
        const std::vector<float> member_correlations = select_elements(correlations, members_);
        sorter(correlations.data(), correlations.size(), hwy::SortDescending());
        const std::vector<std::uint32_t> member_positions = find_first_positions(correlations, member_correlations);
        positions.resize(correlations.size());
        for (size_t m = 0; m < members_.size(); ++m) positions[members_[m]] = member_positions[m];
        weights.resize(correlations.size());
        std::ranges::transform(correlations, weights.begin(), std::cref(rank_score_));
        bins_.compute_bin_means(weights, bin_weights);
        for (size_t p = 0; p < pathways_.size(); ++p) {
            std::vector<std::uint32_t> hits = get_hit_positions(pathways_[p].members, positions);
            for (size_t k = 1; k < hits.size(); ++k) hits[k] = std::max(hits[k], hits[k - 1] + 1);  // tied members
            tests[p] = {.score = find_enrichment_peak(hits, weights).score};
        }
    }

private:
    /// All the binary searches advance together, so that their memory reads overlap.
    static std::vector<std::uint32_t> find_first_positions(std::span<const float> descending,
                                                           const std::vector<float>& queries) {
        std::vector<std::uint32_t> positions(queries.size());
        for (std::uint32_t range = descending.size(); range > 1; range -= range / 2) {
            const std::uint32_t half = range / 2;
            for (size_t m = 0; m < queries.size(); ++m)
                positions[m] += half * static_cast<std::uint32_t>(descending[positions[m] + half - 1] > queries[m]);
        }
        return positions;
    }

    const std::vector<MatchedSet>& pathways_;
    const RankBins& bins_;
    RankScore rank_score_;
    Indices members_;  // of any pathway
};

void compute_regulator_calls(std::span<const GeneTest> tests, const RegulatorOptions& options,
                             std::span<RegulatorPair> pairs) {
    Vector p;
    for (const GeneTest& test : tests) p.push_back(test.compute_p_value());
    const Vector fdr = compute_fdr(p);
    for (size_t k = 0; k < tests.size(); ++k) {
        RegulatorPair& pair = pairs[k];
        pair.nes = tests[k].compute_normalised_score();
        pair.p = p[k];
        pair.fdr = fdr[k];
        pair.score = pair.es > 0 ? 1 - 2 * p[k] : 2 * p[k] - 1;
        pair.draw_count = tests[k].draw_count;
        pair.same_sign_count = tests[k].same_sign_count;
        // The papers require |score| > 0.995, which p > 0.9975 would also satisfy; only the FDR excludes that case.
        pair.published_call = 1 - 2 * pair.p > options.score && pair.fdr < options.fdr;
        pair.call = pair.published_call && tests[k].affects_call;
    }
}

void select_testable_pathways(RegulatorScreen& screen, const GeneSets& pathways, const Names& genes, size_t min_genes) {
    for (MatchedSet& pathway : match_sets(pathways, genes)) {
        if (pathway.members.size() >= min_genes && pathway.members.size() < genes.size())
            screen.pathways.push_back(std::move(pathway));
        else
            screen.small_pathways.push_back(pathway.name);
    }
    if (screen.pathways.empty())
        throw InputError(
            "no pathway has {} (min_genes) in the gene matrix without covering all of its genes. The matrix names its "
            "genes {}; the pathways must use the same identifier type",
            format_count(min_genes, "gene"), format_truncated_list(genes, 3));
}
}  // namespace

void declare_options(Options& options, RegulatorOptions& regulators) {
    options.add_count("permutations", regulators.permutation_count,
                      "Random gene sets for each pair; pairs near the thresholds get up to ten times as many",
                      {100, 20000});
    options.add_number("score", regulators.score, "A call needs |1 - 2p| above this", {0, 1});
    options.add_number("fdr", regulators.fdr, "A call needs an FDR, over the regulator's pathways, below this", {0, 1});
    options.add_number("error_rate", regulators.error_rate,
                       "The most that `call` may mark of regulators that are unrelated to every pathway", {0, 1});
    options.add_count("min_genes", regulators.min_genes, "Leave out a pathway with fewer measured genes", {1});
}

RegulatorScreen screen_regulators(const Assay& regulators, const Assay& genes, const GeneSets& pathways, Values purity,
                                  const RegulatorOptions& options, std::uint64_t seed,
                                  const RegulatorBatchRunner& runner) {
    constexpr size_t min_samples = 10;
    if (genes.samples.size() < min_samples)
        throw InputError("the regulator screen needs {} samples with both regulators and genes, and has {}",
                         min_samples, genes.samples.size());
    Vector covariate_direction(purity.begin(), purity.end());
    if (!purity.empty() && !to_unit_residual(covariate_direction))
        throw InputError("purity is the same in every sample, so there is nothing to adjust for: set purity to none");
    const UnitColumns unit_genes(genes.values, covariate_direction);
    const UnitColumns unit_regulators(regulators.values, covariate_direction);
    const Names gene_names = select_elements(genes.features, unit_genes.source_indices());
    RegulatorScreen screen{.regulators = select_elements(regulators.features, unit_regulators.source_indices()),
                           .gene_count = gene_names.size()};
    for (size_t j = 0; j < regulators.features.size(); ++j)
        if (!std::ranges::binary_search(unit_regulators.source_indices(), j))
            screen.untested.push_back(regulators.features[j]);
    if (screen.regulators.empty()) throw InputError("no regulator varies between the samples");
    select_testable_pathways(screen, pathways, gene_names, options.min_genes);

    const size_t pathway_count = screen.pathways.size();
    Indices sizes;
    for (const MatchedSet& pathway : screen.pathways) sizes.push_back(pathway.members.size());
    const double max_p_threshold = (1 - options.score) / 2;
    const GeneTester gene_tester(
        screen.gene_count, sizes,
        {options.permutation_count, std::min(max_p_threshold, options.fdr / pathway_count), max_p_threshold, seed});
    const PatientTester patient_tester(unit_genes, screen.pathways, covariate_direction);
    const RegulatorRanking ranking(screen.pathways, gene_tester.bins(),
                                   genes.samples.size() - (purity.empty() ? 2.0 : 3.0));
    const Indices self_indices = NameIndex(gene_names).find_each(screen.regulators);

    // Regulators are processed in batches that share one correlation buffer, which bounds memory for any thread count.
    constexpr size_t batch_size = 2048;
    const size_t bin_count = gene_tester.bins().bin_count();
    constexpr size_t product_block_size = 256;
    std::vector<float> correlation_buffer(std::min(batch_size, screen.regulators.size()) * screen.gene_count);
    Progress progress("Regulators", screen.regulators.size());
    const RegulatorBatch test_batch = [&](size_t batch_index) {
        const size_t first = batch_index * batch_size;
        const size_t count = std::min(batch_size, screen.regulators.size() - first);
        std::vector<GeneTest> tests(count * pathway_count);
        std::vector<float> bin_weights(count * bin_count);
        const auto get_tests = [&](size_t r) { return std::span(tests).subspan(r * pathway_count, pathway_count); };
        parallel_for_blocks(count, product_block_size, [&](size_t begin, size_t end) {
            unit_genes.correlate(screen.gene_count, unit_regulators, first + begin, first + end,
                                 &correlation_buffer[begin * screen.gene_count], screen.gene_count);
            for (size_t r = begin; r < end; ++r) {
                const std::span correlations =
                    std::span(correlation_buffer).subspan(r * screen.gene_count, screen.gene_count);
                if (self_indices[first + r] != invalid_index) correlations[self_indices[first + r]] = 0;
                ranking.score_pathways(correlations, get_tests(r),
                                       std::span(bin_weights).subspan(r * bin_count, bin_count));
            }
        });
        std::vector<RegulatorPair> pairs(count * pathway_count);
        const auto get_pairs = [&](size_t r) { return std::span(pairs).subspan(r * pathway_count, pathway_count); };
        parallel_for(count, [&](size_t r) {
            const auto column = unit_regulators.column(first + r);
            const Vector regulator(column.begin(), column.end());
            for (size_t k = 0; k < pathway_count; ++k) {
                const PatientTest patient_test = patient_tester.test_pathway(regulator, k, self_indices[first + r]);
                RegulatorPair& pair = get_pairs(r)[k];
                pair = {.es = get_tests(r)[k].score,
                        .mean_r = patient_test.mean_r,
                        .activity_r = patient_test.activity_r,
                        .patient_p = std::min(patient_test.p * pathway_count, 1.0)};
                get_tests(r)[k].affects_call = pair.patient_p < options.error_rate && pair.activity_r * pair.es > 0;
            }
        });
        gene_tester.run_tests(bin_weights, tests);
        for (size_t r = 0; r < count; ++r) compute_regulator_calls(get_tests(r), options, get_pairs(r));
        progress.advance(count);
        return pairs;
    };
    const size_t batch_count = (screen.regulators.size() + batch_size - 1) / batch_size;
    if (runner)
        for (const std::vector<RegulatorPair>& pairs : runner(batch_count, test_batch)) append(screen.pairs, pairs);
    else
        for (size_t batch_index = 0; batch_index < batch_count; ++batch_index)
            append(screen.pairs, test_batch(batch_index));
    return screen;
}
}  // namespace progsig
