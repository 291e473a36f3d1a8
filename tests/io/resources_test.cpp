#include "io/resources.hpp"

#include "core/errors.hpp"
#include "core/names.hpp"
#include "io/checksum.hpp"
#include "support/resources.hpp"

namespace progsig {
namespace {
using ::testing::Contains;
using ::testing::ElementsAre;

TEST(Resources, Sha256MatchesTestVector) {  // FIPS 180-2, appendix B.1
    EXPECT_EQ(compute_sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Resources, ReportsAllMissingResourcesInOneError) {
    const testing::TemporaryDirectory temporary_directory;
    const testing::ScopedResourceHome home(temporary_directory.get_path());
    EXPECT_ERROR(require_resources({"immlnc", "go_immune", "own.gmt", "xcell", "iobr_signatures"}), InputError,
                 "progsig resources get iobr_signatures xcell\n");
    EXPECT_EQ(resolve_resource("own.gmt"), "own.gmt");
    temporary_directory.write_file(find_resource("hallmark")->get_relative_path(), "cut short");
    EXPECT_ERROR(load_gene_sets("hallmark"), InputError, "progsig resources get hallmark");
}

TEST(Resources, LoadsBuiltInPathwaysWithoutDownload) {
    const GeneSets sets = load_gene_sets("go_immune");
    EXPECT_EQ(sets.size(), 17);
    EXPECT_THAT(find_by_name(sets, "Interferon_Receptors")->genes,
                ElementsAre("IFNAR1", "IFNAR2", "IFNGR1", "IFNGR2", "IL22RA1"));
    EXPECT_THAT(find_by_name(sets, "TCR_Signaling_Pathway")->genes, Contains("ZAP70"));
}

TEST(Resources, ReadsImmPortGeneList) {
    const testing::TemporaryDirectory temporary_directory;
    const GeneSets sets = load_gene_sets(temporary_directory.write_file(
        "GeneList.txt",
        "Symbol\tID\tName\tCategory\nB2M\t567\tbeta\tAntigen\nIL2\t3558\til\tCytokines\nTAP1\t6890\tt\tAntigen\n"));
    EXPECT_THAT(get_names(sets), ElementsAre("Antigen", "Cytokines"));
    EXPECT_THAT(sets[0].genes, ElementsAre("B2M", "TAP1"));
}

TEST(Resources, NamedGeneSetsMatchPublishedSizes) {
    NEEDS_REAL_DATA();
    const testing::ScopedResourceHome home;
    for (const auto& [name, count] : {std::pair{"immlnc", 17},
                                      {"immune28", 28},
                                      {"hallmark", 50},
                                      {"immport_2026", 153},
                                      {"go_cc", 1006},
                                      {"mirtarbase_2017", 3240}})
        EXPECT_EQ(load_gene_sets(name).size(), count) << name;
    EXPECT_EQ(collect_set_genes(load_gene_sets("immlnc")).size(), 1308);
    EXPECT_EQ(collect_set_genes(load_gene_sets("immune28")).size(), 782);
    EXPECT_EQ(load_gene_sets("estimate_sets")[1].genes.size(), 141);
    EXPECT_FALSE(load_gene_sets("chea3_remap").empty());
}
}  // namespace
}  // namespace progsig
