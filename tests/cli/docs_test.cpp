#include <cstdlib>
#include <filesystem>

#include "core/format.hpp"
#include "core/text.hpp"
#include "support/program.hpp"

namespace progsig::testing {
namespace {
/// Runs the `sh` blocks of `page` as one script, installing resources from the local mirror instead of the network.
void run_page_commands(const std::string& page, const TemporaryDirectory& temp_directory) {
    std::string script = format_text(
        "set -e\ncd '{}'\nexport PROGSIG_HOME=$PWD/home\n"
        "progsig() {{ if [ $1 = resources ]; then set -- \"$@\" --from '{}'; fi; '{}' \"$@\"; }}\n",
        temp_directory.get_path(), get_data_path("resources/mirror"), get_program_path());
    bool in_shell_block = false;
    for (const std::string& line : split_string(read_file_text(get_source_path(page)), '\n')) {
        if (in_shell_block && line != "```") script += line + "\n";
        if (line.starts_with("```")) in_shell_block = line == "```sh";
    }
    const std::string command = format_text("bash '{}' >'{}' 2>&1", temp_directory.write_file("page.sh", script),
                                            temp_directory.get_path("log"));
    EXPECT_EQ(run_shell_command(command), 0) << read_file_text(temp_directory.get_path("log"));
}

TEST(Docs, ReadmeCommandsSucceed) {
    NEEDS_REAL_DATA();
    const TemporaryDirectory temp_directory;
    run_page_commands("README.md", temp_directory);
    EXPECT_THAT(read_file_text(temp_directory.get_path("irls/tables/cohorts.tsv")),
                ::testing::HasSubstr("Training\ttrain\t300\t53"));
    EXPECT_THAT(read_file_text(temp_directory.get_path("glioma/tables/cohorts.tsv")),
                ::testing::HasSubstr("Phillips\tvalidate\t77\t62"));
}

TEST(Docs, TutorialCommandsSucceed) {
    NEEDS_REAL_DATA();
    const TemporaryDirectory temp_directory;
    run_page_commands("docs/tutorial.md", temp_directory);
    for (const char* file : {"results/figures/c_index_heat_map.pdf", "results/figures/coefficients.pdf",
                             "results/figures/kaplan_meier.pdf", "cells.tsv"})
        EXPECT_TRUE(std::filesystem::exists(temp_directory.get_path(file))) << file;
    EXPECT_EQ(split_string(trim_whitespace(read_file_text(temp_directory.get_path("scores.tsv"))), '\n').size(), 51);
}

TEST(Docs, RelativeLinksResolveToExistingFiles) {
    namespace fs = std::filesystem;
    std::vector<fs::path> pages = {get_source_path("README.md"), get_source_path("CONTRIBUTING.md")};
    for (const auto& entry : fs::recursive_directory_iterator(get_source_path("docs")))
        if (entry.path().extension() == ".md") pages.push_back(entry.path());
    for (const fs::path& page : pages) {
        const std::string text = read_file_text(page);
        for (size_t offset = text.find("]("); offset != std::string::npos; offset = text.find("](", offset + 1)) {
            const std::string target = text.substr(offset + 2, text.find_first_of("#)", offset) - offset - 2);
            if (target.starts_with("http") || target.find(' ') != std::string::npos) continue;
            EXPECT_TRUE(fs::exists(page.parent_path() / target)) << page << " links to " << target;
        }
    }
}
}  // namespace
}  // namespace progsig::testing
