#include "io/assay_reader.hpp"

#include "core/errors.hpp"
#include "io/file_set.hpp"
#include "support/data.hpp"

namespace progsig {
namespace {
Assay parse_assay(std::string_view text, const std::string& source, const AssayOptions& options = {}) {
    return read_measurements(FileSet(source, {{"", std::string(text)}}), options).assay;
}

void expect_small_assay(const Assay& assay) {
    EXPECT_EQ(assay.samples, (Names{"S1", "S2"}));
    EXPECT_EQ(assay.features, (Names{"A1BG-AS1", "TP53"}));
    EXPECT_TRUE(testing::are_all_near(assay.values.values(), {1.5, missing, -3, 4.25}, 0));
}

TEST(AssayReader, ParsesSameMatrixFromEveryExportFormat) {
    for (const std::string text : {
             "gene\tS1\tS2\nA1BG-AS1\t1.5\tNA\nTP53\t-3\t4.25\n",
             "S1\tS2\r\nA1BG-AS1\t1.5\t\r\nTP53\t-3e0\t+4.25",
             "\"\",\"S1\",\"S2\"\n\"A1BG-AS1\",1.5,NaN\n\"TP53\",-3,4.25\n",
             ";S1;S2\nA1BG-AS1;1,5;NA\nTP53;-3;4,25\n",
             ",gene,S1,S2\n0,A1BG-AS1,1.5,\n1,TP53,-3,4.25\n",
             "Hugo_Symbol\tEntrez_Gene_Id\tS1\tS2\nA1BG-AS1\t503538\t1.5\tnull\nTP53\t7157\t-3\t4.25\n",
             "S1\tS2\tgene\n1.5\tNA\tA1BG-AS1\n-3\t4.25\tTP53\n",
             "Table S1\n\ngene\tS1\tS2\ttype\nA1BG-AS1\t1.5\tNA\tlncRNA\nTP53\t\u22123\t4.25\tcoding\n",
         }) {
        SCOPED_TRACE(text);
        expect_small_assay(parse_assay(text, "t"));
    }
    expect_small_assay(parse_assay("id\tA1BG-AS1\tTP53\nS1\t1.5\t-3\nS2\tNA\t4.25\n", "t", {.samples_in_rows = true}));
}

TEST(AssayReader, ReportsCauseOfMalformedMatrix) {
    const std::string valid_rows = "gene\tS1\tS2\nA\t1\t2\nB\t1\t2\n";
    EXPECT_ERROR(parse_assay(valid_rows + "C\t1\t2x\n", "e.tsv"), InputError,
                 "e.tsv, row 4, column 'S2': '2x' is not a");
    EXPECT_ERROR(parse_assay(valid_rows + "C\t-Inf\t2\n", "t"), InputError, "is infinite");
    EXPECT_ERROR(parse_assay(valid_rows + "C\t1\n", "t"), InputError, "truncated");
    EXPECT_ERROR(parse_assay(valid_rows + "C\t1\t2\t3\n", "t"), InputError, "row 4: it has 4 fields");
    EXPECT_ERROR(parse_assay("gene\tS1\n", "t"), InputError, "no rows");
    EXPECT_ERROR(parse_assay("A\t1.5\t2.5\nB\t1\t2\n", "t"), InputError, "Add a header");
    EXPECT_ERROR(parse_assay("S1\tS2\n1.5\t2.5\n1\t2\n", "t"), InputError, "no column contains row names");
}

TEST(AssayReader, ParsesRealMatrix) {
    NEEDS_REAL_DATA();
    const Assay array = read_assay(testing::get_data_path("cohorts/crc/GSE16125.expr.tsv.gz"));
    EXPECT_EQ(array.samples.size(), 32);
    EXPECT_EQ(array.features.size(), 10015);
    EXPECT_EQ(array.values(1, 0), 7.572);
}
}  // namespace
}  // namespace progsig
