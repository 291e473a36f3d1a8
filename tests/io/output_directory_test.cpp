#include "io/output_directory.hpp"

#include <filesystem>

#include "core/errors.hpp"
#include "support/data.hpp"

namespace progsig::testing {
namespace {
class OutputDirectoryTest : public ::testing::Test {
protected:
    void write_files(const std::string& command, const std::vector<OutputFile>& files, const Names& input_paths = {}) {
        write_output_directory({directory.get_path("out"), command, input_paths}, files);
    }
    [[nodiscard]] std::string read_output(const std::string& name) const {
        return read_file_text(directory.get_path("out/" + name));
    }

    TemporaryDirectory directory;
};

TEST_F(OutputDirectoryTest, ReplacesOnlyGeneratedFiles) {
    write_files("train", {{"tables/old.tsv", "1"}, {"model.json", "1"}});
    directory.write_file("out/tables/notes.txt", "mine");
    write_files("train", {{"model.json", "2"}});
    EXPECT_FALSE(std::filesystem::exists(directory.get_path("out/tables/old.tsv")));
    EXPECT_EQ(read_output("tables/notes.txt"), "mine");

    EXPECT_ERROR(write_files("train", {{"model.json", "3"}, {"tables/notes.txt", ""}}), InputError,
                 "not written by progsig");
    EXPECT_ERROR(write_files("train", {}, {directory.get_path("out/model.json")}), InputError, "input");
    EXPECT_EQ(read_output("model.json"), "2");
}

TEST_F(OutputDirectoryTest, RejectsEveryOtherCommandExceptRunAfterTrain) {
    const Names commands{"train", "run", "demo", "classify", "evaluate", "simulate"};
    for (const std::string& first : commands)
        for (const std::string& second : commands) {
            std::filesystem::remove_all(directory.get_path("out"));
            write_files(first, {{"model.json", first}});
            if (first == second || (first == "train" && second == "run")) {
                write_files(second, {{"model.json", "new"}});
                EXPECT_EQ(read_output("model.json"), "new");
            } else {
                EXPECT_ERROR(write_files(second, {{"model.json", "new"}}), InputError, "'progsig " + first + "'");
                EXPECT_EQ(read_output("model.json"), first);
            }
        }
}

TEST_F(OutputDirectoryTest, AcceptsAnotherCommandAfterResultsAreDeleted) {
    write_files("train", {{"model.json", "1"}, {".progsig-work", "1"}});
    std::filesystem::remove(directory.get_path("out/model.json"));
    write_files("evaluate", {{"report.html", "2"}});
    EXPECT_EQ(read_output("report.html"), "2");
}

TEST_F(OutputDirectoryTest, ComparesTopLevelFilesIfManifestNamesNoCommand) {
    directory.write_file("out/.progsig-files", ".progsig-files\nmodel.json\ntables/old.tsv\n");
    directory.write_file("out/model.json", "1");
    directory.write_file("out/tables/old.tsv", "1");
    EXPECT_ERROR(write_files("evaluate", {{"report.html", "2"}}), InputError, "model.json");
    EXPECT_EQ(read_output("model.json"), "1");
    write_files("train", {{"model.json", "2"}});
    EXPECT_EQ(read_output("model.json"), "2");
}
}  // namespace
}  // namespace progsig::testing
