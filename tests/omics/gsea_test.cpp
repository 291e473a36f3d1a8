#include "omics/gsea.hpp"

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "omics/gsea/tail.hpp"
#include "stats/distributions.hpp"
#include "support/data.hpp"
#include "support/simulated.hpp"

namespace progsig {
namespace {
Names make_numbered_gsea_genes(size_t count) {
    Names genes(count);
    for (size_t j = 0; j < count; ++j) genes[j] = format_text("G{}", j);
    return genes;
}

/// With equal weights the running sum is a lattice path, and the paths that reach a height can be counted.
double compute_exact_unweighted_tail(size_t gene_count, size_t size, double height) {
    const size_t non_member_count = gene_count - size;
    Vector below(non_member_count + 1, 1);
    Vector reached(non_member_count + 1, 0);
    for (size_t hits = 1; hits <= size; ++hits)
        for (size_t misses = 0; misses <= non_member_count; ++misses) {
            if (misses > 0) below[misses] += below[misses - 1], reached[misses] += reached[misses - 1];
            if (static_cast<double>(hits) / size - static_cast<double>(misses) / non_member_count >= height)
                reached[misses] += std::exchange(below[misses], 0);
        }
    return reached[non_member_count] / (reached[non_member_count] + below[non_member_count]);
}

TEST(GseaTail, MatchesExactEnumerationForSmallPValues) {
    const Vector heights{0.3001, 0.5001, 0.7001, 0.85001};
    Vector mean_error(heights.size());
    constexpr size_t repeat_count = 8;
    for (size_t seed = 0; seed < repeat_count; ++seed) {
        Random random(seed, "tail test");
        const Vector tails = estimate_enrichment_tails(Vector(2000, 1), 40, heights, random);
        for (size_t i = 0; i < heights.size(); ++i)
            mean_error[i] += std::log10(tails[i] / compute_exact_unweighted_tail(2000, 40, heights[i])) / repeat_count;
    }
    EXPECT_LT(compute_exact_unweighted_tail(2000, 40, heights.back()), 1e-28);
    EXPECT_TRUE(testing::are_all_near(mean_error, Vector(heights.size(), 0), 0.6));
}

TEST(GseaTail, MatchesDirectSamplingWithUnequalWeights) {
    Vector weights(500);
    for (size_t i = 0; i < weights.size(); ++i)
        weights[i] = std::abs(compute_normal_quantile((i + 0.5) / weights.size()));
    Random random(1, "tail test");
    const auto positions = compute_list_positions(make_index_range(500));
    double sampling_estimate = 0;
    for (size_t draw = 0; draw < 40000; ++draw) {
        const auto hits = get_hit_positions(random.draw_sample(500, 12), positions);
        sampling_estimate += find_enrichment_peak(hits, weights).score >= 0.7 ? 1.0 / 40000 : 0;
    }
    double splitting_estimate = 0;
    for (size_t repeat = 0; repeat < 40; ++repeat)
        splitting_estimate += estimate_enrichment_tails(weights, 12, Vector{0.7}, random)[0] / 40;
    EXPECT_NEAR(splitting_estimate / sampling_estimate, 1, 0.25) << sampling_estimate;
}

TEST(Gsea, PrerankedFindsBothEndsAndTheirLeadingEdges) {
    const Names genes = make_numbered_gsea_genes(1000);
    Vector statistic(1000);
    for (size_t j = 0; j < 1000; ++j) statistic[j] = 499.5 - j;
    const GeneSets sets{{"spread", {"G100", "G300", "G500", "G700", "G900"}},
                        {"top", {"G0", "G1", "G2", "G3", "G4"}},
                        {"bottom", {"G500", "G996", "G997", "G998", "G999"}},
                        {"small", {"G7"}}};
    const GseaResult result = run_preranked_gsea(genes, statistic, sets, {.min_genes = 5}, 1);
    ASSERT_EQ(get_names(result.sets), (Names{"top", "bottom", "spread"}));
    EXPECT_DOUBLE_EQ(result.sets[0].es, 1);
    EXPECT_LT(result.sets[0].p, 1e-9);
    EXPECT_GT(result.sets[0].p, 1e-15);  // one set in 8e12, and half of all sets score above zero
    EXPECT_EQ(result.sets[1].leading_edge, (Names{"G999", "G998", "G997", "G996"}));
    EXPECT_LT(result.sets[1].nes, -1.5);
    EXPECT_GT(result.sets[2].fdr, 0.5);
    statistic[3] = infinity;
    EXPECT_ERROR(run_preranked_gsea(genes, statistic, sets, {}, 1), InputError, "G3");
}

// Means 2 and 10, standard deviations 1 and 1; the second is raised to a fifth of its mean.
TEST(Gsea, RankingStatisticsMatchAnalyticValues) {
    const Assay assay{
        Names(6), {"A", "B", "flat"}, Matrix(6, 3, Vector{1, 2, 3, 9, 10, 11, 1, 0, 2, 0, 1, -1, 5, 5, 5, 5, 5, 5})};
    const GeneSets sets{{"set", {"A"}}};
    EXPECT_TRUE(testing::are_all_near(run_two_group_gsea(assay, {0, 1, 2}, sets, {.min_genes = 1}, 1).statistic,
                                      {0.5, -8.0 / 3}, 1e-12));
    EXPECT_TRUE(testing::are_all_near(
        run_two_group_gsea(assay, {0, 1, 2}, sets, {.min_genes = 1, .metric = GseaMetric::t}, 1).statistic,
        {std::sqrt(1.5), -8 * std::sqrt(1.5)}, 1e-12));
    EXPECT_ERROR(run_two_group_gsea(assay, {0, 1}, sets, {}, 1), InputError, "three samples");
}

TEST(Gsea, OnlyPhenotypePermutationControlsErrorUnderCoexpression) {
    constexpr size_t sample_count = 60;
    Assay assay{Names(sample_count), make_numbered_gsea_genes(1200),
                testing::simulate_normal_matrix(sample_count, 1200, 3)};
    const Matrix factors = testing::simulate_normal_matrix(sample_count, 60, 4);
    GeneSets sets(60);
    for (size_t j = 0; j < 1200; ++j) {
        sets[j / 20].name = format_text("set{}", j / 20);
        sets[j / 20].genes.push_back(assay.features[j]);
        for (size_t i = 0; i < sample_count; ++i)
            assay.values(i, j) += 0.5 * factors(i, j / 20) + (j < 20 && i < 30 ? 1.5 : 0);
    }
    const auto count_significant = [](const GseaResult& result) {
        return std::ranges::count_if(result.sets, [](const SetEnrichment& set) { return set.p < 0.05; });
    };
    const GseaResult phenotype_result = run_two_group_gsea(assay, make_index_range(30), sets, {}, 1);
    EXPECT_EQ(phenotype_result.sets[0].name, "set0");
    EXPECT_LT(phenotype_result.sets[0].fdr, 0.05);
    EXPECT_GT(phenotype_result.sets[2].fdr, 0.05);
    EXPECT_LE(count_significant(phenotype_result), 8);
    EXPECT_GE(count_significant(run_two_group_gsea(assay, make_index_range(30), sets, {.null = GseaNull::genes}, 1)),
              14);
}
}  // namespace
}  // namespace progsig
