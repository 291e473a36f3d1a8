#include "run/pipeline.hpp"

#include "cohort/duplicate_patients.hpp"
#include "config/presets.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/random.hpp"
#include "io/model_file.hpp"
#include "io/output.hpp"
#include "stats/summary.hpp"
#include "study/simulate/simulate.hpp"
#include "support/data.hpp"

namespace progsig::testing {
namespace {
StudySpec parse_test_study(const std::string& settings) {
    return read_study_spec(
        Settings::parse_toml(settings + "\n[[cohort]]\nname = 'any'\nrole = 'train'\n", "study.toml"));
}

TrainedModel train_on_cohorts(const StudySpec& study, const std::vector<Cohort>& cohorts,
                              AnalysisLevel level = AnalysisLevel::model) {
    StudyCohorts split;
    for (const Cohort& cohort : cohorts)
        (cohort.role == Role::test ? split.test_cohorts : split.development_cohorts).push_back(cohort);
    return train_study(study, std::move(split), level).last;
}

double get_c_index_estimate(const TrainedModel& trained, const char* estimate) {
    return trained.results.table("performance").filter_rows("estimate", estimate).get_number(0, "c_index");
}

void reverse_follow_up(Cohort& cohort) {
    Indices order = make_index_range(cohort.patients.size());
    std::reverse(order.begin(), order.end());
    cohort.endpoints.front().survival = cohort.endpoints.front().survival.select_rows(order);
}

TEST(Study, InvalidSettingReportsKeyAndSuggestion) {
    EXPECT_ERROR(parse_test_study("[screen]\nmaxx = 3"), InputError,
                 "line 2, key 'maxx': unknown key in this table. Did you mean 'max'?");
    EXPECT_ERROR(parse_test_study("recipe = 'irsl'"), InputError, "'irls'");
    EXPECT_ERROR(parse_test_study("[model]\nchoose = 'best'"), InputError, "best-validation");
    EXPECT_ERROR(parse_test_study("[model]\ncandidates = 'hubs'"), InputError, "no step or earlier model 'hubs'");
    EXPECT_ERROR(parse_test_study("[report]\nhigh_colour = 'red\"/><script>'"), InputError, "expected a colour");
}

TEST(Study, ResolvingSettingsIsIdempotent) {
    for (const std::string& recipe : list_preset_names("recipe")) {
        const StudySpec study = parse_test_study("recipe = '" + recipe + "'");
        EXPECT_EQ(read_study_spec(Settings::parse_toml(study.resolved_toml, "study.resolved.toml")).resolved_toml,
                  study.resolved_toml)
            << recipe;
    }
}

TEST(Pipeline, ModelIsIndependentOfTestCohort) {
    std::vector<Cohort> cohorts = simulate_study({.test_cohort_count = 1, .gene_count = 40}, 1).cohorts;
    for (const char* rule : {"pooled", "best-validation", "best-pooled"}) {
        const StudySpec study =
            parse_test_study(format_text("[model]\ngrid = ['lasso', 'superpc']\nchoose = '{}'", rule));
        const TrainedModel with_test_cohort = train_on_cohorts(study, cohorts);
        EXPECT_EQ(format_model(with_test_cohort.signature),
                  format_model(train_on_cohorts(study, {cohorts[0], cohorts[1]}).signature))
            << rule;
        EXPECT_GT(get_c_index_estimate(with_test_cohort, "expected"), 0.57) << rule;
    }
}

TEST(Pipeline, PooledRuleScoresAreIndependentOfSameCohortOutcomes) {
    std::vector<Cohort> cohorts = simulate_study({.gene_count = 40}, 2).cohorts;
    const StudySpec study = parse_test_study("[model]\ngrid = []\nchoose = 'pooled'\nmax_genes = 10");
    const TrainedModel before = train_on_cohorts(study, cohorts);
    reverse_follow_up(cohorts[2]);
    const TrainedModel after = train_on_cohorts(study, cohorts);
    EXPECT_NEAR(compute_pearson_correlation(before.cohorts[2].score, after.cohorts[2].score), 1, 1e-12);
    EXPECT_NE(format_model(before.signature), format_model(after.signature));
    EXPECT_EQ(after.signature.features.size(), 10);
}

TEST(Pipeline, OuterFoldsRepeatOutcomeDependentStep) {
    StudySpec study = parse_test_study("[model]\ngrid = ['ridge']\n[screen]\np = 1");
    const auto select_top_ten = [](const StepInput& input) {
        const Cohort& cohort = input.get_cohort("");
        const Assay& assay = cohort.assays.front().tumours;
        const ScreenResult screen = screen_features(assay.values, RiskSets(cohort.endpoints.front().survival), {1, 10});
        return StepOutput{.features = select_elements(assay.features, screen.selected_indices)};
    };
    study.steps.push_back({{.run = select_top_ten, .reads_survival = true}, "peek", "peek"});
    study.cache_keys["peek"] = "";
    const TrainedModel trained = train_on_cohorts(
        study, simulate_study({.cohort_sizes = {200}, .gene_count = 1500, .effect_count = 0}, 3).cohorts);
    EXPECT_GT(get_c_index_estimate(trained, "training"), 0.68);
    EXPECT_LT(get_c_index_estimate(trained, "expected"), 0.59);
}

TEST(Pipeline, SelectionSetCIndexExceedsCorrectedEstimateUnderNull) {
    const StudySpec study = parse_test_study(
        "[model]\ngrid = ['ridge', 'superpc', 'plsrcox', 'stepcox-forward', 'survsvm']\n[screen]\np = 0.3");
    Vector selection_set;
    Vector expected;
    for (size_t seed = 1; seed <= 40; ++seed) {
        const TrainedModel trained = train_on_cohorts(
            study,
            simulate_study({.cohort_sizes = {80, 60, 60, 60}, .gene_count = 40, .effect_count = 0}, seed).cohorts);
        selection_set.push_back(get_c_index_estimate(trained, "paper-style"));
        expected.push_back(get_c_index_estimate(trained, "expected"));
    }
    EXPECT_GT(compute_mean(selection_set), compute_mean(expected) + 0.01);
    EXPECT_NEAR(compute_mean(expected), 0.5, 3 * compute_standard_deviation(expected) / std::sqrt(40));
}

TEST(Pipeline, PermutationTestsAndResamplingDistinguishSignalFromNoise) {
    const StudySpec study =
        parse_test_study("[model]\ngrid = ['lasso']\n[validate]\nnull_refits = 9\nrandom_sets = 99");
    const SimulatedStudy simulated =
        simulate_study({.gene_count = 300, .block_count = 0, .effect_count = 3, .effect_size = 0.6}, 4);
    const Results signal = train_on_cohorts(study, simulated.cohorts, AnalysisLevel::full).results;
    EXPECT_TRUE(are_all_near(signal.table("null_tests").numbers("p"), {0.001, 0.1, 0.01}, 1e-12));
    const Table& frequency = signal.table("selection_frequency");
    for (size_t row = 0; row < 3; ++row)
        EXPECT_NE(simulated.truth.filter_rows("feature", frequency.get_string(row, "feature")).get_number(0, "effect"),
                  0);
    EXPECT_EQ(remove_missing_values(signal.table("cohort_matrix").numbers("c_index")).size(), 6);

    const Results noise =
        train_on_cohorts(study, simulate_study({.gene_count = 300, .effect_count = 0}, 4).cohorts, AnalysisLevel::full)
            .results;
    for (const double p : noise.table("null_tests").numbers("p")) EXPECT_GT(p, 0.025);
}

TEST(Pipeline, DoesNotSelectGeneCollinearWithCovariate) {
    std::vector<Cohort> cohorts =
        simulate_study(
            {.cohort_sizes = {400}, .gene_count = 10, .effect_count = 2, .effect_size = 0.4, .stage_effect = 0.8}, 5)
            .cohorts;
    Assay& assay = cohorts[0].assays.front().tumours;
    assay.features.emplace_back("ECHO");
    assay.values.append_column(cohorts[0].find_clinical_variable("stage")->values);
    const auto selects_covariate_copy = [&](const char* extra_settings) {
        const Names genes = get_feature_names(
            train_on_cohorts(parse_test_study(std::string("[model]\ngrid = ['lasso']\n") + extra_settings), cohorts)
                .signature.features);
        return NameIndex(genes).contains("ECHO");
    };
    EXPECT_TRUE(selects_covariate_copy(""));
    EXPECT_FALSE(selects_covariate_copy("covariates = 'stage'"));
}

TEST(Pipeline, MatchesListedGenesCaseInsensitivelyAndByAlias) {
    std::vector<Cohort> cohorts = simulate_study({.cohort_sizes = {100}, .gene_count = 10}, 7).cohorts;
    cohorts[0].assays[0].tumours.features[0] = "CD274";
    const StudySpec study =
        parse_test_study("[model]\ngrid = 'irls-101'\ngenes = ['PD-L1', 'gene0002', 'NONE']\n[screen]\np = 0");
    const TrainedModel trained = train_on_cohorts(study, cohorts);
    EXPECT_EQ(get_feature_names(trained.signature.features), (Names{"CD274", "GENE0002"}));
    EXPECT_EQ(trained.results.table("excluded").get_strings("name"), Names{"NONE"});
}

TEST(Pipeline, FitsBaselinePerReferenceAndPoolsCutOffWithSmallTrainCohort) {
    std::vector<Cohort> cohorts =
        simulate_study({.cohort_sizes = {24, 300, 300}, .gene_count = 30, .effect_size = 0.4}, 8).cohorts;
    for (double& time : cohorts[2].endpoints[0].survival.time) time /= 3;
    const TrainedModel trained = train_on_cohorts(parse_test_study("[model]\ngrid = []\nchoose = 'pooled'"), cohorts);
    const Signature saved = parse_model(format_model(trained.signature), "model");
    EXPECT_NEAR(saved.references.at(1).risk.predict_survival(0, 3), saved.references.at(2).risk.predict_survival(0, 1),
                0.1);
    EXPECT_NEAR(saved.references.at(1).risk.predict_survival(0, 5), 0.5, 0.1);
    EXPECT_NEAR(compute_mean(trained.cohorts[1].group.values), 0.5, 0.25);
}

TEST(RepeatedPatients, DetectsByGlobalIdOrExpressionButNotByLocalId) {
    std::vector<Cohort> cohorts = simulate_study({.cohort_sizes = {60, 40}, .gene_count = 400}, 6).cohorts;
    const auto rename_patient = [&](size_t c, size_t i, const char* name) {
        cohorts[c].patients[i] = cohorts[c].assays[0].tumours.samples[i] = name;
    };
    rename_patient(0, 0, "TCGA-AB-1234");
    rename_patient(1, 0, "tcga.ab.1234.01");
    rename_patient(0, 1, "S1");
    rename_patient(1, 1, "S1");
    Random random(1, "replicate");
    for (size_t j = 0; j < 400; ++j) {
        const Scaling target_scaling = compute_scaling(cohorts[1].assays[0].tumours.values.column(j));
        const Values source_values = cohorts[0].assays[0].tumours.values.column(j);
        for (const size_t i : {7, 8})
            cohorts[1].assays[0].tumours.values(i, j) =
                target_scaling.mean +
                target_scaling.sd *
                    (compute_scaling(source_values).to_z_score(source_values[i + 2]) + 0.4 * random.draw_normal());
    }
    // Sample 8 is a replicate with the same clinical record. Sample 9 is equally similar but from another patient.
    const auto copy_record = [&](size_t from, size_t to) {
        for (size_t t = 0; t < cohorts[0].clinical_variables.size(); ++t)
            cohorts[1].clinical_variables[t].values[to] = cohorts[0].clinical_variables[t].values[from];
        cohorts[1].endpoints[0].survival.time[to] = cohorts[0].endpoints[0].survival.time[from];
    };
    copy_record(9, 7);
    copy_record(10, 8);
    cohorts[1].clinical_variables[0].values[8] += 30;
    Results results;
    drop_duplicate_patients(cohorts, results);
    EXPECT_EQ(results.table("excluded").get_strings("name"), (Names{"Sim2-P0008", "tcga.ab.1234.01"}));
    EXPECT_EQ(cohorts[0].patients.size(), 60);
    EXPECT_EQ(cohorts[1].patients.size(), 38);
}
}  // namespace
}  // namespace progsig::testing
