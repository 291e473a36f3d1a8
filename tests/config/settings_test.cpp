#include "config/settings.hpp"

#include "core/errors.hpp"
#include "support/data.hpp"

namespace progsig::testing {
namespace {
using ::testing::ElementsAre;
using ::testing::HasSubstr;

InputSource make_gene_list(const std::string& label) {
    return {label, FileContents{"TP53\n"}};
}

TEST(Settings, ResolvesBoundInputsAtAnyDepth) {
    const TemporaryDirectory directory;
    const std::string path = directory.write_file("a.tsv", "");
    Settings settings = Settings::parse_toml("[[cohort]]\nclinical = ['a.tsv', '']", directory.get_path("study.toml"));
    const InputSources bound{make_gene_list("replaced"), make_gene_list("appended"), make_gene_list("created")};
    settings.bind_input({"cohort[0].clinical[1]", bound[0]});
    settings.bind_input({"cohort[0].clinical[2]", bound[1]});
    settings.bind_input({"describe.sets", bound[2]});

    InputSources clinical;
    InputSource sets;
    settings.declare_tables("cohort").at(0).add_file_list("clinical", clinical, "");
    settings.declare_table("describe").add_file_or_keyword("sets", sets, {"hallmark"}, "");
    EXPECT_THAT(clinical, ElementsAre(InputSource(path), bound[0], bound[1]));
    EXPECT_EQ(sets, bound[2]);
    EXPECT_THAT(settings.inputs(), ElementsAre(InputSource(path), bound[0], bound[1], bound[2]));
    EXPECT_THAT(settings.format_resolved_toml(), HasSubstr("sets = \"memory:created\""));
}

TEST(Settings, BindingFollowsItsStepWhenPresetReordersSteps) {
    Settings settings = Settings::parse_toml("[[discover]]\nname = 'second'", "study.toml");
    const InputSource bound = make_gene_list("sets");
    settings.bind_input({"discover[0].sets", bound});
    settings.inherit_defaults(
        Settings::parse_toml("[[discover]]\nname = 'first'\n[[discover]]\nname = 'second'", "recipe"));
    InputSource sets;
    settings.declare_tables("discover").at(1).add_file("sets", sets, "");
    EXPECT_EQ(sets, bound);
}

TEST(Settings, RejectsInvalidBindings) {
    Settings settings = Settings::parse_toml("seed = 1\nfiles = []", "study.toml");
    for (const char* key : {"", "seed.sets", "files[1]", "files.sets", "[0]", "files[x]"})
        EXPECT_ERROR(settings.bind_input({key, make_gene_list("genes")}), InputError, "cannot bind genes") << key;

    settings.bind_input({"title", make_gene_list("genes")});
    std::string title;
    EXPECT_ERROR(settings.add_string("title", title, ""), InputError, "key 'title': expected a string, not data");
}

TEST(Settings, ExtractedKeysKeepTheirBindings) {
    Settings settings = Settings::parse_toml("seed = 1\ntitle = 'a'", "study.toml");
    const InputSource bound = make_gene_list("genes");
    settings.bind_input({"genes", bound});
    Settings extracted = settings.extract_keys({"seed", "genes", "output"});
    EXPECT_THAT(settings.get_keys(), ElementsAre("title"));
    EXPECT_THAT(extracted.get_keys(), ElementsAre("genes", "seed"));
    InputSource genes;
    extracted.add_file("genes", genes, "");
    EXPECT_EQ(genes, bound);
}
}  // namespace
}  // namespace progsig::testing
