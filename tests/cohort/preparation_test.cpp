#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/random.hpp"
#include "stats/summary.hpp"
#include "study/discover/differential_expression.hpp"
#include "study/discover/step.hpp"
#include "support/cohort_fixture.hpp"
#include "support/simulated.hpp"

namespace progsig {
namespace {
using testing::are_all_near;
using testing::CohortFiles;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

constexpr const char* small_counts = "gene\tA\tB\nTP53\t750\t100\nMALAT1\t250\t300\nNEAT1\t0\t600\n";

TEST(Preparation, LogTransformsCountsAndLinearValuesByDefault) {
    CohortFiles files;
    files.temp_directory.write_file("counts.tsv", small_counts);
    files.temp_directory.write_file("fpkm.tsv", "gene\tA\tB\nTP53\t63\t0.5\nMALAT1\t7\t1\n");
    const Assay counts = files.load_from_settings("expression = 'counts.tsv'")[0].assays[0].tumours;
    EXPECT_EQ(counts.scale, Scale::log2);
    EXPECT_TRUE(are_all_near(counts.values.copy_row(0), {std::log2(750001), std::log2(250001), 0}, 1e-12));
    EXPECT_THAT(files.format_notes(), HasSubstr("scaled to counts per million, then transformed to log2(x + 1)"));
    EXPECT_TRUE(are_all_near(
        files.load_from_settings("expression = 'fpkm.tsv'")[0].assays[0].tumours.values.copy_row(0), {6, 3}, 1e-12));
    EXPECT_EQ(files.load_from_settings("expression = 'counts.tsv'\nlog2 = false")[0].assays[0].tumours.scale,
              Scale::counts);
}

TEST(Preparation, ComputesTpmBeforeGeneFiltering) {
    CohortFiles files;
    files.temp_directory.write_file("counts.tsv", small_counts);
    files.temp_directory.write_file("lengths.tsv", "symbol\tlength\nTP53\t3000\nMALAT1\t1000\nNEAT1\t6000\n");
    const std::string keys = "expression = 'counts.tsv'\nlengths = 'lengths.tsv'\nlog2 = false\n";
    const Assay tpm = files.load_from_settings(keys + "normalise = 'tpm'\nbiotype = 'lncrna'\nmin_detected = 0.9")[0]
                          .assays[0]
                          .tumours;
    EXPECT_THAT(tpm.features, ElementsAre("MALAT1"));
    EXPECT_TRUE(are_all_near(tpm.values.values(), {5e5, 1e6 * 9 / 13}, 1e-6));
    EXPECT_THAT(files.get_exclusion_reason("NEAT1"), HasSubstr("detected in under 90%"));
    EXPECT_ERROR(files.load_from_settings(keys), InputError, "Set normalise to tpm");
    EXPECT_ERROR(files.load_from_settings("expression = 'counts.tsv'\nmin_mean = 30"), InputError, "Change min_mean");
    EXPECT_ERROR(files.load_from_settings("expression = 'counts.tsv'\nbiotype = 'lnrna'"), InputError,
                 "Did you mean 'lncrna'");
}

TEST(Preparation, SplitsAssaysByBiotypeFromBuiltInTableOrGtf) {
    CohortFiles files;
    files.temp_directory.write_file("counts.tsv", small_counts);
    const std::string keys = "expression = 'counts.tsv'\nbiotype_assays = ['lncrna', 'protein_coding']\n";
    const Cohort cohort = files.load_from_settings(keys)[0];
    EXPECT_THAT(get_names(cohort.assays), ElementsAre("expression", "lncrna", "protein_coding"));
    EXPECT_THAT(cohort.assays[1].tumours.features, ElementsAre("MALAT1", "NEAT1"));
    files.temp_directory.write_file(
        "genes.gtf",
        "1\tx\tgene\t1\t9\t.\t+\t.\tgene_id \"G1\"; gene_name \"TP53\"; gene_type \"lincRNA\";\n"
        "1\tx\tgene\t1\t9\t.\t+\t.\tgene_id \"G2\"; gene_name \"NEAT1\"; gene_type \"protein_coding\";\n");
    EXPECT_THAT(files.load_from_settings(keys + "annotation = 'genes.gtf'")[0].assays[1].tumours.features,
                ElementsAre("TP53"));
}

TEST(Preparation, ReferenceSamplesAreIndependentOfOtherSamples) {
    Assay assay{.samples = Names(12, "s"),
                .features = Names(40, "g"),
                .values = testing::simulate_normal_matrix(12, 40, 3),
                .scale = Scale::counts};
    for (double& value : assay.values.values()) value = std::floor(std::exp2(5 + 2 * value));
    Assay changed = assay;
    for (size_t j = 0; j < 20; ++j) changed.values(11, j) = changed.values(10, j) = 0;
    const Indices reference_indices = make_index_range(8);
    const TextColumn batches{.cells = {"a", "b", "a", "b", "a", "b", "a", "b", "a", "b", "a", "b"}};
    Results results;
    using enum PreparationOptions::Normalise;
    for (const auto method : {tmm, quantile, scale}) {
        const auto prepare_reference_rows = [&](const Assay& input) {
            const Assay normalised = prepare_assay(input, {.normalise = method, .min_detected = 0.9, .min_mean = 4}, "",
                                                   results, reference_indices);
            return correct_batch_effects(normalised, batches, {}, "", results, reference_indices)
                .values.select_rows(reference_indices);
        };
        for (size_t j = 20; j < 40; ++j) changed.values(11, j) += 1;
        for (size_t j = 10; j < 20; ++j) changed.values(11, j) = changed.values(10, j) = 7;
        EXPECT_TRUE(prepare_reference_rows(assay) == prepare_reference_rows(changed));
    }
}

TEST(CohortMutations, DerivesTmbClassAndStatusOnlyForSequencedSamples) {
    CohortFiles files;
    files.temp_directory.write_file(
        "e.tsv", "gene\tTCGA-AA-0001-01A\tTCGA-AA-0002-01A\tTCGA-AA-0003-01A\nTP53\t1.5\t2.5\t3.5\n");
    files.temp_directory.write_file(
        "m.maf",
        "Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\n"
        "KRAS\tMissense_Mutation\tTCGA-AA-0003-01A-11D\nAPC\tFrame_Shift_Del\tTCGA-AA-0003-01A-11D\n"
        "APC\tSilent\tTCGA-AA-0001-01A-11D\nBRAF\tMissense_Mutation\tTCGA-AA-0009-01A-11D\n");
    const Cohort cohort = files.load_from_settings("expression = 'e.tsv'\nmutations = 'm.maf'\nexome_mb = 0.2")[0];
    EXPECT_TRUE(are_all_near(cohort.find_clinical_variable("tmb")->values, {0, missing, 10}, 1e-12));
    EXPECT_TRUE(are_all_near(cohort.find_clinical_variable("tmb_class")->values, {0, missing, 1}, 0));
    const Assay& status = cohort.find_assay("mutations")->tumours;
    EXPECT_THAT(status.samples, ElementsAre("TCGA-AA-0001-01A", "TCGA-AA-0003-01A"));
    EXPECT_THAT(status.features, ElementsAre("APC", "KRAS"));
    EXPECT_TRUE(are_all_near(status.values.values(), {0, 1, 0, 1}, 0));

    files.temp_directory.write_file("tmb.tsv", "sample\ttmb\nTCGA-AA-0002\t12\nTCGA-AA-0003\tNA\n");
    const Cohort from_table = files.load_from_settings("expression = 'e.tsv'\nmutations = 'tmb.tsv'\nhigh_tmb = 20")[0];
    EXPECT_TRUE(are_all_near(from_table.find_clinical_variable("tmb_class")->values, {missing, 0, missing}, 0));
}

/// 40 patients with 300 genes, of which g0 and g1 are higher and g2 is lower in tumours than in normals, and g3 to g6
/// are higher in metastatic tumours. g7 has a large between-patient variance and a small paired tumour-normal shift.
Cohort simulate_differential_cohort(const std::string& name, std::uint64_t seed) {
    Cohort cohort{.name = name, .clinical_variables = {{"m", {}, {"M0", "M1"}}, {"age"}}};
    Assay tumours{.values = testing::simulate_normal_matrix(40, 300, seed)};
    for (size_t j = 0; j < 300; ++j) tumours.features.push_back(format_text("g{}", j));
    for (size_t i = 0; i < 40; ++i) cohort.patients.push_back(format_text("{}{}", name, i));
    tumours.samples = cohort.patients;
    Assay normals = tumours;
    normals.values = testing::simulate_normal_matrix(40, 300, seed + 100);
    for (size_t i = 0; i < 40; ++i) {
        for (size_t j = 0; j < 3; ++j) tumours.values(i, j) += j < 2 ? 3 : -3;
        for (size_t j = 3; j < 7; ++j) tumours.values(i, j) += i % 2 == 1 ? 1.5 : -1.5;
        normals.values(i, 7) += i;
        tumours.values(i, 7) += i + 2.0;
        cohort.clinical_variables[0].values.push_back(i % 2);
        cohort.clinical_variables[1].values.push_back(i % 2 == 1 ? 70.0 + i : 20.0 + i);
    }
    cohort.assays.push_back({"expression", tumours, normals});
    return cohort;
}

Names run_step_for_features(const std::string& keys, const std::vector<Cohort>& cohorts) {
    Settings settings = Settings::parse_toml(keys, "study.toml");
    const Step step = read_step(settings);
    settings.reject_unknown_keys();
    const Names earlier_features{"g1", "g2", "g3", "g200"};
    return step.run({"found", cohorts, [&](std::string_view) -> const Names& { return earlier_features; }}).features;
}

TEST(DiffexpStep, RecoversSimulatedDifferentialGenes) {
    const std::vector cohorts{simulate_differential_cohort("A", 1)};
    const auto run_diffexp = [&](const std::string& keys) {
        return run_step_for_features("method = 'diffexp'\n" + keys, cohorts);
    };
    EXPECT_THAT(run_diffexp(""), UnorderedElementsAre("g0", "g1", "g2"));
    EXPECT_THAT(run_diffexp("paired = true"), UnorderedElementsAre("g0", "g1", "g2", "g7"));
    EXPECT_THAT(run_diffexp("direction = 'down'"), ElementsAre("g2"));
    EXPECT_THAT(run_diffexp("within = 'earlier'"), UnorderedElementsAre("g1", "g2"));
    const std::string strict_fdr = "\nfdr = 0.001";
    EXPECT_THAT(run_diffexp("by = 'm'\ndirection = 'up'" + strict_fdr), UnorderedElementsAre("g3", "g4", "g5", "g6"));
    EXPECT_THAT(run_diffexp("by = 'm'\ncases = 'M0'\ndirection = 'down'" + strict_fdr),
                UnorderedElementsAre("g3", "g4", "g5", "g6"));
    EXPECT_EQ(run_diffexp("by = 'age'\nfrom = 65"), run_diffexp("by = 'm'"));
}

TEST(DiffexpStep, ReportsThresholdThatExcludesAllFeatures) {
    const std::vector cohorts{simulate_differential_cohort("A", 1)};
    const auto run_diffexp = [&](const std::string& keys) {
        return run_step_for_features("method = 'diffexp'\n" + keys, cohorts);
    };
    EXPECT_ERROR(run_diffexp("log2_fold_change = 9"), InputError, "step 'found': log2_fold_change = 9 excludes all");
    EXPECT_ERROR(run_diffexp("fdr = 1e-200"), InputError, "fdr = 1e-200 excludes all 300 features");
    EXPECT_ERROR(run_diffexp("by = 'age'"), InputError, "or 'from' for a numeric variable");
    EXPECT_ERROR(run_diffexp("by = 'm'\ncases = 'M2'"), InputError, "has no value 'M2'");
}

TEST(RankAggregationStep, SelectsGenesConsistentAcrossCohorts) {
    std::vector<Cohort> cohorts;
    for (const char* name : {"A", "B", "C", "D"})
        cohorts.push_back(simulate_differential_cohort(name, cohorts.size() + 1));
    for (size_t i = 1; i < 40; i += 2) cohorts[0].assays[0].tumours.values(i, 50) += 20;  // in one cohort only
    const std::string keys = "method = 'rank-aggregation'\nby = 'm'\ndirection = 'up'\nlog2_fold_change = 1.5";
    EXPECT_THAT(run_step_for_features(keys, cohorts), UnorderedElementsAre("g3", "g4", "g5", "g6"));
    EXPECT_ERROR(run_step_for_features(keys, {cohorts[0]}), InputError,
                 "requires at least 2 train or validate cohorts");
}

TEST(GenesStep, SelectsByGeneSetAndBiotype) {
    const std::vector<Cohort> cohorts{{.assays = {{"expression", {.features = {"ACTB", "IL8", "MALAT1", "IFNG"}}}}}};
    EXPECT_THAT(run_step_for_features("method = 'genes'\nbiotype = 'lncrna'", cohorts), ElementsAre("MALAT1"));
    EXPECT_THAT(
        run_step_for_features("method = 'genes'\nsets = 'go_immune'\nonly = ['Chemokines', 'Interferons']", cohorts),
        ElementsAre("IL8", "IFNG"));  // IL8 is an alias of CXCL8
    EXPECT_ERROR(run_step_for_features("method = 'genes'", cohorts), InputError, "specify the gene sets");
}
}  // namespace
}  // namespace progsig
