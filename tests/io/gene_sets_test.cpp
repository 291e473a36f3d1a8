#include "io/gene_sets.hpp"

#include "core/errors.hpp"
#include "support/data.hpp"

namespace progsig {
namespace {
TEST(GeneSets, ParsesSetsWithOrWithoutDescriptions) {
    for (const std::string text :
         {"T\tna\tCD3E\tCD8A\nB\t\tCD19\tCD19\t\n", "T\tCD3E\tCD8A\r\nB\tCD19",
          "T\thttp://x/T\tCD3E\tCD8A\nB\tB cells\tCD19\n", "set,gene\nT,CD3E\nB,CD19\nT,CD8A\n",
          "Markers,,\n,,\ngene,source,set\nCD3E,a,T\nCD19,b,B\nCD8A,c,T\n", "sep=;\nset;gene\nT;CD3E\nB;CD19\nT;CD8A\n",
          "set;gene;\nT;CD3E;\nB;CD19;\nT;CD8A;\n"}) {
        const GeneSets sets = parse_gene_sets(text, "t");
        ASSERT_EQ(sets.size(), 2) << text;
        EXPECT_EQ(sets[0].name, "T");
        EXPECT_EQ(sets[0].genes, (Names{"CD3E", "CD8A"})) << text;
        EXPECT_EQ(sets[1].genes, (Names{"CD19"})) << text;
    }
    EXPECT_ERROR(parse_gene_sets("T\tA\nT\tB\n", "t"), InputError, "row 2: the set 'T' is in row 1 too");
    EXPECT_ERROR(parse_gene_sets("CD3E\nCD8A\n", "t"), InputError, "(GMT)");
}

TEST(GeneSets, ParsesGeneListsInEveryLayout) {
    for (const std::string text : {"CD3E\nCD8A\nCD3E\n", "# mine\nGene\r\nCD3E\r\nCD8A", "CD3E, CD8A", "CD3E CD8A",
                                   "p\tsymbol\n0.1\tCD3E\n0.2\tCD8A\n", "Table S2,\np,gene\n0.1,CD3E\n0.2,CD8A\n",
                                   "\"\",\"x\"\n\"1\",\"CD3E\"\n\"2\",\"CD8A\"\n"})
        EXPECT_EQ(parse_gene_list(text, "t"), (Names{"CD3E", "CD8A"})) << text;
    EXPECT_ERROR(parse_gene_list("gene\n", "t"), InputError, "no genes");
}

TEST(GeneSets, ReadsHallmarkGmt) {
    NEEDS_REAL_DATA();
    const GeneSets sets = read_gene_sets(testing::get_data_path("formats/gsea/h.all.v7.0.symbols.gmt"));
    ASSERT_EQ(sets.size(), 50);
    EXPECT_EQ(sets[0].genes.size(), 200);
    EXPECT_EQ(sets[0].genes[0], "JUNB");
}
}  // namespace
}  // namespace progsig
