// Consensus clusters and co-expression modules.
#include <map>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "io/assay_reader.hpp"
#include "io/gene_sets.hpp"
#include "omics/consensus.hpp"
#include "omics/consensus/kmeans.hpp"
#include "omics/modules.hpp"
#include "omics/ssgsea.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"
#include "support/formula_data.hpp"
#include "support/simulated.hpp"
#include "support/threads.hpp"

namespace progsig {
namespace {
using testing::are_all_near;

/// Hubert and Arabie (1985); `expected` has one letter per item, naming its cluster.
double compute_adjusted_rand_index(const Indices& actual, std::string_view expected) {
    std::map<std::pair<size_t, char>, double> joint_counts;
    std::map<size_t, double> actual_counts;
    std::map<char, double> expected_counts;
    double joint_pairs = 0;
    double actual_pairs = 0;
    double expected_pairs = 0;
    for (size_t i = 0; i < actual.size(); ++i) {
        joint_pairs += joint_counts[{actual[i], expected.at(i)}]++;
        actual_pairs += actual_counts[actual[i]]++;
        expected_pairs += expected_counts[expected.at(i)]++;
    }
    const double null_pairs = actual_pairs * expected_pairs / (actual.size() * (actual.size() - 1.0) / 2);
    return (joint_pairs - null_pairs) / ((actual_pairs + expected_pairs) / 2 - null_pairs);
}

/// Sample i is in cluster i % 3, and the cluster means increase in the order 1, 2, 0.
Matrix simulate_three_clusters() {
    Matrix x = testing::simulate_normal_matrix(90, 9, 1);
    for (size_t i = 0; i < 90; ++i)
        for (size_t j = 0; j < 9; ++j) x(i, j) += (j % 3 == i % 3 ? 8 : 0) + (i + 2) % 3;
    return x;
}

TEST(KMeans, ConvergesToSingleMoveLocalOptimum) {
    const Matrix x = testing::simulate_normal_matrix(70, 4, 2);
    Random random(1, "k-means test");
    const Indices items = random.draw_sample(70, 50);
    const auto compute_within_ss = [&](const Indices& labels) {
        double total = 0;
        for (const Indices& members : group_by_cluster(labels))
            for (size_t j = 0; j < 4 && members.size() > 1; ++j)
                total += compute_variance(select_elements(x.column(j), select_elements(items, members))) *
                         (members.size() - 1);
        return total;
    };
    const Indices labels = KMeans(x).fit_clusters(items, 5, random);
    for (size_t move = 0; move < 5 * items.size(); ++move) {
        Indices moved = labels;
        moved[move / 5] = move % 5;
        EXPECT_GE(compute_within_ss(moved), compute_within_ss(labels) - 1e-3);
    }
}

TEST(Consensus, RecoversThreeClustersOrderedByMean) {
    for (const ClusterAlgorithm algorithm : {ClusterAlgorithm::kmeans, ClusterAlgorithm::hierarchical}) {
        const Consensus result = run_consensus_clustering(
            simulate_three_clusters(),
            {.algorithm = algorithm, .resample_count = 200, .selection_rule = ClusterRule::vote}, 1);
        const ConsensusLevel& level = result.levels[result.selected_index];
        ASSERT_EQ(level.k, 3);
        for (size_t i = 0; i < 90; ++i) EXPECT_EQ(level.clusters[i], (i + 2) % 3);
        EXPECT_DOUBLE_EQ(level.cdf.back(), 1);
        if (algorithm == ClusterAlgorithm::kmeans) continue;
        EXPECT_EQ(level.pac, 0);
        EXPECT_DOUBLE_EQ(level.area, 60.0 / 89);  // the fraction of pairs in different clusters
    }
}

// Two overlapping clusters: a larger k lowers the PAC, but not the relative PAC.
TEST(Consensus, RelativePacIsNotBiasedTowardsLargeK) {
    Matrix x = testing::simulate_normal_matrix(100, 6, 4);
    for (size_t i = 0; i < 100; ++i)
        for (size_t j = 0; j < 6; ++j) x(i, j) += i % 2 == 0 ? 0 : 0.8;
    const Consensus result = run_consensus_clustering(x, {.max_k = 20, .resample_count = 200}, 1);
    EXPECT_GT(result.levels[result.best_by_pac].k, 10);
    EXPECT_EQ(result.levels[result.selected_index].k, 2);
}

TEST(Consensus, IsIndependentOfThreadCountAndRejectsInvalidInput) {
    const Consensus multithreaded = run_consensus_clustering(simulate_three_clusters(), {.resample_count = 200}, 1);
    EXPECT_EQ(testing::call_with_threads(
                  1, [&] { return run_consensus_clustering(simulate_three_clusters(), {.resample_count = 200}, 1); })
                  .levels[4]
                  .cdf,
              multithreaded.levels[4].cdf);
    EXPECT_EQ(run_consensus_clustering(simulate_three_clusters().select_rows({0, 0, 0, 1, 1, 1}), {}, 1).levels.size(),
              1);
    EXPECT_ERROR(run_consensus_clustering(Matrix(20, 3, 1.0), {}, 1), InputError, "same values");
    EXPECT_ERROR(run_consensus_clustering(Matrix(5, 3), {}, 1), InputError, "6 to 12,000");
    EXPECT_ERROR(run_consensus_clustering(simulate_three_clusters(), {.k = 1}, 1), InputError, "k must be");
}

// NbClust 3.0.1, complete linkage, k = 2 to 5. Its C-index scales by the extreme distances and not by their sums, as
// Hubert and Levin (1976) do; that index is checked analytically below.
TEST(ClusterIndices, MatchNbClust) {
    const Matrix x = testing::make_formula_data(40, 4).x;
    const Dendrogram tree =
        cluster_hierarchically(compute_column_distances(x.transpose(), Metric::euclidean), Linkage::complete);
    const std::map<std::string, Vector> expected{
        {"Calinski-Harabasz", {18.3811, 13.6186, 14.8524, 12.3237}}, {"Silhouette", {0.2888, 0.2657, 0.2586, 0.2283}},
        {"Davies-Bouldin", {1.4198, 1.3064, 1.2731, 1.186}},         {"Dunn", {0.2137, 0.2504, 0.2966, 0.2996}},
        {"Krzanowski-Lai", {1.053, 0.4283, 2.9966, missing}},        {"Point-biserial", {0.5273, 0.5542, 0.5502, 0.55}},
        {"Ratkowsky-Lance", {0.3896, 0.3724, 0.3718, 0.3418}}};
    for (const ClusterValidityIndex& index :
         compute_cluster_validity(x, {tree.cut_into_clusters(2), tree.cut_into_clusters(3), tree.cut_into_clusters(4),
                                      tree.cut_into_clusters(5)})) {
        if (index.name == "C-index") continue;
        EXPECT_TRUE(are_all_near(index.values, expected.at(index.name), 1e-4)) << index.name;
    }
}

// Points 0, 1, 3, 7 lie 1, 2, 3, 4, 6 and 7 apart. Within {0, 1} and {3, 7} the sum is 5: (5 - 3) / (13 - 3).
TEST(ClusterIndices, CIndexMatchesAnalyticValue) {
    EXPECT_NEAR(compute_cluster_validity(Matrix(4, 1, Vector{0, 1, 3, 7}), {{0, 0, 1, 1}})[4].values[0], 0.2, 1e-7);
}

// With |r| = 0.8 (first, second), 0.8 (first, third) and 0.3, the connectivities are 1.6, 1.1 and 1.1.
TEST(Network, OverlapMatchesAnalyticValues) {
    const Matrix x(5, 3, Vector{1, 2, 3, 4, 5, 2, 1, 4, 3, 5, -1, -3, -2, -5, -4});
    Network network(UnitColumns(x), NetworkKind::absolute);
    EXPECT_NEAR(network.compute_scale_free_fits(2)[1].mean_connectivity, 2 * (0.64 + 0.64 + 0.09) / 3, 1e-6);
    const Distances negated = std::move(network).compute_negated_overlap(1);
    EXPECT_NEAR(negated(0, 1), -(0.8 * 0.3 + 0.8) / (1.1 + 1 - 0.8), 1e-6);
    EXPECT_NEAR(negated(1, 2), -(0.8 * 0.8 + 0.3) / (1.1 + 1 - 0.3), 1e-6);
}

TEST(Modules, RecoverSimulatedModulesWithFallbackPower) {
    Matrix x = testing::simulate_normal_matrix(100, 240, 5);
    const Matrix factors = testing::simulate_normal_matrix(100, 3, 6);
    const std::string true_modules = std::string(100, 'a') + std::string(80, 'b') + std::string(60, 'c');
    for (size_t j = 0; j < 240; ++j)
        for (size_t i = 0; i < 100; ++i)
            x(i, j) += (j % 4 == 0 ? -1 : 1) * (1 + j % 5 / 4.0) * factors(i, true_modules[j] - 'a');
    const Modules modules = find_modules(x, {.min_scale_free_fit = 1});
    EXPECT_TRUE(modules.power_is_fallback);
    EXPECT_EQ(modules.power, 6);
    EXPECT_DOUBLE_EQ(compute_adjusted_rand_index(modules.labels, true_modules), 1);
    EXPECT_GT(compute_pearson_correlation(modules.eigengenes.column(2), factors.column(2)), 0.98);
    EXPECT_EQ(find_modules(x, {.network = NetworkKind::shifted, .power = 12, .min_size = 10}).eigengenes.column_count(),
              6);
    EXPECT_ERROR(find_modules(x, {.min_size = 300}), InputError, "min_size");
}

Assay read_glioblastoma_expression() {
    return read_assay(testing::get_data_path("cohorts/glioma/TCGA-GBM.expr.tsv.gz"));
}

// WGCNA 1.72-1 on the 1,000 most variable genes: pickSoftThreshold, TOMsimilarity, cutreeDynamic (deepSplit 2,
// pamRespectsDendro FALSE, minClusterSize 30), mergeCloseModules (0.25), which joins b and c. Grey is a.
TEST(Modules, MatchWgcnaOnGlioblastoma) {
    NEEDS_REAL_DATA();
    std::string expected =
        "aghecbbddaddfdcdcaedicgbgbbbedccegfdadaiggghbbehceghbagebffgdbebbbbdgcccegbgbhfbeidfbbebgdaeggbdgbdi"
        "ggdegeccbcbchffffccihefedfeehhhheiecigdhcbccccccfcbbcbgffceeedbcfcbebidhccchggabchchdiiiibgidciiiiii"
        "bbifeffdfcighfgcfcbibhcceeeeebicgdbibgfaacfcebiibbccccdhcbbgbbbcdcbhaccgedacbcabbdecchghgidddghigdcd"
        "ehedgfgggciiibceedgdfbcfbabiehbgecebfacccffdffcaffccfbddffbhbfbdchicadfbabihddcgecbbdddbffffabgcgbad"
        "ebebhaahbbhhceaeeabddabbbbbahhhhaabbbdceffafdgeaaaadideiceeeeeeeeeeebggeecbggfddaiegecccbfdgdbcdcbca"
        "cdcdhdcafaadhbbcbehddddcggdddbgbgeighdggfbbgidfeedhhggceihebcefbcdhecdbibibccbbdbideeihhbegdagaigedh"
        "bfeebbdaffffdabbcfbbdbhbahacfeddbffhdfcccccggbcaeicbbhddgcadhdfccaabccaacaabcabahcabfiecfcchcbhbfchd"
        "dfgfgegdgfdebhbcbiacghggfiabbcdgaheffcegdcdgebdffahbbecfdcbcaebadbcdaagfbcdheeeebbbgecebcgabcbgidhbh"
        "ddaecbcdibdcfcbdcbcfabcagfdfhbgcdgdffhccfbhgbfbbbaedfcfcebddeefcbbbbbagehhcedgcicchbccbbcibcbdfdffff"
        "fffccdffdcccggbffhbdiibcebdbddhfbddhhcdecgdbbbihghcehbcdbcdcdiacgdccchaacbedcdaefcdfgdgfcdbdabbcagdd";
    const Matrix expression = read_glioblastoma_expression().values;
    Indices genes = argsort_descending(
        parallel_map(expression.column_count(), [&](size_t j) { return compute_variance(expression.column(j)); }));
    genes.resize(1000);
    std::ranges::sort(genes);
    const Matrix x = expression.select_columns(genes);
    const Modules modules = find_modules(x);
    EXPECT_EQ(modules.power, 5);
    const ScaleFreeFit& fit = modules.fits[3];
    EXPECT_TRUE(are_all_near(Vector{fit.r_squared, fit.slope, fit.mean_connectivity},
                             {0.844076068, -1.32432863, 13.1398073}, 1e-5));
    EXPECT_NEAR(modules.tree.merges.back().height, 0.999890768, 1e-8);
    EXPECT_GE(compute_adjusted_rand_index(modules.unmerged_labels, expected), 0.99);
    const Eigengene first =
        compute_eigengene(x.select_columns(find_indices(1000, [&](size_t j) { return expected[j] == 'b'; })));
    EXPECT_TRUE(are_all_near(Values(first.values).first(3), {-0.00197698063, 0.15299999725, -0.03851567788}, 1e-8));
    EXPECT_NEAR(first.variance_explained, 0.382550411, 1e-8);
    std::ranges::replace(expected, 'c', 'b');
    EXPECT_GE(compute_adjusted_rand_index(modules.labels, expected), 0.99);
}

// ConsensusClusterPlus 1.62.0, 1,000 resamples, on GSVA's ssGSEA scores of the 17 pathways: km with Euclidean distances
// and hc with Pearson's, each at k = 2 and 3. Its PAC for km at k = 3 runs from 0.16 to 0.20 over five seeds: this is
// their mean.
TEST(Consensus, MatchesConsensusClusterPlusOnGlioblastoma) {
    NEEDS_REAL_DATA();
    const Names expected{
        "aaababababbaabababaabbbbaabaabaaaaaaaabbaaabbaaabbbbaaabbabbbaaaaaaaabababaabaabbaaabbbaabababaabaab"
        "abaaabaabbabaaababaabbaaabbabaaaabaababaab",
        "abaabcacaacaacacbcaaacccbacaaabbbabbaaccbabccbbaccccbbaaaaacaabaaaabacacbcbacaaccaaacccbbcbcaaaacbbc"
        "baabbcbbccbcbabcaaabccaaaccacbaabcabcaabba",
        "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaabaaaaaaaaabaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
        "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
        "aaaaaaaaaaaaabaaaaaabaaaaaaaaaaaaaacaabaaaaaacaabaaaaaaaaaaaaaaaaaaaaaabaaaaaaaabaaaaaaaaaaaaaaabaaa"
        "abaaaaaaaaabaaaaaaaaaaaaaaaaaabaaaaabaaaaa"};
    const Vector pac{0.0690, 0.1765, 0.1985, 0.2019};
    const GeneSets sets = read_gene_sets(testing::get_data_path("expected/regulators/pathways.gmt"));
    const Matrix scores = compute_ssgsea(read_glioblastoma_expression(), sets).normalised.values;
    std::vector<ConsensusLevel> levels =
        run_consensus_clustering(scores, {.max_k = 3, .resample_count = 5000}, 1).levels;
    append(levels,
           run_consensus_clustering(
               scores, {.algorithm = ClusterAlgorithm::hierarchical, .distance = Metric::pearson, .max_k = 3}, 1)
               .levels);
    for (size_t i = 0; i < 4; ++i) {
        EXPECT_GE(compute_adjusted_rand_index(levels[i].clusters, expected[i]), 0.95) << i;
        EXPECT_NEAR(levels[i].pac, pac[i], 0.03) << i;
    }
}
}  // namespace
}  // namespace progsig
