// The commands that prepare data and compare groups of samples.
#include "cli/command.hpp"
#include "cli/notes.hpp"
#include "io/output.hpp"
#include "io/resources.hpp"
#include "study/jobs/aggregate.hpp"
#include "study/jobs/diffexp.hpp"
#include "study/jobs/prepare_matrix.hpp"
#include "study/jobs/tmb.hpp"

namespace progsig {
void declare_prepare(Command& command) {
    auto& request = command.make_state<PrepareRequest>();
    command.add_file_list("EXPR", request.source.files,
                          "The matrix; several are prepared one by one and merged with ComBat");
    declare_options(command, request.source.preparation);
    command.add_file("samples", request.samples, "A table of the samples, for --batch");
    command.add_string("batch", request.source.batch, "Its column of batches, whose effects ComBat removes");
    command.add_string_list("protect", request.protected_columns, "Its columns whose differences ComBat keeps");
    request.source.input.declare_options(command);
    command.add_example("progsig prepare counts.tsv --normalise tpm --biotype lncrna -o lncrna.tsv");
    command.add_example("progsig prepare mirna.tsv --min-detected 0.5 --samples samples.tsv --batch platform");
    command.set_text_job([&request](const CommonOptions&) {
        Results results;
        const Assay prepared = prepare_matrix(request, results);
        show_notes(results);
        return format_assay(prepared);
    });
}

void declare_tmb(Command& command) {
    struct BurdenFlags {
        InputSources input_files;
        BurdenOptions options;
        Names genes;
        InputSource samples;
    };
    auto& flags = command.make_state<BurdenFlags>();
    command.add_file_list("MAF", flags.input_files, "MAF files, or directories or archives of them");
    declare_options(command, flags.options);
    command.add_string_list("genes", flags.genes, "Add a column for each of these genes: 1 if it is mutated, else 0");
    command.add_file("samples", flags.samples, "A list of the samples to print; the unsequenced get NA");
    command.add_example("progsig tmb mutations.maf.gz --genes TP53,KRAS --report oncoplot");
    command.set_table_job(
        "tmb_by_sample",
        [&flags](const CommonOptions&) {
            return compute_mutation_burden(flags.input_files, flags.options, flags.genes, flags.samples);
        },
        true);
}

void declare_diffexp(Command& command) {
    auto& request = command.make_state<DiffexpRequest>();
    CohortSource& cohort = request.cohort;
    command.add_file("EXPR", request.expression, "The matrix: counts, or any other scale");
    command.add_file_list("samples", cohort.clinical,
                          "A table of the samples; TCGA barcodes tell tumours from normals without one");
    declare_options(command, request.comparison);
    declare_options(command, request.thresholds);
    command.add_file_or_keyword("sets", request.sets, list_gene_set_names(), "Test only the genes of these gene sets");
    command.add_string("patient", cohort.patient, "The column that names each sample's patient, for --paired");
    command.add_string("tissue", cohort.tissue, "The column that tells tumours from normal samples");
    command.add_string_list("keep", cohort.row_conditions,
                            "Conditions that a sample must meet, such as 'stage == III|IV'");
    command.add_number("min_detected", request.comparison.min_detected,
                       "Test only features detected in this share of the compared samples", {0, 1});
    declare_options(command, request.biotype_filter);
    cohort.expression.input.declare_options(command);
    command.add_example("progsig diffexp tcga_counts.tsv --paired --report tumour-normal");
    command.add_example("progsig diffexp counts.tsv --samples samples.tsv --by tissue --cases tumour --block pair");
    command.set_table_job(
        "diffexp", [&request](const CommonOptions&) { return run_differential_expression(request); }, true);
}

void declare_aggregate(Command& command) {
    auto& input_files = command.make_state<InputSources>();
    auto& thresholds = command.make_state<DifferentialThresholds>();
    command.add_file_list("TABLE", input_files,
                          "Whole tables of fold changes, from diffexp, limma, edgeR, DESeq2 or GEO2R");
    declare_options(command, thresholds);
    command.add_example("progsig aggregate GSE39582.tsv GSE41258.tsv GSE71222.tsv --report metastasis");
    command.set_table_job(
        "aggregated",
        [&input_files, &thresholds](const CommonOptions&) {
            return aggregate_fold_change_tables(input_files, thresholds);
        },
        true);
}
}  // namespace progsig
