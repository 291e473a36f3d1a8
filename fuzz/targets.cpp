// libFuzzer entry point for all parsers. PROGSIG_FUZZ selects the target; scripts/fuzz.sh runs them all. InputError is
// the expected response to invalid input. Any other exception or a sanitiser report is a failure.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "core/errors.hpp"
#include "core/execution_context.hpp"
#include "core/format.hpp"
#include "io/clinical_columns.hpp"
#include "io/clinical_reader.hpp"
#include "io/feature_ids.hpp"
#include "io/file_kind.hpp"
#include "io/formats/affymetrix_files.hpp"
#include "io/formats/formats.hpp"
#include "io/gene_annotation.hpp"
#include "io/gene_sets.hpp"
#include "io/maf.hpp"
#include "io/model_file.hpp"
#include "io/pickle.hpp"
#include "io/r_data.hpp"
#include "io/sample_ids.hpp"
#include "io/sequences.hpp"
#include "support/file_bundle.hpp"

namespace progsig {
namespace {
template <class Parse>
void ignore_input_error(Parse parse) {
    try {
        (void)parse();
    } catch (const InputError&) {
        return;
    }
}

void check_invariant(bool condition) {
    if (!condition) std::abort();
}

void check_tables(std::vector<TextTable> tables) {
    for (TextTable& table : tables) {
        for (const TextColumn& column : table.columns)
            check_invariant(column.cells.size() == table.row_count() &&
                            column.line_numbers.size() == table.row_count());
        add_survival_from_days(table);
        for (const OutcomeColumns& outcome : detect_outcome_columns(table))
            (void)find_declared_unit(table, outcome.time);
    }
    if (!tables.empty()) (void)join_tables_by_patient(std::move(tables));
}

void check_matrix(const FileSet& files, const AssayOptions& options) {
    ignore_input_error([&] {
        Measurements measurements = read_measurements(files, options);
        const Assay& assay = measurements.assay;
        check_invariant(assay.values.row_count() == assay.samples.size() &&
                        assay.values.column_count() == assay.features.size());
        check_tables(std::move(measurements.clinical));
    });
}

void fuzz_files(const FileSet& files, const std::string& sheet = {}) {
    ignore_input_error([&] { return detect_file_kind(files, {.sheet = sheet}); });
    check_matrix(files, {.sheet = sheet});
    ignore_input_error([&] { check_tables(read_clinical_tables(files, {sheet})); });
}

void fuzz_tables(std::string_view bytes) {
    const FileSet file("file", {{"", std::string(bytes)}});
    fuzz_files(file);
    check_matrix(file, bytes.size() % 2 == 0 ? AssayOptions{.reference_genes = {"TP53"}}
                                             : AssayOptions{.samples_in_rows = true});
}

void fuzz_directories(std::string_view bytes) {
    fuzz_files(FileSet("folder", parse_file_bundle(bytes)), bytes.size() % 4 == 0 ? "Patients" : "");
}

void fuzz_r_data(std::string_view bytes) {
    const FileSet file("file.rds", {{"", std::string(bytes)}});
    const Names tables = list_r_tables(file);
    fuzz_files(file, tables[bytes.size() % tables.size()]);
    (void)parse_r_bytes(bytes, "file").get_item(0).to_table();
}

void fuzz_affymetrix(std::string_view bytes) {
    ignore_input_error([&] {
        const CelFile cel = parse_cel(bytes, "file");
        check_invariant(cel.intensities.size() == cel.column_count * cel.row_count);
    });
    const ChipLayout layout = parse_cdf(bytes, "file");
    for (const Indices& set : layout.cell_indices)
        for (const size_t cell : set) check_invariant(cell < layout.column_count * layout.row_count);
}

void fuzz_genes(std::string_view bytes) {
    ignore_input_error([&] { return parse_gene_annotation(bytes, "file"); });
    ignore_input_error([&] { return parse_transcripts(bytes, "file"); });
    ignore_input_error([&] { return parse_probes(bytes, "file"); });
    ignore_input_error([&] { return parse_gene_list(bytes, "file"); });
    for (const GeneSet& set : parse_gene_sets(bytes, "file")) {
        FeatureNames names(set.genes);
        clean_feature_names(names, GeneNameMode::current);
        (void)match_samples(set.genes, names.names);
    }
}

/// Reads from a file descriptor, so that decompression is also fuzzed.
void fuzz_mutations(std::string_view bytes) {
    static const int descriptor = memfd_create("calls", 0);
    check_invariant(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, bytes.data(), bytes.size(), 0) >= 0);
    (void)read_mutation_calls({format_text("/proc/self/fd/{}", descriptor)});
}

void fuzz_model(std::string_view bytes) {
    const Signature model = parse_model(bytes, "file");
    for (const double value : compute_scores(model.scorer, Matrix(2, model.features.size(), 0.25)))
        (void)model.risk.predict_survival(value, 1.5);
}

void fuzz_pickle(std::string_view bytes) {
    const PickleValue file = PickleValue::parse(bytes, "file");
    for (const std::string& label : file.get_labels()) {
        ignore_input_error([&] { return file[label].to_matrix(); });
        ignore_input_error([&] { return file[label].to_strings(); });
        ignore_input_error([&] { return file[label]["a"]; });
    }
}

using FuzzTarget = void (*)(std::string_view);

FuzzTarget select_fuzz_target() {
    const std::map<std::string, FuzzTarget> targets{{"tables", fuzz_tables}, {"folders", fuzz_directories},
                                                    {"r-data", fuzz_r_data}, {"affymetrix", fuzz_affymetrix},
                                                    {"genes", fuzz_genes},   {"mutations", fuzz_mutations},
                                                    {"model", fuzz_model},   {"pickle", fuzz_pickle}};
    const char* const name = std::getenv("PROGSIG_FUZZ");
    return targets.at(name != nullptr ? name : "tables");
}
}  // namespace
}  // namespace progsig

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
    static const progsig::FuzzTarget target = progsig::select_fuzz_target();
    progsig::ExecutionContext({.thread_count = 1}).run([&] {
        progsig::ignore_input_error([&] { target({reinterpret_cast<const char*>(data), size}); });
    });
    return 0;
}
