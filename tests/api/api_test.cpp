// These tests call libprogsig_c.so through progsig.h alone; the library's C++ code only prepares their data.
#include <filesystem>
#include <map>

#include "api/progsig.h"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/assay_reader.hpp"
#include "support/program.hpp"

namespace progsig::testing {
namespace {
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

using CallHandle = std::unique_ptr<progsig_call, decltype(&progsig_destroy_call)>;

CallHandle create_call(const char* command, const std::string& settings) {
    progsig_call* call = nullptr;
    EXPECT_EQ(progsig_create_call(command, settings.c_str(), "settings", &call), PROGSIG_OK)
        << progsig_get_last_error();
    return {call, progsig_destroy_call};
}

const progsig_output& wait_for_output(const CallHandle& call, progsig_status expected = PROGSIG_OK) {
    const progsig_output* output = nullptr;
    EXPECT_EQ(progsig_get_output(call.get(), &output), expected) << progsig_get_last_error();
    return *output;
}

const progsig_output& run_call(const CallHandle& call, progsig_status expected = PROGSIG_OK) {
    EXPECT_EQ(progsig_start_call(call.get()), PROGSIG_OK);
    return wait_for_output(call, expected);
}

/// Returns the pending messages of a finished call that have `severity`.
Names poll_messages(const CallHandle& call, progsig_severity severity) {
    progsig_progress progress{};
    EXPECT_EQ(progsig_poll_call(call.get(), 0, &progress), PROGSIG_OK);
    EXPECT_TRUE(progress.is_finished);
    Names texts;
    for (const progsig_message& message : std::span(progress.messages, progress.message_count))
        if (message.severity == severity) texts.emplace_back(message.text);
    return texts;
}

Names get_column_strings(const progsig_table& table, size_t column_index) {
    const progsig_column& column = table.columns[column_index];
    Names cells;
    for (size_t row = 0; row < table.row_count; ++row)
        cells.push_back(column.strings != nullptr && column.strings[row] != nullptr
                            ? column.strings[row]
                            : format_text("{}", column.numbers[row]));
    return cells;
}

/// Returns every cell, note, paragraph and model of `output`, with exact numbers.
std::string serialise_output(const progsig_output& output) {
    const progsig_results& results = output.results;
    std::string text = output.text;
    for (const progsig_table& table : std::span(results.tables, results.table_count))
        for (size_t j = 0; j < table.column_count; ++j)
            text += format_text("\n{}.{}: {}", table.name, table.columns[j].name,
                                join_strings(get_column_strings(table, j)));
    for (const progsig_note& note : std::span(results.notes, results.note_count)) text += note.text;
    for (const progsig_method& method : std::span(results.methods, results.method_count)) text += method.text;
    for (const progsig_model& model : std::span(output.models, output.model_count)) text += model.json;
    return text;
}

std::vector<const char*> get_c_strings(const Names& names) {
    std::vector<const char*> pointers;
    for (const std::string& name : names) pointers.push_back(name.c_str());
    return pointers;
}

/// A simulated cohort, both as files and in memory.
class CApi : public ::testing::Test {
protected:
    enum class Layout { row_major, column_major };

    void SetUp() override {
        run_call(create_call("simulate", format_text("patients = 120\ngenes = 30\neffect_size = 0.7\noutput = '{}'",
                                                     directory.get_path("data"))));
        assay = read_assay(expression_path);
        transposed_values = assay.values.transpose();
    }

    /// Binds the genes x samples matrix.
    void bind_expression(const CallHandle& call, const char* key, Layout layout = Layout::row_major) const {
        const bool is_row_major = layout == Layout::row_major;
        const auto genes = get_c_strings(assay.features);
        const auto samples = get_c_strings(assay.samples);
        const progsig_matrix matrix{.name = "Sim1.expression.tsv",
                                    .values = (is_row_major ? assay.values : transposed_values).values().data(),
                                    .row_count = genes.size(),
                                    .column_count = samples.size(),
                                    .row_stride = is_row_major ? samples.size() : 1,
                                    .column_stride = is_row_major ? 1 : genes.size(),
                                    .row_names = genes.data(),
                                    .column_names = samples.data()};
        EXPECT_EQ(progsig_bind_matrix(call.get(), key, &matrix), PROGSIG_OK) << progsig_get_last_error();
    }

    /// Binds numeric columns as numbers and the others as strings.
    void bind_clinical(const CallHandle& call, const char* key) const {
        const TextTable clinical = read_text_table(clinical_path);
        std::vector<Vector> numbers;
        std::vector<std::vector<const char*>> strings;
        std::vector<progsig_column> columns;
        columns.reserve(clinical.columns.size());
        for (const TextColumn& column : clinical.columns)
            columns.push_back(
                {column.name.c_str(),
                 column.is_numeric() ? numbers.emplace_back(column.parse_numbers()).data() : nullptr,
                 column.is_numeric() ? nullptr : strings.emplace_back(get_c_strings(column.cells)).data()});
        const progsig_table table{"Sim1.clinical.tsv", clinical.row_count(), columns.size(), columns.data()};
        EXPECT_EQ(progsig_bind_table(call.get(), key, &table), PROGSIG_OK) << progsig_get_last_error();
    }

    [[nodiscard]] std::string format_study(const std::string& settings) const {
        return format_text(
            "{}\n[[cohort]]\nname = 'A'\nrole = 'train'\ntime = 'os_days'\nevent = 'os_event'\nexpression = '{}'\n"
            "clinical = '{}'\n",
            settings, expression_path, clinical_path);
    }

    /// The bound inputs replace the study's paths.
    [[nodiscard]] CallHandle create_memory_study(const char* command, const std::string& settings,
                                                 Layout layout = Layout::row_major) const {
        CallHandle call = create_call(command, format_study(settings));
        bind_expression(call, "cohort[0].expression", layout);
        bind_clinical(call, "cohort[0].clinical");
        return call;
    }

    [[nodiscard]] std::string format_output_key(const std::string& name) const {
        return format_text("output = '{}'\n", directory.get_path(name));
    }

    TemporaryDirectory directory;
    std::string expression_path = directory.get_path("data/Sim1.expression.tsv");
    std::string clinical_path = directory.get_path("data/Sim1.clinical.tsv");
    std::string lasso_settings = "model = {grid = 'lasso', outer_folds = 3}\n";
    Assay assay;
    Matrix transposed_values;
};

TEST_F(CApi, StudyInMemoryEqualsStudyFileInBothLayouts) {
    const std::string study_path = directory.write_file("study.toml", format_study(lasso_settings));
    const CallHandle file_call = create_call("train", format_text("study = '{}'", study_path));
    const progsig_output& file_output = run_call(file_call);
    const std::string expected = serialise_output(file_output);
    const Names expected_messages = poll_messages(file_call, PROGSIG_NOTE);
    for (const Layout layout : {Layout::row_major, Layout::column_major}) {
        const CallHandle call = create_memory_study("train", lasso_settings, layout);
        EXPECT_EQ(serialise_output(run_call(call)), expected);
        EXPECT_EQ(poll_messages(call, PROGSIG_NOTE), expected_messages);
    }
    ASSERT_EQ(run_program(directory, {"train", study_path, "-o", "program"}).exit_code, 0);
    ASSERT_EQ(file_output.model_count, 1);
    EXPECT_EQ(file_output.models[0].json, read_file_text(directory.get_path("program/model.json")));
    EXPECT_THAT(file_output.text, StartsWith("Saved model: lasso"));
}

TEST_F(CApi, StepGeneSetsInMemoryEqualGmtFile) {
    const std::string path = directory.write_file("sets.gmt", "candidates\tNA\tGENE0001\tGENE0002\n");
    const std::string settings = format_text(
        "discover = [{{method = 'genes', sets = '{}'}}]\nscreen.p = 1\nmodel = {{grid = 'ridge', outer_folds = 2}}",
        path);
    const CallHandle call = create_memory_study("train", settings);
    const std::array genes{"GENE0001", "GENE0002"};
    const progsig_gene_set set{"candidates", genes.size(), genes.data()};
    ASSERT_EQ(progsig_bind_gene_sets(call.get(), "discover[0].sets", "sets.gmt", &set, 1), PROGSIG_OK);
    const progsig_output& output = run_call(call);
    EXPECT_EQ(serialise_output(output), serialise_output(run_call(create_call("train", format_study(settings)))));
    ASSERT_EQ(output.model_count, 1);
    EXPECT_THAT(get_column_strings(output.models[0].features, 0), ::testing::UnorderedElementsAreArray(genes));
}

TEST_F(CApi, PredictsWithModelAndReferenceInMemory) {
    const CallHandle train = create_memory_study("train", lasso_settings);
    const progsig_output& trained = run_call(train);
    ASSERT_EQ(trained.model_count, 1);
    const std::string json = trained.models[0].json;
    const CallHandle predict = create_call("predict", "");
    ASSERT_EQ(progsig_bind_bytes(predict.get(), "model", "model.json", json.data(), json.size()), PROGSIG_OK);
    bind_expression(predict, "expr");
    bind_expression(predict, "reference", Layout::column_major);
    const progsig_output& output = run_call(predict);
    EXPECT_STREQ(output.main_table, "predictions");
    EXPECT_EQ(serialise_output(output),
              serialise_output(run_call(
                  create_call("predict", format_text("model = '{0}'\nexpr = '{1}'\nreference = '{1}'",
                                                     directory.write_file("model.json", json), expression_path)))));
}

TEST_F(CApi, OutputDirectoryCachesUntilMatrixChanges) {
    const auto run_and_get_notes = [&](Layout layout) {
        const CallHandle call = create_memory_study("train", format_output_key("out") + lasso_settings, layout);
        run_call(call);
        return poll_messages(call, PROGSIG_NOTE);
    };
    EXPECT_THAT(run_and_get_notes(Layout::row_major), Not(Contains(StartsWith("Reused"))));
    EXPECT_THAT(run_and_get_notes(Layout::column_major), Contains(StartsWith("Reused")));
    assay.values(3, 4) += 1e-9;
    EXPECT_THAT(run_and_get_notes(Layout::row_major), Not(Contains(StartsWith("Reused"))));
}

TEST_F(CApi, KeepsEarlierModelWhenLastModelFails) {
    const CallHandle call = create_memory_study(
        "train", format_output_key("out") +
                     "model = [{name = 'a', grid = 'lasso', outer_folds = 2}, {name = 'b', genes = 'UNMEASURED'}]");
    const progsig_output& output = run_call(call, PROGSIG_INPUT_ERROR);
    EXPECT_THAT(progsig_get_last_error(), HasSubstr("There is no final model"));
    ASSERT_EQ(output.model_count, 1);
    EXPECT_EQ(output.models[0].json, read_file_text(directory.get_path("out/model1.json")));
}

TEST_F(CApi, CheckReturnsText) {
    EXPECT_THAT(run_call(create_memory_study("check", lasso_settings)).text, HasSubstr("30 features in 120 samples"));
}

TEST_F(CApi, QuietSuppressesNotesButNotWarnings) {
    assay.samples[1] = assay.samples[0];
    for (const progsig_severity severity : {PROGSIG_NOTE, PROGSIG_WARNING}) {
        const CallHandle call = create_call("prepare", "quiet = true");
        bind_expression(call, "expr[0]");
        run_call(call);
        EXPECT_EQ(poll_messages(call, severity).size(), severity == PROGSIG_WARNING ? 1 : 0);
        EXPECT_THAT(poll_messages(call, severity), ::testing::IsEmpty());
    }
}

TEST_F(CApi, RendersReportAndFiguresFromStoredResults) {
    const CallHandle study = create_memory_study("run", format_output_key("run") + lasso_settings);
    const progsig_results& results = run_call(study).results;
    const auto create_render_call = [&](const char* command, const std::string& settings) {
        CallHandle call = create_call(command, settings);
        EXPECT_EQ(progsig_bind_results(call.get(), &results), PROGSIG_OK) << progsig_get_last_error();
        return call;
    };
    run_call(create_render_call("report", format_output_key("report")));
    EXPECT_TRUE(read_file_text(directory.get_path("report/report.html")) ==
                read_file_text(directory.get_path("run/report.html")));
    run_call(create_render_call("report", format_output_key("run")), PROGSIG_INPUT_ERROR);

    const CallHandle figures = create_render_call("figures", "");
    EXPECT_THAT(get_column_strings(run_call(figures).results.tables[0], 0), Contains("kaplan_meier"));
    for (const std::string format : {"svg", "pdf"}) {
        const CallHandle call =
            create_render_call("figure", format_text("name = 'kaplan_meier'\nformat = '{}'", format));
        const progsig_output& output = run_call(call);
        EXPECT_TRUE(std::string(output.text, output.text_size) ==
                    read_file_text(directory.get_path("run/figures/kaplan_meier." + format)));
    }
    const CallHandle shapes = create_render_call("figure", "name = 'kaplan_meier'");
    const progsig_figure* figure = run_call(shapes).figure;
    ASSERT_NE(figure, nullptr);
    EXPECT_THAT(std::span(figure->shapes, figure->shape_count),
                Contains(::testing::Field(&progsig_shape::kind, PROGSIG_TEXT)));
    run_call(create_render_call("figure", "name = 'kaplan_meyer'"), PROGSIG_INPUT_ERROR);
    EXPECT_THAT(progsig_get_last_error(), HasSubstr("Did you mean 'kaplan_meier'"));
}

TEST_F(CApi, CancellingOneCallLeavesAnotherAndWritesNothing) {
    const CallHandle cancelled = create_call("cluster", format_output_key("out") + "resamples = 10000\nmax_k = 12");
    bind_expression(cancelled, "table");
    const CallHandle other = create_memory_study("train", lasso_settings);
    ASSERT_EQ(progsig_start_call(cancelled.get()), PROGSIG_OK);
    progsig_progress progress{};
    while (!progress.is_finished && progress.done == progress.total)
        ASSERT_EQ(progsig_poll_call(cancelled.get(), 1, &progress), PROGSIG_OK);
    EXPECT_STRNE(progress.label, "");
    progsig_cancel_call(cancelled.get());
    ASSERT_EQ(progsig_start_call(other.get()), PROGSIG_OK);
    EXPECT_EQ(wait_for_output(cancelled, PROGSIG_CANCELLED).results.table_count, 0);
    EXPECT_EQ(wait_for_output(other).model_count, 1);
    EXPECT_FALSE(std::filesystem::exists(directory.get_path("out")));
}

TEST_F(CApi, ConcurrentCallsGiveSameBytesAsAlone) {
    const auto create_seeded_study = [&](size_t seed, const std::string& name) {
        return create_memory_study(
            "run", format_text("seed = {0}\nthreads = {0}\n{1}{2}", seed, format_output_key(name), lasso_settings));
    };
    const CallHandle first = create_seeded_study(1, "first");
    const CallHandle second = create_seeded_study(2, "second");
    ASSERT_EQ(progsig_start_call(first.get()), PROGSIG_OK);
    const std::string second_bytes = serialise_output(run_call(second));
    const std::string first_bytes = serialise_output(wait_for_output(first));
    EXPECT_TRUE(first_bytes == serialise_output(run_call(create_seeded_study(1, "first alone"))));
    EXPECT_TRUE(second_bytes == serialise_output(run_call(create_seeded_study(2, "second alone"))));
    EXPECT_FALSE(first_bytes == second_bytes);
    for (const std::string name : {"first", "second"})
        EXPECT_TRUE(read_file_text(directory.get_path(name + "/report.html")) ==
                    read_file_text(directory.get_path(name + " alone/report.html")));
}

TEST_F(CApi, ReportsInvalidSettingsAndData) {
    progsig_call* call = nullptr;
    EXPECT_EQ(progsig_create_call("gesa", "", "settings", &call), PROGSIG_INPUT_ERROR);
    EXPECT_THAT(progsig_get_last_error(), HasSubstr("Did you mean 'gsea'"));
    EXPECT_EQ(progsig_create_call("gsea", "fdr = ", "settings", &call), PROGSIG_INPUT_ERROR);
    EXPECT_EQ(call, nullptr);

    for (const auto& [command, settings, message] : std::vector<std::array<const char*, 3>>{
             {"gsea", "\nfdr = 2", "settings, line 2, key 'fdr'"},
             {"gsea", "\nthreads = 0", "settings, line 2, key 'threads'"},
             {"cluster", "", "key 'table'"},
             {"simulate", "", "key 'output'"},
             {"train", "study = 'absent.toml'\ntitle = 'a'", "key 'title': unknown key"},
             {"train", "shard = '1/2'", "--shard requires a study file"},
             {"figures", "", "progsig_bind_results"}}) {
        EXPECT_STREQ(run_call(create_call(command, settings), PROGSIG_INPUT_ERROR).text, "");
        EXPECT_THAT(progsig_get_last_error(), HasSubstr(message));
    }

    assay.values(2, 1) = infinity;
    run_call(create_memory_study("check", ""), PROGSIG_INPUT_ERROR);
    EXPECT_THAT(progsig_get_last_error(), StartsWith("Sim1.expression.tsv, row 3, column 'Sim1-P0003'"));

    const progsig_table table{.name = "../table"};
    const progsig_results results{.table_count = 1, .tables = &table};
    EXPECT_EQ(progsig_bind_results(create_call("report", "").get(), &results), PROGSIG_INPUT_ERROR);
}

TEST_F(CApi, ReportsUnwritableOutputAsOtherError) {
    const CallHandle call = create_call("prepare", format_output_key("data/Sim1.clinical.tsv/out"));
    bind_expression(call, "expr");
    run_call(call, PROGSIG_OTHER_ERROR);
    EXPECT_THAT(progsig_get_last_error(), StartsWith("cannot write"));
}

TEST(CApiUsage, RejectsNullPointersAndWrongState) {
    const CallHandle call = create_call("init", "");
    const progsig_output* output = nullptr;
    progsig_progress progress{};
    EXPECT_EQ(progsig_start_call(nullptr), PROGSIG_USAGE_ERROR);
    EXPECT_STREQ(progsig_get_last_error(), "`call` is null.");
    EXPECT_EQ(progsig_get_output(call.get(), &output), PROGSIG_USAGE_ERROR);
    EXPECT_EQ(progsig_poll_call(call.get(), 0, &progress), PROGSIG_USAGE_ERROR);
    EXPECT_EQ(progsig_bind_table(call.get(), "files", nullptr), PROGSIG_USAGE_ERROR);
    const double value = 1;
    for (const progsig_matrix& matrix :
         {progsig_matrix{"zero stride", &value, 1, 1, 0, 1}, progsig_matrix{"no values", nullptr, 1, 1, 1, 1},
          progsig_matrix{"no names", &value, 1, 1, 1, 1}})
        EXPECT_EQ(progsig_bind_matrix(call.get(), "files", &matrix), PROGSIG_USAGE_ERROR) << matrix.name;
    EXPECT_THAT(run_call(call).text, HasSubstr("[[cohort]]"));
    EXPECT_EQ(progsig_start_call(call.get()), PROGSIG_USAGE_ERROR);
    EXPECT_EQ(progsig_bind_bytes(call.get(), "files", "file", "", 0), PROGSIG_USAGE_ERROR);
}

TEST(CApiUsage, ListsCommandsAndOptions) {
    const progsig_table* table = nullptr;
    ASSERT_EQ(progsig_list_commands(&table), PROGSIG_OK);
    EXPECT_THAT(get_column_strings(*table, 0), ::testing::IsSupersetOf({"train", "gsea", "report"}));
    ASSERT_EQ(progsig_list_options("cluster", &table), PROGSIG_OK);
    std::map<std::string, std::string> defaults;
    for (size_t row = 0; row < table->row_count; ++row)
        defaults[table->columns[0].strings[row]] = table->columns[3].strings[row];
    EXPECT_EQ(defaults.at("table"), "(required)");
    EXPECT_EQ(defaults.at("max_k"), "9");
    EXPECT_EQ(defaults.at("output"), "");
    EXPECT_EQ(progsig_list_options("clutser", &table), PROGSIG_INPUT_ERROR);
}
}  // namespace
}  // namespace progsig::testing
