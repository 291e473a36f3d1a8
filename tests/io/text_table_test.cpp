#include "io/text_table.hpp"

#include "core/errors.hpp"
#include "core/names.hpp"
#include "support/data.hpp"

namespace progsig {
namespace {
TEST(TextTable, ParsesSameTableFromEveryExportFormat) {
    for (const std::string text : {
             "id\tage\tsex\nA\t61.5\tf\nB\tNA\tm\n",
             "id,age,sex\r\nA,61.5,f\r\nB,,m",
             "id;age;sex\rA;61,5;f\rB;[Not Available];m\r;;\r",
             "\"id\",\"age\",\"sex\"\n\"A\",\"61.5\",\"f\"\n\"B\",\"#N/A\",\"m\"\n",
             "Cohort 3\t\t\n\t\t\nid\tage\tsex\nA\t61.5\tf\n\nB\t'--\tm\n",
             "Exported\t2024\nBy\tlab\n\nid\tage\tsex\nA\t61.5\tf\nB\tNA\tm\n",
             "#Id\tAge\tSex\n#1\t1\t1\nid\tage\tsex\nA\t61.5\tf\nB\tNA\tm\n",
             "#id\tage\tsex\nA\t61.5\tf\nB\tNA\tm\n",
             "id \t age\tsex\t\n A\t6.15e1 \tf\t\nB\tn/a\tm\t\n",
             "id\tage\tsex\nA\t61.5\tf\t\nB\tNA\tm\t\n",
             "\"id\" \"age\" \"sex\"\n\"A\" 61.5 \"f\"\n\"B\" NA \"m\"\n",
         }) {
        SCOPED_TRACE(text);
        const TextTable table = parse_text_table(text, "t");
        EXPECT_EQ(get_names(table.columns), (Names{"id", "age", "sex"}));
        EXPECT_EQ(table.get_cells("id"), (Names{"A", "B"}));
        EXPECT_TRUE(testing::are_all_near(table.parse_numbers("AGE"), {61.5, missing}, 0));
        EXPECT_EQ(table.get_cells("sex"), (Names{"f", "m"}));
    }
}

TEST(TextTable, AddsUnnamedRowNameColumnWhenHeaderIsOneFieldShort) {
    EXPECT_EQ(get_names(parse_text_table("group\nA\tx\nB\ty\nC\tx\n", "t").columns), (Names{"", "group"}));
    EXPECT_EQ(get_names(parse_text_table("a,b\nA,1,2\nB,3,\n", "t").columns), (Names{"", "a", "b"}));
}

TEST(TextTable, PreservesSeparatorsLineBreaksAndQuotesInQuotedFields) {
    const TextTable table = parse_text_table("id,note,n\nA,\"x, \"\"y\"\"\nz\",1\nB,5\" wide,oops\n", "t.csv");
    EXPECT_EQ(table.get_cells("note"), (Names{"x, \"y\"\nz", "5\" wide"}));
    EXPECT_ERROR(table.parse_numbers("n"), InputError, "t.csv, row 4, column 'n': 'oops' is not a number");
}

TEST(TextTable, ParsesThousandsSeparatorsUnlessAmbiguous) {
    const auto parse_days = [](const std::string& cells, Decimal decimal = Decimal::detect) {
        return parse_text_table("id\tdays\nA\t" + cells + "\nZ\t300\n", "t", {.decimal = decimal})
            .parse_numbers("days");
    };
    EXPECT_EQ(parse_days("1,234.5"), (Vector{1234.5, 300}));
    EXPECT_EQ(parse_days("1.234,5"), (Vector{1234.5, 300}));
    EXPECT_EQ(parse_days("1\u00a0234"), (Vector{1234, 300}));
    EXPECT_ERROR(parse_days("1,234"), InputError, "may be 1234 or 1.234");
    EXPECT_ERROR(parse_days("1.234"), InputError, "may be 1.234 or 1234");
    EXPECT_EQ(parse_days("1.234", Decimal::comma), (Vector{1234, 300}));
    EXPECT_EQ(parse_days("1,234", Decimal::point), (Vector{1234, 300}));
}

TEST(TextTable, ReportsCauseOfMalformedTable) {
    EXPECT_ERROR(parse_text_table("", "t"), InputError, "empty");
    EXPECT_ERROR(parse_text_table(std::string("i\0d\0", 4), "t"), InputError, "not text");
    EXPECT_ERROR(parse_text_table("<!DOCTYPE html>\n<p>", "t"), InputError, "web page");
    EXPECT_ERROR(parse_text_table("a\tb\tc\nA\t1\t2\nB\t1\t2\nC\t1", "t"), InputError, "row 4: it has 2 fields");
    EXPECT_ERROR(parse_text_table("id\tstage\nA\t1\n", "t").get_column("stgae"), InputError, "Did you mean 'stage'?");
    EXPECT_ERROR(parse_text_table("id\tos\tos\nA\t1\t2\n", "t").get_column("os"), InputError, "both match");
    EXPECT_ERROR(read_text_table("/no/such.tsv"), InputError, "No such file");
}
}  // namespace
}  // namespace progsig
