#pragma once
#include "core/cohort.hpp"
#include "core/table.hpp"
#include "io/output_directory.hpp"
#include "results/tables/commands.hpp"

// Simulated studies with known ground truth.
namespace progsig {
class Options;

struct SimulateOptions {
    Vector cohort_sizes = {300, 150, 150};  // patients per cohort; the first is the train cohort
    size_t test_cohort_count = 0;           // the number of trailing cohorts with the role `test`
    size_t normal_count = 0;                // per cohort

    size_t gene_count = 200;
    size_t lncrna_count = 0;
    size_t mirna_count = 0;
    size_t block_count = 5;
    size_t block_size = 10;
    double correlation = 0.5;
    double platform_shift = 1;

    size_t immune_pathway_count = 0;
    size_t cell_type_count = 0;
    size_t regulator_count = 0;  // among the lncRNAs, and as many among the miRNAs
    size_t metastasis_gene_count = 0;
    double tumour_shift = 1.5;

    size_t effect_count = 8;
    double effect_size = 0.25;
    double stage_effect = 0.4;
    double censored_fraction = 0.5;

    bool include_references = false;
};
void declare_options(Options& options, SimulateOptions& simulate_options);

struct SimulatedStudy {
    /// With the assays `expression` (genes, then lncRNAs) and `mirna`, the endpoint `os`, and the variables age,
    /// sex, stage, purity, metastasis, response and tmb.
    std::vector<Cohort> cohorts;
    GeneSets pathways;
    GeneSets cell_types;
    std::vector<Cohort> reference_cohorts;  // if `include_references`: cell lines, and a treated cohort
    TypedTable<schema::truth_columns> truth;
};
/// A cohort depends only on its own size and index, so appending a cohort does not change the others.
[[nodiscard]] SimulatedStudy simulate_study(const SimulateOptions& options, std::uint64_t seed);

/// Returns the cohort files, the ground truth, the gene sets and study.toml, which starts with `settings`.
[[nodiscard]] std::vector<OutputFile> make_simulated_files(const SimulatedStudy& study, std::string_view settings);
/// Adds the assay `methylation` to the first cohort. A gene's methylation is negatively correlated with its expression,
/// and is higher in tumours than in normals.
void add_methylation(SimulatedStudy& study, std::uint64_t seed);
[[nodiscard]] std::string format_gmt(const GeneSets& sets);
/// Appends simulated reference data for the describe stage to `files`, and returns the matching [describe] table.
[[nodiscard]] std::string add_reference_files(const SimulatedStudy& study, std::vector<OutputFile>& files);
}  // namespace progsig
