// bench_immune METHOD SAMPLES: times one method, or the whole describe stage, on one thread. The tumours are mixtures
// of the twelve in PROGSIG_DATA, with 20,527 genes. Reading the reference is timed only for `hubs` and the stage.
#include <cstdlib>
#include <print>

#include "core/format.hpp"
#include "io/assay_reader.hpp"
#include "io/references/cell_references.hpp"
#include "measure.hpp"
#include "scoring/risk_groups.hpp"
#include "stats/summary.hpp"
#include "study/describe/describe.hpp"

namespace progsig {
namespace {
/// Runs a method once and returns the value to compare with the reference implementation.
using ImmuneWorkload = std::function<double(const Transcriptome&)>;

/// As in peers/immune.R. Cell lines and purified cells are further such mixtures, from number 1001 on.
Assay simulate_tumour_mixtures(const std::string& data_directory, size_t sample_count, size_t first_number = 1) {
    const Assay source_tumours = read_assay(data_directory + "/resources/expected/input/ov12_log2tpm.tsv");
    Assay mixed{{}, source_tumours.features, Matrix(sample_count, source_tumours.features.size())};
    for (size_t i = first_number; i < first_number + sample_count; ++i) mixed.samples.push_back(format_text("S{}", i));
    for (size_t g = 0; g < mixed.features.size(); ++g)
        for (size_t i = first_number; i < first_number + sample_count; ++i) {
            const double fraction = 0.5 + 0.4 * std::sin(i);
            const double level =
                fraction * source_tumours.values(i % 12, g) + (1 - fraction) * source_tumours.values(i / 12 % 12, g);
            mixed.values(i - first_number, g) = level * (1 + 0.1 * std::sin((g + 1) * i * 0.37 + i));
        }
    return mixed;
}

/// GDSC2's responses to its first drugs, in 805 lines.
ImmuneWorkload make_drug_workload(const std::string& data_directory, size_t drug_count) {
    const Assay responses =
        read_assay(data_directory + "/omics/gdsc2-slice/ln_ic50.tsv.gz").select_features(make_index_range(drug_count));
    return [screen = DrugScreen{simulate_tumour_mixtures(data_directory, responses.samples.size(), 1001), responses}](
               const Transcriptome& tumours) {
        return impute_drug_responses(tumours, screen).imputed.values.values(0, 0);
    };
}

/// Twenty profiles of each type, over all genes.
ImmuneWorkload make_timer_workload(const std::string& data_directory) {
    TimerReference reference =
        read_timer_reference(data_directory + "/resources/expected/timer/standin_reference.tsv", "timer_markers", "ov");
    const Names types = compute_name_union(reference.purified.cell_types, {});
    const Assay cells = simulate_tumour_mixtures(data_directory, 20 * types.size(), 1001);
    reference.purified = {cells.features, {}, cells.values.transpose()};
    for (const std::string& type : types) append(reference.purified.cell_types, Names(20, type));
    return [reference](const Transcriptome& tumours) {
        return compute_sum(run_timer(tumours, reference).values.values.copy_row(0));
    };
}

/// Odd against even tumours, with GenePattern's 50 permutations.
ImmuneWorkload make_submap_workload(const std::string& data_directory) {
    const Assay treated = read_assay(data_directory + "/omics/icb-hugo/expression_log2tpm.tsv.gz");
    const ClinicalVariable responses =
        read_classes(data_directory + "/omics/icb-hugo/clinical.tsv", "response", treated.samples);
    return [=](const Transcriptome& tumours) {
        ClinicalVariable halves{"half", {}, {"odd", "even"}};
        for (size_t i = 0; i < tumours.size(); ++i) halves.values.push_back(i % 2);
        return map_subclasses(tumours, halves, Transcriptome(treated), responses, {.permutation_count = 50})
            .table("submap")
            .get_number(0, "published_p");
    };
}

/// Uses the maximum number of genes that a study ranks.
double run_hub_workload(const Transcriptome& tumours) {
    const Names genes =
        select_elements(tumours.assay().features, find_indices(20000, [](size_t g) { return g % 400 == 0; }));
    return rank_hub_genes(genes).table("hub_genes").get_number(0, "similarity");
}

ImmuneWorkload make_immune_workload(const std::string& name, const std::string& data_directory) {
    if (name == "drug" || name == "drugs") return make_drug_workload(data_directory, name == "drug" ? 1 : 198);
    if (name == "timer") return make_timer_workload(data_directory);
    if (name == "submap") return make_submap_workload(data_directory);
    if (name == "hubs") return run_hub_workload;
    const CellOptions cells{.permutation_count = 0,
                            .epic_reference = data_directory + "/resources/expected/epic/standin_reference.tsv.gz"};
    const SampleMethod method = name == "tide" ? make_tide_method({})
                                : name == "ssp" || name == "rf" || name == "ntp"
                                    ? make_subtype_method(name, {}, 0.5, 1)
                                    : make_cell_methods({name}, cells, 1).front();
    return [estimator = method.load()](const Transcriptome& tumours) { return estimator(tumours).values.values(0, 0); };
}

void time_describe_stage(Assay tumours, const std::string& data_directory) {
    ScoredCohort scored{{"bench", Role::train, tumours.samples}};
    scored.features =
        tumours.select_features(find_indices(tumours.features.size(), [](size_t g) { return g % 1000 == 500; }));
    for (size_t i = 0; i < tumours.samples.size(); ++i)
        scored.score.push_back(compute_mean(scored.features.values.copy_row(i)));
    scored.group = assign_risk_groups(scored.score, compute_median(scored.score));
    scored.cohort.assays.push_back({"expression", std::move(tumours)});
    DescribeOptions options{.subtypes = {"ssp", "rf", "ntp"}, .submap_by = "response"};
    options.cells.max_p = 1;
    options.cells.epic_reference = data_directory + "/resources/expected/epic/standin_reference.tsv.gz";
    options.cells.timer_reference = data_directory + "/resources/expected/timer/standin_reference.tsv";
    options.cells.cancer = "ov";
    options.submap_expression = data_directory + "/omics/icb-hugo/expression_log2tpm.tsv.gz";
    options.submap_classes = data_directory + "/omics/icb-hugo/clinical.tsv";
    options.drugs = {data_directory + "/omics/gdsc2-slice/expression_rma.tsv.gz",
                     data_directory + "/omics/gdsc2-slice/ln_ic50.tsv.gz"};
    Table analyses;
    bench::measure_cpu_time([&] { analyses = describe_scored_cohorts({&scored, 1}, options, 1).table("analyses"); }, 1);
    std::print("answer\t{} of {} analyses ran\n", analyses.filter_rows("status", "ok").row_count(),
               analyses.row_count());
}

void time_immune_method(const std::string& name, size_t sample_count) {
    const char* data_directory = std::getenv("PROGSIG_DATA");
    if (data_directory == nullptr) throw std::invalid_argument("set PROGSIG_DATA to the test data directory");
    Assay tumours = simulate_tumour_mixtures(data_directory, sample_count);
    if (name == "stage") return time_describe_stage(std::move(tumours), data_directory);
    const ImmuneWorkload workload = make_immune_workload(name, data_directory);
    Results notes;
    const TumourExpression prepared(tumours, "bench", notes);
    double first_value = missing;
    bench::measure_cpu_time([&] { first_value = workload(prepared.expression()); });
    std::print("answer\tfirst value {:.4g}\n", first_value);
}
}  // namespace
}  // namespace progsig

int main(int argc, char** argv) try {
    if (argc != 3) throw std::invalid_argument("usage: bench_immune METHOD SAMPLES");
    progsig::time_immune_method(argv[1], std::stoul(argv[2]));
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
