#include "stats/hierarchical.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "stats/fast_order.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"

namespace progsig {
namespace {
Matrix make_seven_points() {
    return {3, 7, Vector{1, 2, 4, 2, 1, 0, 8, 9, 7, 7, 9, 9.5, 3, 3.5, 3, 0, 8, 1, 1.5, 2, 5}};
}

Vector get_merge_heights(const Dendrogram& tree) {
    Vector heights;
    for (const auto& merge : tree.merges) heights.push_back(merge.height);
    return heights;
}

// Expected values: hclust and cutree of R 4.2.2.
TEST(Hierarchical, MatchesRForEachLinkage) {
    const std::vector<std::pair<Linkage, Vector>> cases{
        {Linkage::average, {1.1180340, 2.6925824, 2.8040292, 4.4657483, 6.8156351, 10.5364062}},
        {Linkage::complete, {1.1180340, 2.6925824, 2.9154759, 5.1234754, 7.3654599, 13.3884278}},
        {Linkage::ward, {1.1180340, 2.6925824, 3.1754265, 5.2360927, 8.2006097, 16.9379118}}};
    for (const auto& [linkage, heights] : cases) {
        const Dendrogram tree =
            cluster_hierarchically(compute_column_distances(make_seven_points(), Metric::euclidean), linkage);
        EXPECT_TRUE(testing::are_all_near(get_merge_heights(tree), heights, 5e-6));
        EXPECT_EQ(tree.order, (Indices{2, 3, 5, 1, 4, 0, 6}));
        EXPECT_EQ(tree.cut_into_clusters(3), (Indices{0, 0, 1, 1, 0, 2, 0}));
        EXPECT_EQ(tree.cut_at_height(6), tree.cut_into_clusters(3));
        EXPECT_TRUE(testing::are_all_near(
            tree.compute_adjacent_merge_heights(),
            {heights[1], heights[5], heights[4], heights[3], heights[2], heights[0], missing}, 5e-6));
    }
}

TEST(Hierarchical, MatchesROnCorrelations) {
    const Dendrogram tree = cluster_hierarchically(compute_column_distances(make_seven_points(), Metric::pearson));
    EXPECT_TRUE(testing::are_all_near(
        get_merge_heights(tree), {0.0066007322, 0.0201362899, 0.1655097638, 0.1926107399, 0.871569289, 1.3870444312},
        1e-6));
    EXPECT_EQ(tree.order, (Indices{3, 0, 6, 1, 2, 4, 5}));
}

TEST(Hierarchical, HandlesEmptySingleAndIdenticalItems) {
    EXPECT_TRUE(cluster_hierarchically(Distances(0)).order.empty());
    EXPECT_EQ(cluster_hierarchically(Distances(1)).cut_into_clusters(3), Indices{0});
    const Dendrogram tree = cluster_hierarchically(Distances(40));
    EXPECT_THAT(tree.order, ::testing::UnorderedElementsAreArray(make_index_range(40)));
    EXPECT_EQ(group_by_cluster(tree.cut_into_clusters(4)).size(), 4);
}

TEST(FastOrder, MatchesStableSortWithTiesAndLastBitDifferences) {
    Random random(1, "fast order");
    for (const size_t size : {0, 1, 2, 17, 1000, 4096}) {
        Vector x(size);
        for (double& value : x) {
            value = std::round(3 * random.draw_normal());
            for (size_t step = random.draw_index(3); step > 0; --step) value = std::nextafter(value, 0.5);
        }
        if (size > 2) x[1] = -infinity, x[2] = infinity;
        Indices expected = make_index_range(size);
        std::ranges::stable_sort(expected, [&](size_t a, size_t b) { return x[a] > x[b]; });
        EXPECT_EQ(argsort_descending_simd(x), expected) << size;
    }
}
}  // namespace
}  // namespace progsig
