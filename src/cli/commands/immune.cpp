// The commands for the immune landscape, therapy response and the biology of a list of genes.
#include "study/jobs/immune.hpp"
#include "cli/command.hpp"
#include "io/resources.hpp"
#include "study/describe/gene_methods.hpp"

namespace progsig {
namespace {
void declare_tumour_file(Command& command, ExpressionInput& file) {
    command.add_file("EXPR", file.source, "Expression of the tumours, on any scale and with any usual gene ids");
}

void declare_min_coverage(Command& command, double& fraction) {
    command.add_number("min_coverage", fraction, "The share of the method's genes that must be measured", {0, 1});
}

InputSource& declare_gene_list(Command& command) {
    auto& gene_list = command.make_state<InputSource>();
    command.add_file("GENES", gene_list, "A list of genes, or a table with a column of them");
    return gene_list;
}
}  // namespace

void declare_immune(Command& command) {
    auto& request = command.make_state<ImmuneRequest>();
    declare_tumour_file(command, request.expression);
    command.add_string_list(
        "method", request.methods,
        "ssgsea, estimate, mcpcounter, quantiseq, epic, timer, xcell, nusvr, ips; several; or all at hand");
    declare_options(command, request.cells);
    command.add_flag("diagnostics", request.diagnostics, "nusvr: add the columns nu, rmse, correlation and p");
    request.expression.input.declare_options(command);
    command.add_example("progsig immune tpm.tsv --method ssgsea --sets cells.gmt -o infiltration.tsv");
    command.add_example("progsig immune tpm.tsv --method nusvr --signature LM22.txt --max-p 0.05 --diagnostics");
    command.set_table_job(
        "immune",
        [&request](const CommonOptions& common_options) { return estimate_cell_types(request, common_options.seed); },
        true);
}

void declare_describe(Command& command) {
    auto& request = command.make_state<DescribeRequest>();
    declare_scored_cohort_options(command, request.scoring);
    command.add_file("mrna", request.mrna, "Expression of the genes, if the model scores another assay such as miRNAs");
    command.add_file("methylation", request.methylation, "Methylation, with genes in rows");
    declare_options(command, request.options);
    command.add_example("progsig describe --model model.json --expression tpm.tsv -o landscape");
    command.add_example(
        "progsig describe --expression icb.tsv --clinical icb.clin.tsv --score risk --traits response,tmb -o icb");
    command.set_report_job(
        [&request](const CommonOptions& common_options) { return describe_cohort(request, common_options.seed); });
}

void declare_tide(Command& command) {
    auto& file = command.make_state<ExpressionInput>();
    auto& options = command.make_state<TideOptions>();
    auto& model = command.make_state<InputSource>();
    model = "tide_model";
    declare_tumour_file(command, file);
    command.add_choice("cancer", options.cancer, {"other", "melanoma", "nsclc"}, "Whose spread scales the scores");
    command.add_flag("pretreated", options.pretreated, "The patients have had immunotherapy, so only exclusion counts");
    declare_tide_model(command, model);
    declare_min_coverage(command, options.min_coverage);
    file.input.declare_options(command);
    command.add_example("progsig tide tpm.tsv --cancer melanoma");
    command.set_table_job(
        "tide", [&](const CommonOptions&) { return predict_immunotherapy(file, make_tide_method(options, model)); });
}

void declare_cms(Command& command) {
    auto& file = command.make_state<ExpressionInput>();
    auto& options = command.make_state<SubtypeOptions>();
    auto& method = command.make_state<std::string>();
    auto& coverage = command.make_state<double>();
    method = "ntp";
    coverage = default_min_coverage;
    declare_tumour_file(command, file);
    command.add_string("method", method, "ssp (single-sample predictor), rf (forest) or ntp (nearest template)");
    declare_options(command, options);
    declare_min_coverage(command, coverage);
    file.input.declare_options(command);
    command.add_example("progsig cms colon.tsv --method rf");
    command.set_table_job("cms", [&](const CommonOptions& common_options) {
        return call_subtypes(file, make_subtype_method(method, options, coverage, common_options.seed));
    });
}

void declare_drugs(Command& command) {
    auto& request = command.make_state<DrugRequest>();
    declare_tumour_file(command, request.expression);
    declare_options(command, request.drugs);
    command.require_flag("cell_lines");
    command.require_flag("drug_responses");
    command.add_choice("show", request.output_selection, {"predictable", "all", "accuracy"},
                       "The responses to the drugs that can be predicted, or to all; or each drug's accuracy");
    declare_min_coverage(command, request.min_coverage);
    request.expression.input.declare_options(command);
    command.add_example("progsig drugs tpm.tsv --cell-lines GDSC2_Expr.rds --drug-responses GDSC2_Res.rds");
    command.set_table_job("drugs", [&request](const CommonOptions&) { return impute_drugs(request); });
}

void declare_submap(Command& command) {
    auto& cohort = command.make_state<LabelledCohort>();
    auto& reference = command.make_state<LabelledCohort>();
    auto& options = command.make_state<SubmapOptions>();
    declare_tumour_file(command, cohort.expression);
    command.add_file("classes", cohort.classes, "Their classes: a table of samples, or a .cls file");
    command.add_string("by", cohort.class_column, "Its column, if it has several");
    command.add_file("reference", reference.expression.source, "Expression of the labelled cohort");
    command.add_file("reference_classes", reference.classes, "Its classes");
    command.add_string("reference_by", reference.class_column, "Their column");
    for (const char* flag : {"classes", "reference", "reference_classes"}) command.require_flag(flag);
    command.add_count("markers", options.marker_count, "Marker genes of each class", {5, 5000});
    command.add_count("permutations", options.permutation_count, "Permutations of each cohort's labels", {20, 1e5});
    cohort.expression.input.declare_options(command);
    command.add_example(
        "progsig submap tpm.tsv --classes scores.tsv --by group --reference icb.tsv --reference-classes "
        "icb_response.tsv");
    command.set_table_job(
        "submap",
        [&](const CommonOptions& common_options) {
            options.seed = common_options.seed;
            return map_cohort_subclasses(cohort, reference, options);
        },
        true);
}

void declare_enrich(Command& command) {
    const InputSource& genes = declare_gene_list(command);
    auto& options = command.make_state<EnrichmentOptions>();
    auto& background = command.make_state<InputSource>();
    command.add_file_or_keyword("sets", options.sets, list_gene_set_names(), "The gene sets to test");
    command.add_file("background", background, "The genes that could have been listed (default: all in the sets)");
    command.add_file_or_keyword("targets", options.targets, {"mirtarbase_2017"},
                                "For a list of miRNAs: each one's targets");
    command.add_count("min_genes", options.min_genes, "Test no smaller set", {1});
    command.add_count("max_genes", options.max_genes, "Test no larger set", {1});
    command.add_count("draws", options.draw_count, "For a list of miRNAs: random lists to compare with", {20, 1e4});
    command.add_example("progsig enrich signature.txt --sets reactome --background measured.txt --report pathways");
    command.set_table_job(
        "enrichment",
        [&](const CommonOptions& common_options) {
            require_resources({options.sets});
            return enrich_genes(read_gene_symbols(genes), background.empty() ? Names() : read_gene_symbols(background),
                                options, common_options.seed);
        },
        true);
}

void declare_factors(Command& command) {
    const InputSource& genes = declare_gene_list(command);
    auto& input_files = command.make_state<InputSources>();
    command.add_file_list("libraries", input_files, "GMT files of each factor's targets (default: ChEA3's six)");
    command.add_example("progsig factors signature.txt");
    command.set_table_job("factors", [&](const CommonOptions&) {
        const InputSources libraries = input_files.empty() ? list_factor_libraries() : input_files;
        require_resources(libraries);
        return enrich_factors(read_gene_symbols(genes), libraries);
    });
}

void declare_hubs(Command& command) {
    const InputSource& genes = declare_gene_list(command);
    auto& source = command.make_state<OntologySource>();
    declare_options(command, source);
    command.add_example("progsig hubs signature.txt --report hubs");
    command.set_table_job(
        "hub_genes",
        [&](const CommonOptions&) {
            require_resources({source.graph, source.annotations});
            return rank_hub_genes(read_gene_symbols(genes), source);
        },
        true);
}
}  // namespace progsig
