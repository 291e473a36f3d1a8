// Compares each method with its reference tool. The tools' versions and settings are in the README of the test data's
// resources; "ov12" is twelve ovarian tumours in log2(TPM + 1).
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "immune/cells/xcell.hpp"
#include "io/references/cell_references.hpp"
#include "io/text_table.hpp"
#include "stats/summary.hpp"
#include "study/jobs/immune.hpp"
#include "support/resources.hpp"

namespace progsig::testing {
namespace {
std::string get_reference_output_path(const std::string& name) {
    return get_data_path("resources/expected/" + name);
}

/// The reference tools use the file's gene names without mapping them.
ExpressionInput make_unmapped_input(const std::string& name = "input/ov12_log2tpm.tsv") {
    return {get_reference_output_path(name), {.gene_names = GeneNameMode::as_given}};
}

Table run_cell_method(const std::string& method, const CellOptions& options = {},
                      const ExpressionInput& file = make_unmapped_input()) {
    return estimate_cell_types({file, {method}, options, true}, 1).table("immune");
}

/// Every column of the expected file, to within `tolerance` of a value or of 1, whichever is larger.
void expect_agreement(const Table& actual, const std::string& file, double tolerance = 1e-6) {
    const TextTable expected = read_text_table(get_reference_output_path(file));
    ASSERT_EQ(actual.get_strings("sample"), expected.columns[0].cells);
    for (const TextColumn& column : std::span(expected.columns).subspan(1)) {
        const Vector values = column.parse_numbers();
        for (size_t i = 0; i < values.size(); ++i)
            EXPECT_NEAR(actual.get_number(i, column.name), values[i], tolerance * std::max(1.0, std::abs(values[i])))
                << file << ", " << column.name << ", sample " << i;
    }
}

Vector parse_python_booleans(const Names& texts) {
    Vector values;
    for (const std::string& text : texts) values.push_back(text == "True" ? 1 : 0);
    return values;
}

class ReferenceTool : public ::testing::Test {
protected:
    void SetUp() override { NEEDS_REAL_DATA(); }

private:
    ScopedResourceHome home_;
};

TEST_F(ReferenceTool, MatchesSsgseaScores) {
    expect_agreement(run_cell_method("ssgsea"), "ssgsea/ov12_immune28.tsv");
    expect_agreement(run_cell_method("ssgsea", {.raw = true}), "ssgsea/ov12_immune28_raw.tsv");
}

TEST_F(ReferenceTool, MatchesEstimateScores) {
    expect_agreement(run_cell_method("estimate"), "estimate/ov12.tsv");
    expect_agreement(run_cell_method("estimate", {}, make_unmapped_input("estimate/sample_input.txt.gz")),
                     "estimate/sample_scores.tsv");
}

TEST_F(ReferenceTool, MatchesMcpCounterScores) {
    expect_agreement(run_cell_method("mcpcounter"), "mcpcounter/ov12.tsv");
    expect_agreement(run_cell_method("mcpcounter", {.markers = "mcpcounter_probesets"},
                                     make_unmapped_input("mcpcounter/probes_input.tsv")),
                     "mcpcounter/probes.tsv");
}

TEST_F(ReferenceTool, MatchesQuantiseqFractions) {
    expect_agreement(run_cell_method("quantiseq"), "quantiseq/ov12_tumour.tsv");
    expect_agreement(
        run_cell_method("quantiseq", {.tumour = false}, make_unmapped_input("quantiseq/quanTIseq_gene_tpm.txt")),
        "quantiseq/quanTIseq_cell_fractions.txt");
}

TEST_F(ReferenceTool, MatchesExactEpicOptimum) {
    expect_agreement(
        run_cell_method("epic", {.epic_reference = get_reference_output_path("epic/standin_reference.tsv.gz")}),
        "epic/ov12_standin_mrna_proportions_exact.tsv");
}

// EPIC 1.1.7 with its defaults, on the same profiles: mRNAProportions. Its iterative search stops before the optimum.
TEST_F(ReferenceTool, MatchesEpicPackageWithinSolverTolerance) {
    EXPECT_TRUE(are_all_near(
        run_cell_method("epic", {.epic_reference = get_reference_output_path("epic/standin_reference.tsv.gz")})
            .numbers("otherCells"),
        {0.93106, 0.90087, 0.95538, 0.98249, 0.95074, 0.94414, 0.95361, 0.97297, 0.78312, 0.96606, 0.95816, 0.94639},
        0.002));
}

TEST_F(ReferenceTool, MatchesTimerScores) {
    expect_agreement(
        run_cell_method("timer",
                        {.timer_reference = get_reference_output_path("timer/standin_reference.tsv"), .cancer = "OV"}),
        "timer/ov12_standin.tsv");
}

TEST_F(ReferenceTool, MatchesXcellScores) {
    expect_agreement(run_cell_method("xcell"), "xcell/ov12.tsv");
}

TEST_F(ReferenceTool, MatchesXcellScoresBeforeSpilloverCompensation) {
    const Assay tumours = read_assay(make_unmapped_input().source);
    const XcellReference reference = read_xcell_reference();
    Assay scores = compute_xcell_enrichment(Transcriptome(tumours), reference).values;
    expect_agreement(Table::from_assay(scores), "xcell/ov12_raw.tsv");
    scores.values = linearise_xcell_scores(scores.values, reference.rnaseq);
    expect_agreement(Table::from_assay(scores), "xcell/ov12_transformed.tsv");
}

TEST_F(ReferenceTool, MatchesImmunophenoscore) {
    expect_agreement(run_cell_method("ips"), "ips/ov12.tsv");
}

// The problem is ill-conditioned, and libsvm stops before the optimum: its fractions change by 0.04 between the
// tolerances 1e-3 and 1e-6. LinearSvr.ObjectiveDoesNotExceedLibsvm compares the two on a well-conditioned problem.
TEST_F(ReferenceTool, MatchesLibsvmFractionsWithinSolverTolerance) {
    const Table fractions = run_cell_method("nusvr", {.permutation_count = 0});
    expect_agreement(fractions, "nusvr/ov12_abis_tight.tsv", 0.01);
    expect_agreement(fractions, "nusvr/ov12_abis.tsv", 0.05);
}

TEST_F(ReferenceTool, MatchesTideScoresAndCalls) {
    for (const std::string cancer : {"other", "nsclc"}) {
        const Table actual =
            predict_immunotherapy(make_unmapped_input(), make_tide_method({parse_tide_cancer(cancer)})).table("tide");
        const TextTable expected = read_text_table(get_reference_output_path("tide/ov12_" + cancer + ".tsv"));
        for (const char* score :
             {"TIDE", "Dysfunction", "Exclusion", "IFNG", "CD274", "CD8", "MDSC", "CAF", "TAM M2", "CTL"})
            EXPECT_TRUE(are_all_near(actual.numbers(score), expected.parse_numbers(score), 1e-6)) << score;
        EXPECT_TRUE(are_all_near(actual.numbers("MSI"), expected.parse_numbers("MSI Score"), 1e-6));
        EXPECT_EQ(actual.numbers("responder"), parse_python_booleans(expected.get_cells("Responder")));
        EXPECT_EQ(actual.numbers("no_benefit"), parse_python_booleans(expected.get_cells("No benefits")));
        EXPECT_EQ(actual.numbers("ctl_high"), parse_python_booleans(expected.get_cells("CTL.flag")));
    }
}

TEST_F(ReferenceTool, ReadsTideModelFromPickle) {
    const TideModel model = read_tide_model("tide_model");
    for (const auto& [profiles, file] : {std::pair{&model.signatures, "dysfunction.tsv.gz"},
                                         {&model.exclusion_cells, "exclusion.tsv.gz"},
                                         {&model.msi, "msi.tsv.gz"},
                                         {&model.reference_sd, "sd.tsv"}}) {
        const TextTable expected = read_text_table(get_reference_output_path(std::string("tide/model_") + file));
        EXPECT_EQ(profiles->genes, expected.columns[0].cells);
        for (size_t k = 0; k < profiles->cell_types.size(); ++k)
            EXPECT_TRUE(
                are_all_near(profiles->values.column(k), expected.parse_numbers(profiles->cell_types[k]), 1e-12))
                << file;
    }
}

Table run_subtype_method(const std::string& method, bool centre = false) {
    ExpressionInput file = make_unmapped_input("cms/crc92_log2.tsv");
    return call_subtypes(file, make_subtype_method(method, {.centre = centre}, 0.5, 1)).table("cms");
}

const Names consensus_subtypes{"CMS1", "CMS2", "CMS3", "CMS4"};

TEST_F(ReferenceTool, MatchesSingleSamplePredictorCalls) {
    for (const bool centre : {false, true}) {
        const Table actual = run_subtype_method("ssp", centre);
        const TextTable expected =
            read_text_table(get_reference_output_path(centre ? "cms/ssp_centred.tsv" : "cms/ssp.tsv"));
        for (const std::string& subtype : consensus_subtypes)
            for (const auto& [prefix, summary] : {std::pair{"", "min"}, {"median_", "median"}, {"max_", "max"}})
                EXPECT_TRUE(are_all_near(actual.numbers(prefix + subtype),
                                         expected.parse_numbers(format_text("SSP.{}.corTo{}", summary, subtype)),
                                         1e-6));
        EXPECT_EQ(actual.get_strings("nearest"), expected.get_cells("SSP.nearestCMS"));
        EXPECT_EQ(actual.get_strings("call"), expected.get_cells("SSP.predictedCMS"));
    }
}

TEST_F(ReferenceTool, MatchesSubtypeForestCalls) {
    const Table actual = run_subtype_method("rf");
    const TextTable expected = read_text_table(get_reference_output_path("cms/rf.tsv"));
    for (const std::string& subtype : consensus_subtypes)
        EXPECT_TRUE(
            are_all_near(actual.numbers(subtype), expected.parse_numbers("RF." + subtype + ".posteriorProb"), 1e-6));
    EXPECT_EQ(actual.get_strings("call"), expected.get_cells("RF.predictedCMS"));
}

// Distances are exact. Both tools use Monte Carlo p-values, so only calls near the threshold may differ.
TEST_F(ReferenceTool, MatchesNearestTemplateCalls) {
    const Table actual = run_subtype_method("ntp");
    const TextTable expected = read_text_table(get_reference_output_path("cms/ntp.tsv"));
    for (const std::string& subtype : consensus_subtypes)
        EXPECT_TRUE(are_all_near(actual.numbers(subtype), expected.parse_numbers("d." + subtype), 1e-6));
    const Vector fdr = expected.parse_numbers("FDR");
    for (const size_t i : find_indices(fdr.size(), [&](size_t k) { return fdr[k] < 0.025 || fdr[k] > 0.1; }))
        EXPECT_EQ(actual.get_string(i, "call"), expected.get_cells("prediction")[i]) << i;
}

// GenePattern's p-values use 800 permuted scores and 1,000 random pairs of them: a standard error of up to 0.025.
TEST_F(ReferenceTool, MatchesGenePatternSubmapPValues) {
    const auto make_cohort = [](const std::string& name) {
        return LabelledCohort{make_unmapped_input("submap/" + name + ".gct"),
                              get_reference_output_path("submap/" + name + ".cls")};
    };
    const auto load_with_constant_genes = [&](const std::string& name) {
        const Assay assay = read_assay(make_cohort(name).expression.source);
        const Vector classes = read_classes(make_cohort(name).classes, "", assay.samples).values;
        return Subclasses{assay.values, Indices(classes.begin(), classes.end())};
    };
    const Matrix p = run_submap(load_with_constant_genes("a"), load_with_constant_genes("b")).published_p.transpose();
    EXPECT_TRUE(are_all_near(p.values(),
                             {0.003, 0.858, 0.150, 0.939, 0.877, 0.001, 0.908, 0.578, 0.495, 0.989, 0.001, 0.988, 0.781,
                              0.526, 0.993, 0.001},
                             0.075));
    // The command excludes the 244 constant genes, and matches the same classes.
    const Table mapping = map_cohort_subclasses(make_cohort("a"), make_cohort("b"), {}).table("submap");
    for (size_t row = 0; row < mapping.row_count(); ++row)
        EXPECT_EQ(mapping.get_number(row, "p") < 0.05,
                  mapping.get_string(row, "class") == mapping.get_string(row, "reference_class"))
            << row;
}

// oncoPredict 1.3.1: calcPhenotype(batchCorrect = "eb", powerTransformPhenotype = FALSE, removeLowVaringGenesFrom =
// "homogenizeData"), trained on 150 lines, for every fourth line. It chooses its penalty by another rule.
TEST_F(ReferenceTool, MatchesOncoPredictDrugResponses) {
    const Vector expected{-1.62, -2.33, -0.37, -1.95, -1.49, -2.49, -1.16, -0.80, -1.29, -2.02, -1.97, -1.36, -2.40,
                          -2.42, -1.61, -1.94, -0.97, -1.88, -1.66, -2.49, -2.56, -1.69, -3.84, -3.14, -3.40, -1.69,
                          -0.13, -3.98, -0.45, -2.36, -2.70, -1.27, -2.20, -2.13, -1.16, -3.75, -1.82, -3.69, -1.63,
                          -1.25, -1.82, -2.26, -3.80, -3.28, -1.34, -1.58, -2.34, -1.96, -3.61, -1.85};
    const DrugScreen screen = load_drug_screen({.cell_lines = get_data_path("omics/gdsc2-slice/expression_rma.tsv.gz"),
                                                .responses = get_data_path("omics/gdsc2-slice/ln_ic50.tsv.gz"),
                                                .drugs = {"camptothecin"}});
    const Indices training_indices = find_indices(200, [](size_t i) { return i % 4 != 0; });
    const Indices test_indices = find_indices(200, [](size_t i) { return i % 4 == 0; });
    const Assay tumours = screen.expression.select_samples(test_indices);
    const DrugResponses responses = impute_drug_responses(
        Transcriptome(tumours),
        {screen.expression.select_samples(training_indices), screen.responses.select_samples(training_indices)});
    const Values imputed = responses.imputed.values.values.column(0);
    EXPECT_GT(compute_pearson_correlation(imputed, expected), 0.99);
    EXPECT_NEAR(compute_mean(imputed), compute_mean(expected), 0.02);
    // The leave-one-out accuracy is reproduced in the test lines, where the standard error of r is about 0.11.
    EXPECT_NEAR(compute_pearson_correlation(imputed, select_elements(screen.responses.values.column(0), test_indices)),
                responses.accuracy[0].correlation, 0.25);
    EXPECT_LT(responses.accuracy[0].p, 1e-6);
}

// R 4.2.2's phyper() and rank() on the six libraries, with the table of ChEA3's server. That counts the hits twice,
// which moves STAT1 from 12.83 to 12.17 and none of the first four.
TEST_F(ReferenceTool, MatchesChea3RanksForInterferonGenes) {
    const Table factors =
        enrich_factors(split_string("CXCL9 CXCL10 CXCL11 IDO1 GBP1 GBP4 GBP5 TAP1 PSMB9 IRF1 CD274 CIITA", ' '),
                       list_factor_libraries())
            .table("factors");
    EXPECT_EQ(select_elements(factors.get_strings("factor"), make_index_range(4)),
              (Names{"BATF2", "BATF3", "SP140", "BATF"}));
    EXPECT_TRUE(
        are_all_near(select_elements(factors.numbers("mean_rank"), make_index_range(4)), {4, 37.0 / 6, 9, 10.8}, 1e-9));
}

// GOSemSim keeps an ancestor's first value, breadth first. With equal weights, as it ships, that is the paper's
// greatest value; with unequal ones it can be less. It rounds the similarity of genes to three decimals.
TEST_F(ReferenceTool, MatchesGoSemSimSimilarities) {
    const GoGraph graph = read_go_graph("go_graph");
    const WangSimilarity shipped(graph, {0.7, 0.7, 0.7});
    const WangSimilarity intended(graph);
    const TextTable terms = read_text_table(get_reference_output_path("gosemsim/terms.tsv"));
    for (size_t row = 0; row < terms.row_count(); ++row) {
        const std::vector<Names> pair{{terms.get_cells("term1")[row]}, {terms.get_cells("term2")[row]}};
        const std::string& ontology = terms.get_cells("ontology")[row];
        EXPECT_NEAR(shipped.compute_gene_similarities(pair, ontology)(0, 1), terms.parse_numbers("as_shipped")[row],
                    1e-6);
        EXPECT_NEAR(intended.compute_gene_similarities(pair, ontology)(0, 1), terms.parse_numbers("relabelled")[row],
                    0.01);
    }
    const TextTable genes = read_text_table(get_reference_output_path("gosemsim/genes.tsv"));
    const Names names = compute_name_union(genes.get_cells("gene1"), genes.get_cells("gene2"));
    const std::vector<Names> annotations = read_go_terms("go_annotations", names);
    for (size_t row = 0; row < genes.row_count(); ++row) {
        const auto pair = select_elements(
            annotations, NameIndex(names).find_each({genes.get_cells("gene1")[row], genes.get_cells("gene2")[row]}));
        const std::string& ontology = genes.get_cells("ontology")[row];
        EXPECT_NEAR(shipped.compute_gene_similarities(pair, ontology)(0, 1), genes.parse_numbers("as_shipped")[row],
                    1e-3);
        EXPECT_NEAR(intended.compute_gene_similarities(pair, ontology)(0, 1), genes.parse_numbers("relabelled")[row],
                    0.01);
    }
}
}  // namespace
}  // namespace progsig::testing
