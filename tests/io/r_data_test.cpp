#include "io/r_data.hpp"

#include "core/errors.hpp"
#include "core/random.hpp"
#include "io/file_reader.hpp"
#include "io/resources.hpp"
#include "support/resources.hpp"

namespace progsig {
namespace {
using ::testing::ElementsAre;
using namespace std::string_view_literals;

// R 4.2.2, save(x, compress = "xz") of
//   list(f = <a compiled function>, box = <S4, with an environment that holds a matrix and itself>, seq = 3:6,
//        deferred = as.character(1:3), sorted = sort(c(3, 1, 2)), latin = <"cafe" with an accent, in Latin-1>,
//        frame = data.frame(id = c("a", NA), stage = factor(c("II", "I")), dead = c(TRUE, NA)))
constexpr std::string_view r_workspace =
    "\xfd\x37\x7a\x58\x5a\x00\x00\x01\x69\x22\xde\x36\x02\x00\x21\x01\x1c\x00\x00\x00\x10\xcf\x58\xcc\xe0\x08\xd1\x02"
    "\x96\x5d\x00\x29\x11\x07\x54\x68\x11\xe4\x6e\x52\xca\xa0\x33\xc5\x24\x5e\xbb\x6b\x9c\xd7\x8b\x53\x37\x0f\xd5\xd2"
    "\x9b\xb2\x15\x2a\x07\x04\xf8\xc8\x08\xf3\xe5\x70\x18\xb2\xb8\xbe\x7c\xa5\xfd\xeb\xf5\x5f\xa3\x2e\xd8\x19\x26\x1b"
    "\xa0\x00\x11\x82\xd3\x3a\x71\x62\x60\x59\x2b\xae\x14\x0e\xe6\x53\x69\x33\x4a\xd6\xf0\x49\xa3\x30\x71\xaf\x99\x69"
    "\x81\xab\x4a\xfd\x66\x48\x5f\xb9\x45\x84\x89\x01\x37\x5e\xce\x21\x82\x10\xbe\x29\xd6\xaa\x88\xce\x01\x88\x8f\x15"
    "\x92\x92\xc7\x16\xe2\x03\x0e\x6a\xf6\xd1\x67\x52\x41\xf9\x0a\x0b\xf3\xe5\xb2\x00\x4a\x15\x95\x89\x4c\xd3\xb3\xc4"
    "\xe0\x63\xd8\x40\x26\x88\x20\x2e\x63\x0f\xb3\x92\x83\x0d\x4d\x1b\xc8\xb3\xfe\xdf\xd0\xee\xb4\x19\x74\x11\x1c\xe3"
    "\x24\x0f\x29\x2a\x4f\x8a\xd3\x59\xa0\xdc\xb0\x72\x28\x09\x9c\xbe\xd0\x39\xa1\x3b\xa7\xff\x87\x76\x03\xe3\x29\xf4"
    "\x9c\x2e\x75\x5b\xb8\x6a\xe5\x81\x45\x6a\x82\xc5\x40\xb4\x22\xbc\xc9\x48\x07\xfb\xda\xd1\xf2\xe8\x17\x9d\x7e\xdb"
    "\xb3\xb9\x1c\x54\x5e\xb1\xeb\xc9\x0d\xfc\xc7\x87\xc1\x72\x0e\x0a\xea\x92\x3c\x36\x78\x6f\x32\xc7\x98\x41\x37\xf6"
    "\xf1\x8a\x67\x97\x84\xb4\xcc\x3d\x8a\xde\x2b\x51\xcc\x12\x36\x1c\xaf\xb6\x8a\x78\xcb\xdf\xfd\xb1\x92\x4a\x1c\x6b"
    "\xf8\x26\xd3\xdb\x05\x8d\x6b\x89\x47\x20\x95\x16\x25\x32\xe1\x6c\x2f\x15\x45\x07\x16\xfb\x01\x16\xd3\x16\x70\x5c"
    "\xe7\x1e\x5e\xd5\x01\xa7\xe1\x49\x5a\x0d\x11\xfa\xcf\x11\x73\x96\xa2\xf2\x95\xfb\xe4\xab\x9d\x86\xa5\xc2\xb0\x37"
    "\xda\x9e\x58\xf0\xf6\xca\x04\x73\xa6\x9b\x88\xed\x3c\xb3\x73\x0a\x4e\x9c\x79\x74\x6a\x9f\xcc\xba\x18\x52\xaa\xe4"
    "\xda\xa2\x6e\x03\x48\x70\x36\x55\x0c\xac\x5d\xed\x2f\xc6\xd2\x41\x18\x48\x7c\x3d\x54\xd6\x64\xed\x84\x36\x72\xa8"
    "\x14\xe6\xcb\x7f\xec\x5c\x6f\x72\xed\x47\x57\x28\xa7\x2d\xbf\xc4\x32\x37\x04\xd2\xdc\x1d\xa3\xa2\x1b\x1f\x07\x79"
    "\x3c\x74\x27\x01\xea\xd0\xc1\xe0\x62\x8f\xe9\xa5\x9d\x5a\x89\xb1\x82\x90\xb0\x2d\x72\x65\x3b\xd0\xc6\xeb\x3f\xa8"
    "\xe5\x80\x07\x54\xe0\x10\xc6\xda\x09\x10\x08\xa7\x9f\xa4\xf2\x7d\x05\xf5\x31\xa1\x0e\xae\x83\x1d\xf5\x90\x97\x88"
    "\x21\x9b\xa2\x1d\x7a\xdb\x1a\x81\x3a\x53\x9b\x1c\x66\xec\x6c\x19\xaf\x95\xa2\x92\x89\x3f\xff\x79\xa6\x57\x72\x49"
    "\x9c\x04\x34\xfd\xbd\x21\x4a\x5b\x2a\x97\x64\x9f\xfd\x50\x6e\x8d\x59\x4e\xcf\xb0\xcc\x35\xa4\xd3\xb3\x0e\x82\x40"
    "\x8a\x85\x8a\xf5\xae\x9d\x85\x44\x51\xc0\xf2\xad\xc4\x24\x15\x45\xb8\x87\x75\x7d\x22\x88\xa5\x54\x0b\x32\xe0\x33"
    "\x38\x04\x05\xa6\x5f\xd7\x3c\x57\xc6\x4d\x3b\x11\x91\xb6\xad\x7f\xe6\xf3\x64\x75\xe0\x75\xf9\x3a\x0b\xb4\x5f\x92"
    "\x2e\x99\xf4\xc9\x55\x85\xd3\xc0\x1b\x4a\xb2\x53\x95\x83\x7f\x69\x32\x6f\xd9\xe1\x0d\xb4\x18\x3b\xff\x44\x7a\xd1"
    "\x44\x0b\x21\xc5\xe1\xdd\xa3\xcf\x22\x4e\x61\xc0\x6e\xe6\xfe\xa5\xac\xcb\x74\xb9\x9e\x10\xab\x3c\x51\x65\xcc\x8e"
    "\x43\x8b\x0c\x4b\x32\x75\xe0\x19\xde\x7a\xf7\xc9\x51\xc1\x52\x93\xa4\x32\x58\x70\xac\x00\x00\x00\x93\xa0\xf2\xdb"
    "\x00\x01\xae\x05\xd2\x11\x00\x00\x66\x93\x1a\xb9\x3e\x30\x0d\x8b\x02\x00\x00\x00\x00\x01\x59\x5a"sv;

std::string make_rds_from_words(const std::vector<std::uint32_t>& words) {
    std::string bytes("X\n\0\0\0\2\0\4\2\2\0\2\3\0"sv);
    for (const std::uint32_t word : words)
        for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(word >> shift);
    return bytes;
}

// serialize(c(1.5, NA), NULL, xdr = FALSE), the format in which the R package passes its matrices.
TEST(RData, ReadsNativeByteOrder) {
    using namespace std::string_view_literals;
    const auto bytes =
        "B\n\3\0\0\0\2\2\4\0\0\5\3\0\5\0\0\0UTF-8\16\0\0\0\2\0\0\0\0\0\0\0\0\0\xf8\x3f\xa2\7\0\0\0\0\xf0\x7f"sv;
    EXPECT_TRUE(testing::are_all_near(parse_r_bytes(bytes, "x").get_numbers(), {1.5, missing}, 0));
}

TEST(RData, ReadsEveryPlainValueType) {
    const testing::TemporaryDirectory temporary_directory;
    const std::string path = temporary_directory.write_file("x.rda", r_workspace);
    EXPECT_THAT(read_r_file(path).get_item_names(), ElementsAre("x"));
    const RObject x = read_r_object(path);
    EXPECT_THAT(x["seq"].get_numbers(), ElementsAre(3, 4, 5, 6));
    EXPECT_THAT(x["deferred"].to_strings(), ElementsAre("1", "2", "3"));
    EXPECT_THAT(x["sorted"].get_numbers(), ElementsAre(1, 2, 3));
    EXPECT_THAT(x["latin"].to_strings(), ElementsAre("café"));

    const RObject matrix = x["box"]["assayData"]["self"]["exprs"];
    EXPECT_TRUE(x["box"].inherits("Box"));
    EXPECT_THAT(matrix.get_row_names(), ElementsAre("A", "B"));
    EXPECT_THAT(matrix.get_column_names(), ElementsAre("s1", "s2", "s3"));
    EXPECT_TRUE(testing::are_all_near(matrix.to_matrix().copy_row(0), {1.5, missing, 5}, 0));

    const Table frame = x["frame"].to_table();
    EXPECT_TRUE(x["frame"].get_row_names().empty());
    EXPECT_THAT(frame.get_strings("id"), ElementsAre("a", "NA"));
    EXPECT_THAT(frame.get_strings("stage"), ElementsAre("II", "I"));
    EXPECT_TRUE(testing::are_all_near(frame.numbers("dead"), {1, missing}, 0));
    EXPECT_ERROR(x["frame"].to_matrix(), InputError, "$x$frame$id must contain one number per row");
    EXPECT_ERROR(x["frme"], InputError, "Did you mean 'frame'?");
}

TEST(RData, RejectsInputRequiringUnboundedMemoryOrStack) {
    const testing::TemporaryDirectory temporary_directory;
    std::vector<std::uint32_t> nested;
    for (int level = 0; level < 100'000; ++level) nested.insert(nested.end(), {19, 1});
    EXPECT_ERROR(read_r_file(temporary_directory.write_file("a.rds", make_rds_from_words(nested))), InputError,
                 "nested too deeply");
    EXPECT_ERROR(read_r_file(temporary_directory.write_file("b.rds", make_rds_from_words({14, 0x7FFFFFFF}))),
                 InputError, "unexpected end of file");
    EXPECT_ERROR(read_r_file(temporary_directory.write_file("c.rds", make_rds_from_words({0x9FF}))), InputError,
                 "object reference is out of range");
    EXPECT_ERROR(read_r_file(temporary_directory.write_file("d.rds", "gene\ta\n")), InputError, "not an R data file");
}

TEST(RData, ReadsOrRejectsCorruptFileWithoutCrashing) {
    const testing::TemporaryDirectory temporary_directory;
    const std::string original = read_file(temporary_directory.write_file("x.rda", r_workspace));
    Random random(1, "damage");
    size_t rejected_count = 0;
    for (int round = 0; round < 500; ++round) {
        std::string bytes = original;
        bytes[random.draw_index(bytes.size())] = static_cast<char>(random.draw_index(256));
        try {
            const RObject x = read_r_object(temporary_directory.write_file("y.rda", bytes));
            (void)x["frame"].to_table();
            (void)x["box"]["assayData"]["exprs"].to_table();
        } catch (const InputError&) {
            ++rejected_count;
        }
        EXPECT_THROW((void)read_r_file(temporary_directory.write_file(
                         "y.rda", original.substr(0, random.draw_index(original.size())))),
                     InputError);
    }
    EXPECT_GT(rejected_count, 50);
}

TEST(RData, ReadsEveryPublishedFile) {
    NEEDS_REAL_DATA();
    const testing::ScopedResourceHome home;
    for (const Resource& resource : get_resource_catalogue()) {
        if (resource.restricted || !is_r_file(resource.url)) continue;
        EXPECT_GT(read_r_file(resolve_resource(resource.name)).size(), 0) << resource.name;
    }
    const RObject xcell = read_r_object(resolve_resource("xcell"));
    EXPECT_EQ(xcell["genes"].size(), 10808);
    EXPECT_EQ(xcell["signatures"].size(), 489);
    EXPECT_FALSE(xcell["signatures"].get_item(0)["geneIds"].to_strings().empty());
    EXPECT_EQ(xcell["spill"]["K"].to_matrix().row_count(), 64);
    EXPECT_EQ(read_r_object(resolve_resource("cms_centroids")).get_row_names().size(), 693);
}
}  // namespace
}  // namespace progsig
