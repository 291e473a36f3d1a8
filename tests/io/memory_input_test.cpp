#include "io/memory_input.hpp"

#include "core/errors.hpp"
#include "io/assay_reader.hpp"
#include "io/checksum.hpp"
#include "io/gene_sets.hpp"
#include "io/resources.hpp"
#include "support/data.hpp"

namespace progsig::testing {
namespace {
using ::testing::ElementsAre;

/// A 3 x 2 matrix of genes by samples.
InputSource make_matrix_input(const Vector& values, size_t row_stride, size_t column_stride,
                              const Names& columns = {"A", "B"}) {
    return {"expr",
            MatrixInput{
                make_matrix_view(values.data(), 3, 2, row_stride, column_stride), {"TP53", "#KRAS", "7157"}, columns}};
}

void expect_equal_measurements(const Measurements& actual, const Measurements& expected) {
    EXPECT_EQ(actual.assay.samples, expected.assay.samples);
    EXPECT_EQ(actual.assay.features, expected.assay.features);
    EXPECT_EQ(actual.assay.scale, expected.assay.scale);
    const Values values = expected.assay.values.values();
    EXPECT_TRUE(are_all_near(actual.assay.values.values(), {values.begin(), values.end()}, 0));
    EXPECT_EQ(actual.notes, expected.notes);
}

TEST(MemoryInput, MatrixEqualsFileForAnyStrides) {
    const TemporaryDirectory directory;
    const std::string path =
        directory.write_file("expr", "\tA\tB\nTP53\t0.1\t2\n#KRAS\tNA\t4\n7157\t5\t0.3333333333333333\n");
    const Vector row_major{0.1, 2, missing, 4, 5, 1.0 / 3};
    const Vector column_major{0.1, missing, 5, 2, 4, 1.0 / 3};
    const Vector padded{0.1, 9, 2, 9, missing, 9, 4, 9, 5, 9, 1.0 / 3};
    const InputSource first = make_matrix_input(row_major, 2, 1);
    for (const InputSource& input : {first, make_matrix_input(column_major, 1, 3), make_matrix_input(padded, 4, 2)}) {
        for (const AssayOptions& options :
             {AssayOptions{}, AssayOptions{.samples_in_rows = true}, AssayOptions{.excluded_columns = {"B"}}})
            expect_equal_measurements(read_measurements(input, options), read_measurements(path, options));
        EXPECT_EQ(compute_input_sha256(input), compute_input_sha256(first));
    }
}

TEST(MemoryInput, MatrixAnnotationColumnIsSkippedAsInFile) {
    const Vector values{900, 2, 800, 4, 700, 6};
    const Measurements measurements = read_measurements(make_matrix_input(values, 2, 1, {"Length", "B"}));
    EXPECT_THAT(measurements.assay.samples, ElementsAre("B"));
    EXPECT_THAT(measurements.notes, ElementsAre(::testing::HasSubstr("Length")));
}

TEST(MemoryInput, InfiniteValueIsReportedAsInFile) {
    const Vector values{1, 2, 3, -infinity, 5, 6};
    const InputSource input = make_matrix_input(values, 2, 1);
    for (const InputSource& source : {input, InputSource("expr", FileContents{format_memory_input(input)})})
        EXPECT_ERROR(read_measurements(source), InputError, "expr, row 3, column 'B': '-inf' is infinite");
}

TEST(MemoryInput, MatrixChecksumCoversValuesAndNames) {
    Vector values{1, 2, 3, 4, 5, 6};
    const std::string original = compute_input_sha256(make_matrix_input(values, 2, 1));
    EXPECT_NE(compute_input_sha256(make_matrix_input(values, 2, 1, {"AB", ""})), original);
    values[5] = std::nextafter(6, 7);
    EXPECT_NE(compute_input_sha256(make_matrix_input(values, 2, 1)), original);
}

TEST(MemoryInput, RejectsMatrixWithoutOneNamePerColumn) {
    const Vector values(6);
    EXPECT_ERROR(make_matrix_input(values, 2, 1, {"A"}), InputError, "3 x 2, but has 3 row names and 1 column names");
}

TEST(MemoryInput, TableCellsRoundTrip) {
    Table table({"id", "note", "value"});
    table.add_row({100000, "a\t\"b\"", 1.234});
    table.add_row({2, "c", Cell()});
    table.add_row({3, "d", 500});
    const TextTable text = read_text_table({"clinical.rds", table});
    EXPECT_THAT(text.get_cells("id"), ElementsAre("100000", "2", "3"));
    EXPECT_THAT(text.get_cells("note"), ElementsAre("a\t\"b\"", "c", "d"));
    EXPECT_TRUE(are_all_near(text.parse_numbers("value"), {1.234, missing, 500}, 0));
    EXPECT_ERROR(text.parse_numbers("note"), InputError, "clinical.rds, row 2, column 'note'");
}

TEST(MemoryInput, LabelIsNeverReadAsResourceName) {
    const GeneSets sets = load_gene_sets({"hallmark", GeneSets{{"T cells", {"CD3E", "CD2", "CD3E"}}, {"B", {"CD19"}}}});
    ASSERT_EQ(sets.size(), 2);
    EXPECT_EQ(sets[0].name, "T cells");
    EXPECT_THAT(sets[0].genes, ElementsAre("CD3E", "CD2"));
    EXPECT_THAT(sets[1].genes, ElementsAre("CD19"));
}

TEST(MemoryInput, FileContentsAreDecodedLikeFiles) {
    EXPECT_THAT(read_gene_list({"genes", FileContents{"\xEF\xBB\xBFTP53\r\nKRAS\r\n"}}), ElementsAre("TP53", "KRAS"));
    EXPECT_ERROR(read_gene_list({"genes", FileContents{}}), InputError, "genes: the file contains no genes");
}
}  // namespace
}  // namespace progsig::testing
