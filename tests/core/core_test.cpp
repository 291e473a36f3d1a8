#include <set>

#include "core/assay.hpp"
#include "core/bounds.hpp"
#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/results.hpp"
#include "core/text.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"

namespace progsig::testing {
namespace {
using ::testing::ElementsAre;

TEST(Bounds, AreInclusiveAndQuoteInputTextInErrors) {
    EXPECT_EQ(check_bounds(1, "1", {0, 1}), "");
    EXPECT_EQ(check_bounds(20, "2e1", {0, 1}), "2e1 is too large; the maximum is 1");
    EXPECT_EQ(check_bounds(-1, "-1", make_count_bounds({})), "-1 is too small; the minimum is 0");
}

TEST(Random, StreamIsDeterminedBySeedTaskAndIndex) {
    EXPECT_EQ(Random(1, "folds", 2).draw_bits(), Random(1, "folds", 2).draw_bits());
    const std::set first_draws = {Random(1, "folds", 2).draw_bits(), Random(2, "folds", 2).draw_bits(),
                                  Random(1, "trees", 2).draw_bits(), Random(1, "folds", 3).draw_bits()};
    EXPECT_EQ(first_draws.size(), 4);
}

TEST(Random, NormalMomentsMatchAndSampleHasNoDuplicates) {
    Random random(7, "test");
    Vector normal(40000);
    for (double& value : normal) value = random.draw_normal();
    EXPECT_NEAR(compute_mean(normal), 0, 4 / 200.0);
    EXPECT_NEAR(compute_variance(normal), 1, 4 * std::sqrt(2.0) / 200);
    const Indices sample = random.draw_sample(50, 50);
    EXPECT_EQ(std::set(sample.begin(), sample.end()).size(), 50);
}

TEST(Parallel, RethrowsExceptionOfLowestFailingIndex) {
    const auto task = [](size_t i) {
        if (i >= 3) throw Error("task {}", i);
    };
    EXPECT_ERROR(parallel_for(100, task), Error, "task 3");
}

TEST(Text, FindsClosestMatchAndFormatsCounts) {
    EXPECT_EQ(find_closest_match("evnet", {"time", "event"}), "event");
    EXPECT_EQ(find_closest_match("colour", {"time", "event"}), "");
    EXPECT_EQ(format_count(1204, "gene"), "1,204 genes");
}

TEST(Names, SetOperationsPreserveFirstOccurrenceOrder) {
    EXPECT_THAT(intersect_names({"c", "a", "c", "b"}, {"b", "c"}), ElementsAre("c", "b"));
    EXPECT_THAT(compute_name_union({"c", "a"}, {"b", "c"}), ElementsAre("c", "a", "b"));
}

TEST(Results, MergeAppendsRowsAndDeduplicatesNotes) {
    Results first;
    first.add_table("samples", Table::from_assay({{"A"}, {"TP53"}, Matrix(1, 1)}));
    first.add_note("data", "once");
    Results merged = first;
    merged.merge(first);
    EXPECT_EQ(merged.table("samples").row_count(), 2);
    EXPECT_EQ(merged.notes.size(), 1);
}
}  // namespace
}  // namespace progsig::testing
