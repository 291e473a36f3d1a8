// Equivalent inputs that differ in encoding, letter case or column order give identical results in every command.
#include "cli/study_fixture.hpp"
#include "core/format.hpp"
#include "core/text.hpp"

namespace progsig::testing {
namespace {
using ::testing::HasSubstr;

/// Encodes ASCII `text` as Excel's "Unicode text": UTF-16LE with a byte order mark and CRLF line endings.
std::string encode_utf16(const std::string& text) {
    std::string bytes = "\xFF\xFE";
    for (const char character : text)
        bytes += character == '\n' ? std::string("\r\0\n\0", 4) : std::string{character, '\0'};
    return bytes;
}

TEST(InputEquivalence, ByteOrderMarkAndUtf16DoNotChangeOutput) {
    const StudyDirectory directory;
    directory.run_command({"simulate", "--patients", "40", "--genes", "20", "-o", "sim"});
    const Names genes = directory.read_column("sim/Sim1.expression.tsv", "feature").cells;
    directory.write_file("sim/genes.txt", genes[0] + "\n" + genes[1] + "\n");
    directory.write_file("sim/study.toml",
                         read_file_text(directory.get_path("sim/study.toml")) + "[model]\ngenes_file = 'genes.txt'\n");
    directory.write_file(
        "sim/calls.maf",
        "#version 2\nHugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\nTP53\tMissense_Mutation\tA\n");
    const auto run_commands = [&] {
        return directory.run_command({"screen", "sim/study.toml"}).output +
               directory.run_command({"tmb", "sim/calls.maf"}).output;
    };
    const std::string expected = run_commands();
    const auto originals = directory.read_files("sim");
    for (const bool is_utf16 : {true, false}) {
        for (const auto& [name, text] : originals)
            directory.write_file("sim/" + name, is_utf16 ? encode_utf16(text) : "\xEF\xBB\xBF" + text);
        EXPECT_EQ(run_commands(), expected);
    }
    directory.write_file("wide.tsv", encode_utf16("id\tsite\nA\tM") + std::string("\xFC\0", 2));
    EXPECT_EQ(directory.run_command({"convert", "wide.tsv"}).output, "id\tsite\nA\tMü\n");
}

TEST(InputEquivalence, GeneListsAreCaseInsensitiveInEveryCommand) {
    const StudyDirectory directory;
    directory.run_command({"simulate", "--patients", "80", "--genes", "20", "-o", "sim"});
    const Names genes = directory.read_column("sim/Sim1.expression.tsv", "feature").cells;
    const auto run_with_gene_list = [&](const std::string& list) {
        directory.write_file("sim/genes.csv", list);
        const Names cohort{"--expression", "sim/Sim1.expression.tsv",
                           "--clinical",   "sim/Sim1.clinical.tsv",
                           "--genes-file", "sim/genes.csv"};
        Names stability{"stability", "--p", "1", "--rounds", "2"};
        Names classify{"classify",      "--outcome", "response", "--screen-p", "1",
                       "--classifiers", "logistic",  "-o",       "out"};
        append(stability, cohort);
        append(classify, cohort);
        directory.run_command(classify);
        directory.write_file("sim/steps.toml",
                             read_file_text(directory.get_path("sim/study.toml")) +
                                 "[[discover]]\nmethod = 'bootstrap-lasso'\ngenes_file = 'genes.csv'\np = "
                                 "1\nrounds = 5\nmin_frequency = 0\nlambda = 'aic'\n");
        return directory.run_command(stability).output + read_file_text(directory.get_path("out/model.json")) +
               directory.run_command({"screen", "sim/steps.toml"}).output;
    };
    std::string exact_case_list;
    std::string swapped_case_list = "rank,Gene\n";
    for (const std::string& gene : genes) {
        exact_case_list += gene + "\n";
        swapped_case_list +=
            format_text("1,{}\n", to_lower_case(gene) == gene ? to_upper_case(gene) : to_lower_case(gene));
    }
    EXPECT_EQ(run_with_gene_list(swapped_case_list), run_with_gene_list(exact_case_list));
}

TEST(InputEquivalence, QpcrGeneNamesAreCaseInsensitive) {
    const StudyDirectory directory;
    directory.write_file("plate.csv", "Sample,Target,Ct\nA,MYC,25\nA,GAPDH,20\nB,Myc,26\nB,gapdh,20\n");
    EXPECT_EQ(directory.run_command({"convert", "plate.csv", "--reference-genes", "GAPDH"}).output,
              "feature\tA\tB\nMYC\t-5\t-6\n");
}

TEST(InputEquivalence, PurityTableAcceptsAnyColumnOrder) {
    const StudyDirectory directory;
    directory.run_command({"simulate", "--patients", "40", "--genes", "20", "-o", "sim"});
    const Names genes = directory.read_column("sim/Sim1.expression.tsv", "feature").cells;
    directory.write_file("sets.gmt", format_text("A\tna\t{}\t{}\t{}\n", genes[0], genes[1], genes[2]));
    const Names samples = directory.read_column("sim/Sim1.clinical.tsv", "sample").cells;
    const Names purity = directory.read_column("sim/Sim1.clinical.tsv", "purity").cells;
    std::string reordered_table = "purity,sample\n";
    for (size_t i = 0; i < samples.size(); ++i) reordered_table += format_text("{},{}\n", purity[i], samples[i]);
    const auto run_regulator_screen = [&](const std::string& table) {
        return directory
            .run_command({"regulators", "--regulators", "sim/Sim1.expression.tsv", "--genes", "sim/Sim1.expression.tsv",
                          "--sets", "sets.gmt", "--purity", table})
            .output;
    };
    EXPECT_EQ(run_regulator_screen(directory.write_file("turned.csv", reordered_table)),
              run_regulator_screen("sim/Sim1.clinical.tsv"));
}

TEST(InputEquivalence, RankedListAcceptsAnyColumnOrder) {
    const StudyDirectory directory;
    directory.write_file("sets.gmt", "A\tna\tTP53\tMYC\n");
    const auto run_ranked_gsea = [&](const std::string& ranking) {
        directory.write_file("ranks.tsv", ranking);
        return directory.run_command({"gsea", "ranks.tsv", "--ranked", "--sets", "sets.gmt", "--min-genes", "2"})
            .output;
    };
    const std::string expected = run_ranked_gsea("gene\tt\nTP53\t3\nKRAS\t1\nMYC\t2\nIL6\t-1\n");
    EXPECT_THAT(expected, HasSubstr("A\t2\t1\t"));
    EXPECT_EQ(run_ranked_gsea("t\tnote\tgene\n3\tx\tTP53\n1\tx\tKRAS\n2\tx\tMYC\n-1\tx\tIL6\n5\t\tTotal\n"), expected);
}
}  // namespace
}  // namespace progsig::testing
