#include "core/errors.hpp"
#include "core/random.hpp"
#include "omics/rma.hpp"
#include "study/jobs/reannotate.hpp"
#include "support/data.hpp"

namespace progsig::testing {
namespace {
using ::testing::ElementsAre;

// R 4.2.2: medpolish.
TEST(Rma, MedianPolishMatchesR) {
    EXPECT_THAT(fit_median_polish({4, 3, {1, 4, 2, 9, 3, 8, 2, 2, 7, 5, 6, 1}}), ElementsAre(2.25, 2.75, 4.75));
}

// preprocessCore 1.60.2: rma.background.correct, normalize.quantiles, subColSummarizeMedianpolishLog.
TEST(Rma, MatchesPreprocessCore) {
    Matrix probes(600, 3);
    for (size_t i = 0; i < 600; ++i) {
        probes(i, 0) = 50 + i * 37 % 101 / 4.0 + std::pow(i * 53 % 211, 3) / 4000;
        probes(i, 1) = 80 + i * 41 % 103 / 3.0 + std::pow(i * 53 % 211, 3) / 3000;
        probes(i, 2) = 60 + i * 43 % 107 / 5.0 + std::pow(i * 59 % 211, 3) / 5000;
    }
    const Matrix sets = compute_rma(probes, Indices(60, 10), {"a", "b", "c"});
    EXPECT_TRUE(are_all_near(sets.column(0), {5.337581087, 5.354504977, 5.911788784}, 1e-8));
    EXPECT_TRUE(are_all_near(sets.column(59), {7.880580203, 7.873610542, 7.391820913}, 1e-8));
    EXPECT_ERROR(compute_rma(Matrix(10, 1, 5), {10}, {"blank"}), InputError, "blank: its intensities");
}

TEST(ProbeMatching, AssignsUniqueGeneMatchedByMinProbes) {
    Random random(1, "bases");
    const auto draw_bases = [&](size_t count) {
        std::string sequence;
        while (sequence.size() < count) sequence += "ACGT"[random.draw_index(4)];
        return sequence;
    };
    const std::string coding = draw_bases(300);
    const std::string lnc = draw_bases(300);
    const std::string shared = draw_bases(100);
    const std::vector<Sequence> transcripts{{"CODING", coding.substr(0, 150), "retained_intron"},
                                            {"CODING", coding + shared, "protein_coding"},
                                            {"LINC", shared + "N" + lnc, "lncRNA"}};
    std::vector<Sequence> probes;
    const auto add_probes = [&](const std::string& set, const std::string& source, size_t count) {
        for (size_t k = 0; k < count; ++k) probes.push_back({set, source.substr(source.size() - 25 - 10 * k, 25)});
    };
    add_probes("isoforms", coding.substr(0, 150), 5);
    add_probes("long", lnc, 4);
    add_probes("long", coding, 1);
    add_probes("paralogues", shared, 5);
    add_probes("chimera", coding, 4);
    add_probes("chimera", lnc, 4);
    add_probes("weak", lnc, 3);
    add_probes("weak", draw_bases(100), 3);
    add_probes("single", lnc, 1);
    probes.push_back({"mismatch", coding.substr(0, 24) + (coding[24] == 'A' ? 'C' : 'A')});
    const Table table = reannotate_probes(probes, transcripts, {}).table("probes");
    EXPECT_THAT(table.get_strings("symbol"), ElementsAre("CODING", "LINC", "NA", "NA", "NA", "LINC", "NA"));
    EXPECT_THAT(table.get_strings("status"), ElementsAre("ok", "ok", "several genes", "several genes",
                                                         "too few probes match one gene", "ok", "no match"));
    EXPECT_EQ(table.get_string(0, "type") + " " + table.get_string(1, "type"), "protein_coding lncRNA");

    for (Sequence& probe : probes) {
        std::ranges::reverse(probe.bases);
        for (char& base : probe.bases) base = "tgca"[std::string_view("ACGT").find(base)];
    }
    EXPECT_EQ(reannotate_probes(probes, transcripts, {}).table("probes").get_strings("symbol"),
              table.get_strings("symbol"));
    EXPECT_ERROR(reannotate_probes(probes, transcripts, {ProbeMatchingOptions::Strand::sense}), InputError, "`strand`");
}
}  // namespace
}  // namespace progsig::testing
