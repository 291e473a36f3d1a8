#include <cstdlib>

#include "support/program.hpp"

namespace progsig {
namespace {
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Manual, ManPageListsCommandFlagsAndDefaults) {
    const testing::TemporaryDirectory temp_directory;
    const std::string page = run_program(temp_directory, {"manual", "man"}).output;
    EXPECT_THAT(page, HasSubstr(".SS progsig cluster\n"));
    EXPECT_THAT(page, HasSubstr("\\-\\-max\\-k N\n\\&Try 2 to this many clusters (default: 9)\n"));
    EXPECT_THAT(page, HasSubstr("\\-\\-threads N"));
    EXPECT_THAT(page, Not(HasSubstr("\n'")));
}

TEST(Manual, BashCompletesCommandsFlagsAndChoices) {
    const testing::TemporaryDirectory temp_directory;
    ASSERT_EQ(run_program(temp_directory, {"manual", "bash", "-o", "completions"}).exit_code, 0);
    temp_directory.write_file("try.sh", R"sh(cd "$(dirname "$0")" && source ./completions
        try() { COMP_WORDS=(progsig "$@") COMP_CWORD=$#; _progsig; echo "${COMPREPLY[*]}"; }
        { try clus; try cluster t.tsv --max; try cluster --linkage ""; try resources g; try cluster t; } >offered)sh");
    ASSERT_EQ(testing::run_shell_command("bash '" + temp_directory.get_path("try.sh") + "'"), 0);
    EXPECT_EQ(testing::read_file_text(temp_directory.get_path("offered")),
              "cluster\n--max-k\naverage complete ward\nget\n\n");
}
}  // namespace
}  // namespace progsig
