// The commands that find immune-related features and groups.
#include "cli/shards.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "io/file_set.hpp"
#include "study/discover/clusters.hpp"
#include "study/discover/coexpression.hpp"
#include "study/discover/gsea.hpp"
#include "study/discover/modules.hpp"
#include "study/discover/regulators.hpp"

namespace progsig {
namespace {
MatrixFilePair& declare_matrix_file_pair(Command& command, std::string_view flag, std::string_view help) {
    auto& input_files = command.make_state<MatrixFilePair>();
    command.add_file(flag, input_files.features, help);
    command.add_file("genes", input_files.genes, "Matrix of genes in the same samples; it may be the same file");
    command.require_flag(flag);
    command.require_flag("genes");
    return input_files;
}

CohortSource& declare_grouped_matrix(Command& command, InputSource& input, std::string_view help) {
    auto& source = command.make_state<CohortSource>();
    command.add_file("EXPR", input, help);
    command.add_file_list("clinical", source.clinical, "A table of the samples' traits");
    command.add_string("id", source.id, "Its column that names the samples (default: the one that matches)");
    command.add_string_list("traits", source.clinical_variables, "Its columns to use, as COLUMN or NAME=COLUMN");
    command.add_string_list("keep", source.row_conditions,
                            "Conditions that a patient must meet, such as 'stage == III|IV'");
    return source;
}
}  // namespace

void declare_regulators(Command& command) {
    auto& input_files =
        declare_matrix_file_pair(command, "regulators", "Matrix of lncRNAs, miRNAs or other candidates");
    auto& config = command.make_state<RegulatorConfig>();
    config.declare_options(command);
    input_files.input.declare_options(command);
    command.add_example("progsig regulators --regulators lncrna.tsv --genes mrna.tsv --sets immlnc --purity estimate");
    const auto run_method = [&](const CommonOptions& common_options) {
        return run_regulators(input_files, config, common_options.seed,
                              make_command_cache_key(command, common_options));
    };
    command.set_table_job("regulators", run_method, true);
    command.enable_sharding(run_method);
}

void declare_coexpression(Command& command) {
    auto& input_files = declare_matrix_file_pair(command, "features", "Matrix of lncRNAs or other candidates");
    auto& config = command.make_state<CoexpressionConfig>();
    config.declare_options(command);
    input_files.input.declare_options(command);
    command.add_example("progsig coexpression --features all.tsv --biotype lncrna --genes all.tsv --r 0.5 --p 0.001");
    command.set_table_job(
        "coexpression", [&](const CommonOptions&) { return run_coexpression(input_files, config); }, true);
}

void declare_cluster(Command& command) {
    auto& input = command.make_state<InputSource>();
    auto& config = command.make_state<ClusterConfig>();
    command.add_file("TABLE", input, "Scores with samples in rows, as `progsig immune` prints them");
    config.declare_options(command);
    command.add_example("progsig cluster cells.tsv -o clusters");
    command.set_report_job(
        [&](const CommonOptions& common_options) { return run_clusters(input, config, common_options.seed); });
}

void declare_modules(Command& command) {
    auto& input = command.make_state<InputSource>();
    auto& source = declare_grouped_matrix(command, input, "The expression matrix");
    auto& config = command.make_state<ModuleConfig>();
    config.declare_options(command);
    declare_options(command, config.features.biotype_filter);
    source.expression.input.declare_options(command);
    command.add_example(
        "progsig modules lncrna.tsv --clinical clusters/tables/clusters.tsv --trait cluster -o modules");
    command.set_report_job([&](const CommonOptions&) {
        source.expression.files = {input};
        return run_modules(source, config);
    });
}

void declare_gsea(Command& command) {
    auto& input = command.make_state<InputSource>();
    auto& source = declare_grouped_matrix(command, input,
                                          "The expression matrix, or with --ranked a table of genes and a statistic");
    auto& config = command.make_state<GseaConfig>();
    auto& is_ranked = command.make_state<bool>();
    auto& column = command.make_state<std::string>();
    config.declare_options(command);
    command.add_flag("ranked", is_ranked, "The genes are ranked already, as in a .rnk file");
    command.add_string("statistic", column, "The column that ranks them, if the table has several; implies --ranked");
    source.expression.input.declare_options(command);
    command.add_example(
        "progsig gsea expr.tsv --clinical clin.tsv --by subtype --cases mesenchymal --sets hallmark\n"
        "progsig gsea differences.tsv --statistic t --sets go_bp");
    const auto run_method = [&](const CommonOptions& common_options) {
        source.expression.files = {input};
        if (!is_ranked && column.empty() && !to_lower_case(get_base_name(input.label())).ends_with(".rnk"))
            return run_gsea(source, config, common_options.seed);
        if (!config.comparison.group_variable.empty())
            throw InputError("a ranked list has no groups: omit --by, or pass the expression matrix");
        return run_preranked_gsea(input, column, config, common_options.seed);
    };
    command.set_table_job("gsea", run_method, true);
}
}  // namespace progsig
