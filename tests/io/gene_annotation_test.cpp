#include "io/gene_annotation.hpp"

#include "core/errors.hpp"
#include "core/format.hpp"
#include "support/resources.hpp"

namespace progsig {
namespace {
using ::testing::ElementsAre;

TEST(GeneAnnotation, MapsEveryIdTypeToCurrentSymbol) {
    EXPECT_THAT(get_built_in_genes().map_to_symbols(
                    {"7157", "ENSG00000120217.14", "?|3458", "Cd8a", "SEPT9", "C1ORF43", "AL627309.1"}),
                ElementsAre("TP53", "CD274", "IFNG", "CD8A", "SEPTIN9", "C1orf43", "AL627309.1"));
    EXPECT_EQ(get_built_in_genes().find_gene("IL8")->entrez, "3576");
    EXPECT_EQ(get_built_in_genes().find_gene("MALAT1")->biotype, Biotype::lncrna);
    EXPECT_EQ(get_built_in_genes().find_gene("MIR21")->biotype, Biotype::mirna);
}

TEST(GeneAnnotation, LeavesAmbiguousAliasesUnresolved) {
    EXPECT_EQ(get_built_in_genes().find_gene("PD1"), nullptr);  // alias of PDCD1, SNCA and SPATA2
    EXPECT_THAT(get_built_in_genes().map_to_symbols({"IL8", "CXCL8"}), ElementsAre("IL8", "CXCL8"));
    EXPECT_THAT(get_built_in_genes().match_genes({"CXCL8", "TP53", "EGFR", "own"}, {"own", "7157", "IL8"}),
                ElementsAre(2, 1, invalid_index, 0));
}

TEST(GeneAnnotation, ComputesGeneLengthFromExonUnion) {
    const testing::TemporaryDirectory temporary_directory;
    std::string gtf = "#!genome-build GRCh38\n";
    for (const char* span : {"1\t100", "51\t150", "60\t70", "301\t310"})
        gtf += format_text(
            "1\tx\texon\t{}\t.\t+\t.\tgene_id \"ENSG1.2\"; gene_name \"A\"; gene_biotype \"antisense\";\n", span);
    const GeneAnnotation genes = read_gene_annotation(temporary_directory.write_file("a.gtf", gtf));
    EXPECT_EQ(genes.find_gene("ENSG1.7")->length, 160);
    EXPECT_EQ(genes.find_gene("A")->biotype, Biotype::lncrna);
    EXPECT_ERROR(read_gene_annotation(temporary_directory.write_file("b.gtf", gtf + "1\tx\texon\n")), InputError,
                 "row 6");
    EXPECT_ERROR(read_gene_annotation(temporary_directory.write_file("c.tsv", "a\tb\nx\ty\n")), InputError,
                 "a column named symbol");
}

TEST(GeneAnnotation, ReadsPublishedAnnotations) {
    NEEDS_REAL_DATA();
    const testing::ScopedResourceHome home;
    const GeneAnnotation gencode = read_gene_annotation(testing::get_data_path("formats/gencode/gencode_human.gtf.gz"));
    EXPECT_EQ(gencode.find_gene("DDX11L1")->length, 1735);
    EXPECT_EQ(gencode.find_gene("ENSG00000223972")->biotype, Biotype::pseudogene);
    EXPECT_GT(read_gene_annotation("gene_lengths").find_gene("TP53")->length, 2000);
    EXPECT_EQ(read_gene_annotation("genes_ensembl109").find_gene("7157")->symbol, "TP53");
    EXPECT_EQ(read_gene_annotation("hgnc_aliases").find_gene("IL8")->symbol, "CXCL8");
    EXPECT_EQ(read_gene_annotation("probes_hgu133plus2").find_gene("201746_at")->symbol, "TP53");
}
}  // namespace
}  // namespace progsig
