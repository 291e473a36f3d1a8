#include "omics/ssgsea.hpp"

#include "core/errors.hpp"
#include "io/assay_reader.hpp"
#include "io/gene_sets.hpp"
#include "io/text_table.hpp"
#include "omics/estimate.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"

namespace progsig {
namespace {
using testing::are_all_near;
using testing::get_data_path;

Assay make_two_ranked_samples() {
    return {{"s1", "s2"}, {"A", "B", "C", "D"}, Matrix(2, 4, Vector{9, 1, 7, 2, 5, 3, 3, 4})};
}

// Weights 4, 3, 2, 1 and members at the first and third positions: the running sum is 2/3, 1/6, 1/2, 0.
TEST(Enrichment, RunningSumMatchesAnalyticValues) {
    const Vector weights{4, 3, 2, 1};
    const std::vector<std::uint32_t> hits{0, 2};
    EXPECT_TRUE(are_all_near(compute_running_sum(hits, weights).after, {2.0 / 3, 0.5}, 1e-15));
    EXPECT_TRUE(are_all_near(compute_running_sum(hits, weights).before, {0, 1.0 / 6}, 1e-15));
    EXPECT_DOUBLE_EQ(find_enrichment_peak(hits, weights).score, 2.0 / 3);
    const EnrichmentPeak low = find_enrichment_peak(std::vector<std::uint32_t>{2, 3}, weights);
    EXPECT_DOUBLE_EQ(low.score, -1);
    EXPECT_EQ(low.hit_index, 0);
    EXPECT_DOUBLE_EQ(find_enrichment_peak(std::vector<std::uint32_t>{0, 1}, Vector(4, 0)).score, 1);
}

// The first sample has the running sum above; the second has -1/2, 1/4, -1/4, 0.
TEST(Ssgsea, ScoreIntegratesRunningSum) {
    const SsgseaResult result =
        compute_ssgsea(make_two_ranked_samples(), {{"set", {"A", "C", "C", "X"}}, {"tiny", {"B"}}}, {.alpha = 1});
    EXPECT_TRUE(are_all_near(result.raw.values.values(), {4.0 / 3, -0.5}, 1e-14));
    EXPECT_TRUE(are_all_near(result.normalised.values.values(), {8.0 / 11, -3.0 / 11}, 1e-14));
    EXPECT_EQ(result.raw.features, Names{"set"});
    EXPECT_EQ(result.sets[0].listed_count, 3);
}

TEST(Ssgsea, RawScoreIgnoresOtherSamples) {
    const GeneSets sets{{"set", {"A", "C"}}};
    EXPECT_EQ(compute_ssgsea(make_two_ranked_samples().select_samples({1}), sets).raw.values(0, 0),
              compute_ssgsea(make_two_ranked_samples(), sets).raw.values(1, 0));
}

TEST(Ssgsea, ReportsUnmatchedGeneNames) {
    EXPECT_ERROR(compute_ssgsea(make_two_ranked_samples(), {{"set", {"1", "2"}}}), InputError, "same identifier type");
    EXPECT_ERROR(compute_estimate_scores(make_two_ranked_samples(), {{"1"}, {"2"}}), InputError, "gene symbols");
}

TEST(Ssgsea, MatchesGsva) {
    NEEDS_REAL_DATA();
    const TextTable markers = read_text_table(
        get_data_path("resources/mirror/CSkylarL/TimiGP/9a527dd7dfe18c3155647d57c4392dad977ff13f/inst/extdata/"
                      "Charoentong2017_tableS6_Immune.txt"));
    GeneSets sets;
    for (size_t row = 0; row < markers.row_count(); ++row) {
        const std::string& cell_type = markers.get_cells("Cell type")[row];
        if (sets.empty() || sets.back().name != cell_type) sets.push_back({cell_type});
        sets.back().genes.push_back(markers.get_cells("Metagene")[row]);
    }
    const SsgseaResult result =
        compute_ssgsea(read_assay(get_data_path("resources/expected/input/ov12_log2tpm.tsv")), sets);
    const TextTable raw = read_text_table(get_data_path("resources/expected/ssgsea/ov12_immune28_raw.tsv"));
    const TextTable normalised = read_text_table(get_data_path("resources/expected/ssgsea/ov12_immune28.tsv"));
    ASSERT_EQ(result.raw.features.size(), 28);
    for (size_t s = 0; s < 28; ++s) {
        const std::string& name = result.raw.features[s];
        EXPECT_TRUE(are_all_near(result.raw.values.column(s), raw.parse_numbers(name), 1e-7)) << name;
        EXPECT_TRUE(are_all_near(result.normalised.values.column(s), normalised.parse_numbers(name), 1e-10)) << name;
    }
}

TEST(Estimate, MatchesTheAuthorsPackage) {
    NEEDS_REAL_DATA();
    const std::string directory = get_data_path(
        "resources/mirror/rforge/estimate/780fa35b6fd4d1de3f3f7943aa050e12b3f4b52a/pkg/estimate/inst/extdata/");
    const GeneSets sets = read_gene_sets(directory + "SI_geneset.gmt");
    const EstimateReference reference{sets[0].genes, sets[1].genes,
                                      read_text_table(directory + "common_genes.txt").get_cells("GeneSymbol")};
    for (const auto& [input, output] : {std::pair{"estimate/sample_input.txt.gz", "estimate/sample_scores.tsv"},
                                        std::pair{"input/ov12_log2tpm.tsv", "estimate/ov12.tsv"}}) {
        const EstimateScores result =
            compute_estimate_scores(read_assay(get_data_path("resources/expected/") + input), reference);
        const TextTable expected = read_text_table(get_data_path("resources/expected/") + output);
        EXPECT_TRUE(are_all_near(result.stromal, expected.parse_numbers("StromalScore"), 1e-7)) << input;
        EXPECT_TRUE(are_all_near(result.immune, expected.parse_numbers("ImmuneScore"), 1e-7)) << input;
        EXPECT_TRUE(are_all_near(result.combined, expected.parse_numbers("ESTIMATEScore"), 1e-7)) << input;
        if (expected.find_column("TumorPurity") == nullptr) continue;
        EXPECT_TRUE(are_all_near(result.purity, expected.parse_numbers("TumorPurity"), 1e-10));
    }
}
}  // namespace
}  // namespace progsig
