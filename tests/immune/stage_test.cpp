// The describe stage, on simulated cohorts with known effects and on real cohorts.
#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "io/output.hpp"
#include "report/report.hpp"
#include "scoring/risk_groups.hpp"
#include "stats/summary.hpp"
#include "study/jobs/immune.hpp"
#include "study/simulate/simulate.hpp"
#include "support/resources.hpp"
#include "support/threads.hpp"

namespace progsig::testing {
namespace {
/// Cohorts whose score is high where CD8 T cells are few, with synthetic references and no published ones.
class SimulatedDescription : public ::testing::Test {
protected:
    SimulatedDescription() {
        const SimulatedStudy study = simulate_study({.cohort_sizes = {90, 60},
                                                     .normal_count = 20,
                                                     .gene_count = 300,
                                                     .immune_pathway_count = 2,
                                                     .cell_type_count = 8,
                                                     .include_references = true},
                                                    1);
        for (const auto& [path, text] : make_simulated_files(study, "")) temporary_directory.write_file(path, text);
        for (const Cohort& cohort : study.cohorts) {
            const Assay& tumours = cohort.assays.front().tumours;
            const Assay markers =
                tumours.select_features(NameIndex(tumours.features).find_each(study.cell_types[0].genes));
            ScoredCohort scored{cohort, Basis::external, {}, {}, markers};
            for (size_t i = 0; i < tumours.samples.size(); ++i)
                scored.score.push_back(-compute_mean(markers.values.copy_row(i)));
            scored.group = assign_risk_groups(scored.score, compute_median(scored.score));
            cohorts.push_back(std::move(scored));
        }
        options.cells.sets = options.cells.markers = temporary_directory.get_path("cell_types.gmt");
    }

    void use_every_reference() {
        options.cells.signature = temporary_directory.get_path("signature_matrix.tsv");
        options.cells.permutation_count = 0;
        options.cells.max_p = 1;
        options.drugs = {temporary_directory.get_path("cell_lines.tsv"),
                         temporary_directory.get_path("drug_responses.tsv")};
        // In the reference, those with the most CD8 T cells respond.
        Table classes({"sample", "class"});
        for (size_t i = 0; i < cohorts[1].score.size(); ++i)
            classes.add_row({cohorts[1].cohort.patients[i], cohorts[1].group.values[i] == 0 ? "responder" : "other"});
        options.submap_expression = temporary_directory.get_path("Sim2.expression.tsv");
        options.submap_classes = temporary_directory.write_file("classes.tsv", table_text(classes));
        options.pathways = {temporary_directory.get_path("pathways.gmt"),
                            temporary_directory.get_path("cell_types.gmt")};
        options.gsea_permutation_count = 200;
        options.factor_libraries = {temporary_directory.write_file(
            "factors.gmt", "GENE0001\tmade up\tCD8A\tCD8B\nGENE0002\tmade up\tCD8A\tGENE0200\n")};
        options.subtypes = {"ntp"};
        options.subtype_options.templates = temporary_directory.get_path("pathways.gmt");
        options.network = {"signature"};
        options.tide_model = temporary_directory.get_path("tide_model.tsv");
    }

    /// The signature's genes are silenced by methylation, which is higher in tumours. Neoantigens decrease with the
    /// score.
    void add_methylation_and_neoantigens() {
        Cohort& cohort = cohorts[0].cohort;
        const Assay& genes = cohorts[0].features;
        CohortAssay methylation{"methylation", genes, genes.select_samples(make_index_range(20))};
        for (double& value : methylation.tumours.values.values()) value = 1 / (1 + std::exp(value - 8));
        for (double& value : methylation.normals.values.values()) value = 1 / (1 + std::exp(value - 4));
        cohort.assays.back() = methylation;
        ClinicalVariable neoantigens{"neoantigens", cohorts[0].score};
        for (double& value : neoantigens.values) value = std::exp(-value);
        cohort.set_clinical_variable(neoantigens);
        cohort.set_clinical_variable({"msi", cohorts[0].group.values, {"MSI", "MSS"}});
    }

    TemporaryDirectory temporary_directory;
    ScopedResourceHome home{temporary_directory.get_path("empty")};
    std::vector<ScoredCohort> cohorts;
    DescribeOptions options;
};

std::string get_analysis_status(const Results& results, const std::string& analysis) {
    return results.table("analyses").filter_rows("analysis", analysis).get_string(0, "status");
}

TEST_F(SimulatedDescription, ReportsMethodAgreementAndFailureReasons) {
    const Results results = describe_scored_cohorts(cohorts, options, 1);
    EXPECT_EQ(results.table("cell_agreement").filter_rows("lineage", "CD8 T cells").get_string(0, "verdict"),
              "falls with risk");
    const Table pooled = results.table("cell_tests")
                             .filter_rows("cohort", "pooled")
                             .filter_rows("method", "mcpcounter")
                             .filter_rows("measure", "CD8 T cells");
    EXPECT_EQ(pooled.get_number(0, "patients"), 150);
    EXPECT_NEAR(pooled.get_number(0, "rho"), -1, 1e-3);
    EXPECT_NEAR(pooled.get_number(0, "effect"), -1, 1e-9);
    EXPECT_EQ(get_analysis_status(results, "xcell"), "its reference is missing: progsig resources get xcell");
    EXPECT_THAT(get_analysis_status(results, "timer"), ::testing::HasSubstr("timer_reference"));
    EXPECT_GT(results.table("response_auc").filter_rows("predictor", "score").get_number(0, "auc"), 0.6);
}

TEST_F(SimulatedDescription, ExcludesConstantSampleAndContinues) {
    Assay& tumours = cohorts[0].cohort.assays[0].tumours;
    for (size_t j = 0; j < tumours.features.size(); ++j) tumours.values(4, j) = 0;
    cohorts[1].cohort.assays.clear();
    const Results results = describe_scored_cohorts(cohorts, options, 1);
    EXPECT_EQ(results.table("excluded").get_strings("name"), Names{tumours.samples[4]});
    EXPECT_EQ(results.table("cells_ssgsea").row_count(), 89);
    EXPECT_EQ(get_analysis_status(results, "all that need expression"), "it has no assay 'expression'");
}

TEST_F(SimulatedDescription, SkipsGeneAnalysesForMirnasWithOneNote) {
    for (ScoredCohort& scored : cohorts) {
        Names& features = scored.cohort.assays[0].tumours.features;
        for (size_t j = 0; j < features.size(); ++j) features[j] = format_text("hsa-miR-{}-5p", j + 1);
        scored.features = {};
        scored.cohort.assays.resize(1);
    }

    cohorts[1].cohort.assays[0].name = "mirna";
    const Results results = describe_scored_cohorts(cohorts, options, 1);
    EXPECT_EQ(results.table("analyses").get_unique_strings("analysis"), Names{"observed response"});
    ASSERT_EQ(results.notes.size(), 1);
    EXPECT_THAT(results.notes[0].text, ::testing::EndsWith("left out for the miRNAs of Sim1, Sim2."));
}

TEST_F(SimulatedDescription, RecoversSimulatedEffects) {
    use_every_reference();
    add_methylation_and_neoantigens();
    const Results results = describe_scored_cohorts(cohorts, options, 1);
    const Table drugs = results.table("drug_hits").filter_rows("cohort", "Sim1");
    EXPECT_EQ(drugs.filter_rows("drug", "Drug_2").get_string(0, "call"), "low risk is more sensitive");
    EXPECT_EQ(drugs.filter_rows("drug", "Drug_5").get_string(0, "call"), "high risk is more sensitive");
    EXPECT_EQ(drugs.filter_rows("drug", "Drug_3").row_count(), 0);
    EXPECT_LT(results.table("submap")
                  .filter_rows("class", "low risk")
                  .filter_rows("reference_class", "responder")
                  .get_number(0, "p"),
              0.05);
    EXPECT_GT(results.table("tide_tests").filter_rows("measure", "Exclusion").get_number(0, "rho"), 0.7);
    EXPECT_LT(results.table("tide_tests").filter_rows("measure", "Dysfunction").get_number(0, "rho"), -0.7);
    EXPECT_EQ(results.table("risk_gsea").filter_rows("set", "Pathway_1").get_string(0, "enriched_in"), "low risk");
    EXPECT_EQ(results.table("enrichment").get_string(0, "set"), "CD8 T cells");
    EXPECT_EQ(results.table("factors").get_string(0, "factor"), "GENE0001");
    const Table methylation = results.table("methylation_tests").filter_rows("gene", "CD8A");
    EXPECT_NEAR(methylation.filter_rows("comparison", "with expression").get_number(0, "effect"), -1, 1e-9);
    EXPECT_GT(methylation.filter_rows("comparison", "tumour against normal").get_number(0, "effect"), 0.9);
    EXPECT_NEAR(results.table("burden_tests").filter_rows("measure", "neoantigens").get_number(0, "rho"), -1, 1e-9);
    EXPECT_LT(results.table("trait_level_tests").get_number(0, "fdr"), 1e-10);

    Names files;
    for (const ReportFile& file : render_report(results)) {
        files.push_back(file.path);
        if (file.path == "report.html") {
            EXPECT_THAT(file.bytes, ::testing::Not(::testing::HasSubstr("could not be")));
        }
    }
    for (const std::string figure :
         {"cell_agreement", "infiltration_sim1", "fractions_nusvr", "checkpoint_chords", "response_roc", "submap",
          "drug_responses_sim1", "subtype", "methylation_sim1", "network_sim1"})
        EXPECT_THAT(files, ::testing::Contains("figures/" + figure + ".svg"));
}

TEST_F(SimulatedDescription, TablesAreIndependentOfThreadCount) {
    use_every_reference();
    const auto serialise_tables = [&] {
        std::string text;
        for (const auto& [name, table] : describe_scored_cohorts(cohorts, options, 1).tables) text += table_text(table);
        return text;
    };
    EXPECT_TRUE(testing::call_with_threads(1, serialise_tables) == testing::call_with_threads(3, serialise_tables));
}

// In the high group, one dies at 1 year, one is censored at 2, and of the other two one dies at 2.5: the risk by 3
// years is 1 - 3/4 x 1/2. The prior adds half an event and one patient.
TEST_F(SimulatedDescription, NetworkOutcomeAccountsForCensoring) {
    ScoredCohort small_cohort{
        cohorts[0].cohort.select_patients(make_index_range(6)), Basis::external, {0, 0, 1, 1, 1, 1}};
    small_cohort.group = assign_risk_groups(small_cohort.score, 0.5);
    small_cohort.cohort.endpoints[0].survival = {{5, 5, 1, 2, 2.5, 4}, {0, 0, 1, 0, 1, 0}};
    options.network = {"group -> outcome"};
    options.queries = {"outcome | group=high"};
    EXPECT_NEAR(
        describe_scored_cohorts({&small_cohort, 1}, options, 1).table("network_queries").get_number(1, "probability"),
        (4 * 0.625 + 0.5) / 5, 1e-12);
}

TEST(DescribeOptions, AreCheckedBeforeTraining) {
    EXPECT_ERROR(validate_describe_options({.methods = {"xcel"}}), InputError, "Did you mean 'xcell'");
    EXPECT_ERROR(validate_describe_options({.skip = {"tides"}}), InputError, "Did you mean 'tide'");
    EXPECT_ERROR(validate_describe_options({.network = {"a -> b", "b -> a"}}), InputError, "cycle");
    EXPECT_ERROR(validate_describe_options({.network = {"a b"}}), InputError, "one edge");
    EXPECT_ERROR(validate_describe_options({.submap_expression = "x"}), InputError, "submap_classes");
}

DescribeRequest make_real_data_request(const std::string& directory, const std::string& matrix,
                                       const std::string& score, const Names& clinical_variables) {
    DescribeRequest request;
    request.scoring.score = score;
    request.scoring.cohort.expression.files = {get_data_path("omics/" + directory + "/" + matrix)};
    request.scoring.cohort.clinical = {get_data_path("omics/" + directory + "/clinical.tsv")};
    request.scoring.cohort.clinical_variables = clinical_variables;
    request.options.skip = {"cells", "tide", "gsea"};
    return request;
}

TEST(RealDescription, BurdenPredictsResponseInBladderCancer) {
    NEEDS_REAL_DATA();
    const Table auc_table = describe_cohort(make_real_data_request("icb-imvigor210", "expression_log2tpm.tsv.gz",
                                                                   "TGFB1", {"response", "tmb=nsTMB_perMb"}),
                                            1)
                                .table("response_auc");
    EXPECT_EQ(auc_table.filter_rows("predictor", "score").get_number(0, "responders"), 42);
    EXPECT_GT(auc_table.filter_rows("predictor", "TMB").get_number(0, "lower"), 0.5);
}

// About a quarter of the calls would agree by chance.
TEST(RealDescription, SubtypesMatchPublishedCallsInColonCancer) {
    NEEDS_REAL_DATA();
    const ScopedResourceHome home;
    DescribeRequest request = make_real_data_request("cptac-colon", "mrna_log2.tsv.gz", "StromalScore", {});
    request.options.subtypes = {"ssp", "rf", "ntp"};
    const Results results = describe_cohort(request, 1);
    const TextTable clinical = read_text_table(request.scoring.cohort.clinical[0]);
    for (const std::string& classifier : request.options.subtypes) {
        const Table calls = results.table("subtype_calls").filter_rows("classifier", classifier);
        const Names published =
            select_elements(clinical.get_cells("Transcriptomic_subtype"),
                            NameIndex(clinical.get_cells("sample")).find_each(calls.get_strings("sample")));
        Vector agreements;
        for (size_t i = 0; i < published.size(); ++i)
            if (published[i].starts_with("CMS") && calls.get_string(i, "call") != "NA")
                agreements.push_back(calls.get_string(i, "call") == published[i] ? 1 : 0);
        EXPECT_GT(compute_mean(agreements), 0.8) << classifier;
        EXPECT_LT(results.table("subtype_tests").filter_rows("variable", classifier).get_number(0, "score_p"), 0.001);
    }
}
}  // namespace
}  // namespace progsig::testing
