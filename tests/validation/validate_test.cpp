#include "validation/validate.hpp"

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/random.hpp"
#include "io/output.hpp"
#include "learn/signature.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"
#include "support/threads.hpp"
#include "support/tied_cohort.hpp"
#include "validation/group_comparison.hpp"
#include "validation/risk_model.hpp"

// The reference values are from R's survival 3.5-3 and rms 6.5-0, on the patients of support/tied_cohort.hpp.
namespace progsig {
namespace {
using ::testing::HasSubstr;

ScoredCohort make_scored_cohort(std::string name, Vector score, Survival survival, double cut_off) {
    ScoredCohort scored{{std::move(name), Role::test}, Basis::external, std::move(score)};
    for (size_t i = 0; i < scored.score.size(); ++i) scored.cohort.patients.push_back(format_text("P{}", i));
    scored.cohort.endpoints = {{"os", std::move(survival)}};
    scored.group = assign_risk_groups(scored.score, cut_off);
    return scored;
}

ScoredCohort make_tied_scored_cohort(std::string name = "A") {
    const testing::TiedCohort data;
    ScoredCohort scored = make_scored_cohort(std::move(name), data.score, data.survival, 2);
    const Vector thirds(data.group.begin(), data.group.end());
    scored.cohort.clinical_variables = {
        {"other", data.other_score},
        {"site", thirds, {"a", "b", "c"}},
        {"stage", thirds, {"I", "II", "III"}, true},
        {"centre", Vector(data.stratified.stratum.begin(), data.stratified.stratum.end()), {"x", "y"}}};
    return scored;
}

/// The log hazard is 0.6 x stage + effect x score, and the baseline hazard is 0.1 per year.
ScoredCohort simulate_staged_cohort(size_t patient_count, double effect, std::uint64_t index) {
    Random random(1, "staged cohort", index);
    Vector score(patient_count);
    ClinicalVariable stage{"stage", Vector(patient_count), {"I", "II", "III"}, true};
    Survival survival;
    for (size_t i = 0; i < patient_count; ++i) {
        score[i] = random.draw_normal();
        stage.values[i] = random.draw_index(3);
        const double time = -10 * std::log(random.draw_uniform()) / std::exp(0.6 * stage.values[i] + effect * score[i]);
        const double censoring_time = 12 * random.draw_uniform();
        survival.time.push_back(std::min(time, censoring_time));
        survival.event.push_back(time < censoring_time);
    }
    ScoredCohort scored = make_scored_cohort(format_text("C{}", index), score, survival, 0);
    scored.cohort.clinical_variables = {stage};
    return scored;
}

Results run_validation(const std::vector<ScoredCohort>& cohorts, ValidateOptions options = {}) {
    options.resample_count = 20;
    return validate_scores(cohorts, nullptr, options, 1).results;
}

Vector get_hazard_ratio_and_interval(const Table& row) {
    return {row.get_number(0, "hazard_ratio"), row.get_number(0, "lower"), row.get_number(0, "upper")};
}

TEST(RiskGroups, MatchRSurvivalReference) {
    const Results results = compare_risk_groups(std::vector{make_tied_scored_cohort()});
    const Table& groups = results.table("risk_groups");
    EXPECT_TRUE(testing::are_all_near(get_hazard_ratio_and_interval(groups),
                                      {1.71087836207, 0.890499659227, 3.28703637276}, 1e-6));
    EXPECT_NEAR(groups.get_number(0, "p"), 0.0963497967671, 1e-9);
    EXPECT_EQ(groups.get_number(0, "median_low"), 4.25);
    EXPECT_EQ(groups.get_number(0, "median_high"), 3.5);
    const Table high = results.table("kaplan_meier").filter_rows("group", "high");
    EXPECT_EQ(high.get_number(0, "years"), 0);
    EXPECT_EQ(high.get_number(0, "at_risk"), 30);
    EXPECT_EQ(compute_sum(high.numbers("events")), 20);
}

TEST(RiskGroups, EachRuleSelectsExpectedCutOff) {
    const Vector score{1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    const Survival survival{{9, 9, 9, 9, 9, 9, 9, 1, 1, 1}, {0, 0, 0, 0, 0, 0, 0, 1, 1, 1}};
    EXPECT_EQ(select_cut_off(score, survival, CutOffRule::median).value, 5.5);
    EXPECT_EQ(select_cut_off(score, survival, CutOffRule::youden).value, 7.5);
    const CutOff optimised = select_cut_off(score, survival, CutOffRule::log_rank);
    EXPECT_EQ(optimised.value, 7.5);
    EXPECT_GT(optimised.p, optimised.naive_p);
    EXPECT_EQ(select_cut_off(Vector{0, 1, 1, 1}, {}, CutOffRule::median).value, 0);
    EXPECT_ERROR(select_cut_off(Vector{1, 1}, {}, CutOffRule::median), FitError, "constant");
}

TEST(Validate, CoxModelsMatchRSurvival) {
    const Results results = run_validation({make_tied_scored_cohort()}, {.adjust = {"other", "site"}});
    const Table cox = results.table("cox").filter_rows("model", "multivariable");
    EXPECT_TRUE(testing::are_all_near(get_hazard_ratio_and_interval(cox.filter_rows("trait", "score")),
                                      {1.493421288511, 0.964385555309, 2.31267166197}, 1e-6));
    EXPECT_TRUE(testing::are_all_near(
        get_hazard_ratio_and_interval(cox.filter_rows("level", "c").filter_rows("reference", "a")),
        {0.938407115783, 0.441959956190, 1.99250611423}, 1e-6));
    EXPECT_NEAR(results.table("proportional_hazards").filter_rows("trait", "site").get_number(0, "p"), 0.968691000799,
                1e-6);
    EXPECT_NEAR(results.table("subgroup_interaction").filter_rows("trait", "site").get_number(0, "chi_squared"),
                2 * (88.43557595 - 87.61266073), 1e-6);

    const Results stratified = run_validation({make_tied_scored_cohort()}, {.adjust = {"other"}, .strata = {"centre"}});
    EXPECT_TRUE(testing::are_all_near(
        get_hazard_ratio_and_interval(stratified.table("cox").filter_rows("model", "multivariable")),
        {1.687586419633, 1.063742482876, 2.67729076311}, 1e-6));
}

TEST(Validate, AddedValueMatchesRSurvival) {
    const Table row = run_validation({make_tied_scored_cohort()})
                          .table("added_value")
                          .filter_rows("trait", "stage")
                          .filter_rows("cohort", "pooled");
    EXPECT_NEAR(row.get_number(0, "c_trait"), 0.520258620690, 1e-9);
    EXPECT_NEAR(row.get_number(0, "c_both"), 0.577586206897, 1e-9);
    EXPECT_NEAR(row.get_number(0, "upper") - row.get_number(0, "difference"), 1.959963985 * 0.0682975706641, 1e-6);
    EXPECT_NEAR(row.get_number(0, "hazard_ratio"), 1.303648920202, 1e-6);
    EXPECT_NEAR(row.get_number(0, "p"), 0.130007078920, 1e-6);
}

TEST(Validate, NomogramMatchesRms) {
    const Table ticks = run_validation({make_tied_scored_cohort()}, {.adjust = {"other", "site"}}).table("nomogram");
    EXPECT_TRUE(testing::are_all_near(ticks.filter_rows("axis", "site").numbers("points"),
                                      {19.7371907378, 0, 15.0457420502}, 1e-6));
    EXPECT_NEAR(ticks.filter_rows("axis", "score").filter_rows("label", "1").get_number(0, "points"), 25, 1e-9);
    // Survival is exp(-H exp(b points)) for some b, so log(-log survival) is a straight line in the points.
    const auto get_points = [&](const char* label) {
        return ticks.filter_rows("axis", "3-year survival").filter_rows("label", label).get_number(0, "points");
    };
    const auto to_log_log_scale = [](double survival) { return std::log(-std::log(survival)); };
    EXPECT_NEAR((get_points("0.6") - get_points("0.7")) / (get_points("0.7") - get_points("0.8")),
                (to_log_log_scale(0.6) - to_log_log_scale(0.7)) / (to_log_log_scale(0.7) - to_log_log_scale(0.8)),
                1e-9);
}

// survfit(coxph(y ~ score), newdata, ctype = 1) at 3 years.
TEST(Validate, AbsoluteRisksMatchRSurvival) {
    const ScoredCohort scored = make_tied_scored_cohort();
    const RiskModel model = fit_risk_model(EvaluationCohort(scored).select_endpoint(scored.cohort.endpoints.front()),
                                           ClinicalDesign({}, ValidateOptions::OrdinalCoding::trend), true);
    const auto predict_survival = [&](double score) {
        return std::exp(-model.hazard.evaluate_at(3) * std::exp(model.coefficients[0] * score - model.centre));
    };
    EXPECT_TRUE(testing::are_all_near(Vector{predict_survival(1), predict_survival(3)},
                                      {0.759284589908, 0.647557460095}, 1e-6));
}

TEST(Validate, NeverPoolsTrainingCohorts) {
    std::vector cohorts{simulate_staged_cohort(80, 3, 0), simulate_staged_cohort(80, 0.5, 1),
                        simulate_staged_cohort(120, 0.5, 2)};
    cohorts[0].basis = Basis::training;
    cohorts[1].basis = Basis::selection;
    const Results results = run_validation(cohorts);
    const Results without_training = run_validation({cohorts[1], cohorts[2]});
    size_t pooled_table_count = 0;
    for (const auto& [name, table] : results.tables) {
        if (!table.has_column("cohort") || table.filter_rows("cohort", "pooled").row_count() == 0) continue;
        ++pooled_table_count;
        EXPECT_EQ(table_text(table.filter_rows("cohort", "pooled")),
                  table_text(without_training.table(name).filter_rows("cohort", "pooled")));
        EXPECT_EQ(table.filter_rows("cohort", "pooled").get_string(0, "basis"), "selection") << name;
    }
    EXPECT_GE(pooled_table_count, 10U);
    const Table c = results.table("concordance").filter_rows("measure", "Harrell's C");
    EXPECT_NEAR(
        c.get_number(3, "value") * c.get_number(3, "events"),
        c.get_number(1, "value") * c.get_number(1, "events") + c.get_number(2, "value") * c.get_number(2, "events"),
        1e-9);
}

TEST(Validate, CurvesArePooledOnlyOverTheSameCohorts) {
    std::vector cohorts{simulate_staged_cohort(80, 0.5, 0), simulate_staged_cohort(80, 0.5, 1),
                        simulate_staged_cohort(80, 0.5, 2)};
    cohorts[2].cohort.clinical_variables.clear();
    const Results results = run_validation(cohorts);
    EXPECT_THAT(results.table("brier_curve").filter_rows("cohort", "pooled").get_unique_strings("model"),
                ::testing::ElementsAre("score"));
    EXPECT_THAT(results.table("decision_curve").filter_rows("cohort", "pooled").numbers("patients"),
                ::testing::Each(240));
}

TEST(Validate, UndefinedEstimatesAreMissingWithReason) {
    std::vector cohorts{make_tied_scored_cohort("sound"), make_tied_scored_cohort("flat"),
                        make_tied_scored_cohort("eventless"), make_scored_cohort("single", {1}, {{2}, {1}}, 0),
                        make_scored_cohort("unfollowed", {1, 2}, {}, 1)};
    cohorts[1].score.assign(60, 1);
    cohorts[1].group = assign_risk_groups(cohorts[1].score, 2);
    cohorts[2].cohort.endpoints[0].survival.event.assign(60, 0);
    cohorts[4].cohort.endpoints.clear();
    Results results = run_validation(
        cohorts, {.horizons = {40, 3}, .missing_data_method = ValidateOptions::MissingDataMethod::impute});
    results.merge(compare_risk_groups(cohorts));
    const Table& aucs = results.table("time_auc");
    EXPECT_THAT(aucs.filter_rows("cohort", "sound").get_strings("status"),
                ::testing::ElementsAre("ok", "nobody is followed beyond year 40"));
    EXPECT_EQ(results.table("concordance")
                  .filter_rows("measure", "Uno's C")
                  .filter_rows("years", "3")
                  .get_string(0, "status"),
              "ok");
    EXPECT_EQ(aucs.filter_rows("cohort", "flat").get_string(0, "status"), "the score is constant");
    EXPECT_EQ(aucs.filter_rows("cohort", "eventless").get_string(0, "status"), "no events");
    for (const auto& [name, table] : results.tables) {
        if (!table.has_column("status") || !table.has_column("lower")) continue;
        const size_t value = std::find(table.column_names().begin(), table.column_names().end(), "lower") -
                             table.column_names().begin() - 1;
        for (size_t row = 0; row < table.row_count(); ++row)
            EXPECT_TRUE(std::isfinite(table.get_cell(row, value).number()) || table.get_string(row, "status") != "ok")
                << name << " row " << row;
    }
}

TEST(Validate, DoesNotReverseInverselyAssociatedScore) {
    const Results results = run_validation({simulate_staged_cohort(300, -1, 0)});
    for (const double value : results.table("concordance").numbers("value")) EXPECT_LT(value, 0.4);
    for (const double value : results.table("time_auc").numbers("auc")) EXPECT_LT(value, 0.4);
    EXPECT_LT(results.table("added_value").get_number(0, "upper"), 0);
}

TEST(Validate, AddedValueControlsFalsePositiveRateUnderNull) {
    std::vector<ScoredCohort> cohorts;
    cohorts.reserve(100);
    for (size_t index = 0; index < 100; ++index) cohorts.push_back(simulate_staged_cohort(100, 0, index));
    const Table rows = run_validation(cohorts, {.horizons = {3}, .adjust = {"none"}}).table("added_value");
    EXPECT_LE(find_indices(100, [&](size_t row) { return rows.get_number(row, "lower") > 0; }).size(), 5U);
    EXPECT_NEAR(rows.filter_rows("cohort", "pooled").get_number(0, "difference"), 0, 0.005);
}

TEST(Validate, CalibrationSlopeDetectsOverconfidentRisks) {
    ScoredCohort cohort = simulate_staged_cohort(2000, 0.8, 0);
    for (size_t i = 0; i < 2000; ++i)
        cohort.score[i] = 0.8 * cohort.score[i] + 0.6 * cohort.cohort.clinical_variables[0].values[i];
    cohort.cohort.clinical_variables.clear();
    Signature signature;
    signature.risk = {1, 0, {0, 4}, {0, 0.4}};
    const auto evaluate_signature = [&] {
        return validate_scores({&cohort, 1}, &signature, {.horizons = {3, 5}, .resample_count = 20}, 1).results;
    };
    const Results calibrated = evaluate_signature();
    EXPECT_NEAR(calibrated.table("risk_models").get_number(0, "slope"), 1, 0.08);
    EXPECT_NEAR(calibrated.table("calibration_overall").get_number(0, "ratio"), 1, 0.06);
    EXPECT_THAT(calibrated.table("calibration_overall").get_string(1, "status"), HasSubstr("ends before year 5"));
    EXPECT_TRUE(testing::are_all_near(calibrated.table("calibration").numbers("observed"),
                                      calibrated.table("calibration").numbers("predicted"), 0.06));
    EXPECT_GT(calibrated.table("brier").get_number(0, "gain_lower"), 0);
    EXPECT_EQ(calibrated.table("risk_models").get_string(0, "basis"), "untouched");
    signature.risk.slope = 2;
    EXPECT_NEAR(evaluate_signature().table("risk_models").get_number(0, "slope"), 0.5, 0.04);
}

TEST(Validate, BaselineAndGenesHaveTrainingBasisForOutOfFoldScores) {
    ScoredCohort cohort = make_tied_scored_cohort();
    cohort.cohort.role = Role::train;
    cohort.basis = Basis::held_out;
    cohort.features = {cohort.cohort.patients, {"G"}, {60, 1, cohort.score}};
    Signature signature;
    signature.risk = {0.3, 2, {0, 6}, {0, 0.6}};
    const Results results = validate_scores({&cohort, 1}, &signature, {.resample_count = 20}, 1).results;
    EXPECT_EQ(results.table("concordance").get_string(0, "basis"), "held-out");
    EXPECT_EQ(results.table("risk_models").filter_rows("model", "score").get_string(0, "basis"), "training");
    EXPECT_EQ(results.table("gene_cox").get_string(0, "basis"), "training");
}

TEST(Validate, ImputationKeepsEveryPatientAndRecoversTheEffect) {
    ScoredCohort cohort = simulate_staged_cohort(400, 0.5, 0);
    const auto get_stage_row = [&](ValidateOptions::MissingDataMethod method) {
        return run_validation({cohort}, {.missing_data_method = method, .imputation_count = 10})
            .table("cox")
            .filter_rows("model", "multivariable")
            .filter_rows("trait", "stage");
    };
    const Table full = get_stage_row(ValidateOptions::MissingDataMethod::impute);
    for (size_t i = 0; i < 400; i += 3) cohort.cohort.clinical_variables[0].values[i] = missing;
    EXPECT_EQ(get_stage_row(ValidateOptions::MissingDataMethod::complete_cases).get_number(0, "patients"), 266);
    const Table imputed = get_stage_row(ValidateOptions::MissingDataMethod::impute);
    EXPECT_EQ(imputed.get_number(0, "patients"), 400);
    EXPECT_NEAR(std::log(imputed.get_number(0, "hazard_ratio") / full.get_number(0, "hazard_ratio")), 0, 0.12);
    EXPECT_GT(imputed.get_number(0, "upper") / imputed.get_number(0, "lower"),
              full.get_number(0, "upper") / full.get_number(0, "lower"));
}

// cmprsk 2.2-11: cuminc.
TEST(Validate, DeathCompetesWithRelapse) {
    ScoredCohort cohort = make_tied_scored_cohort();
    Survival relapse = cohort.cohort.endpoints[0].survival;
    for (size_t i = 0; i < 60; i += 4) relapse.event[i] = 0;
    cohort.cohort.endpoints.push_back({"relapse", relapse});
    const Results results = run_validation({cohort});
    EXPECT_NEAR(results.table("competing_risks").get_number(0, "chi_squared"), 3.884921531, 1e-8);
    const Table& curve = results.table("cumulative_incidence");
    for (size_t row = 0; row < curve.row_count(); ++row) {
        EXPECT_LE(curve.get_number(row, "lower"), curve.get_number(row, "incidence"));
        EXPECT_GE(curve.get_number(row, "upper"), curve.get_number(row, "incidence"));
    }
    EXPECT_EQ(results.table("endpoints").get_number(0, "events"), relapse.event_count());
}

TEST(Validate, BinaryOutcomeMetricsMatchAnalyticValues) {
    ScoredCohort cohort = make_scored_cohort("A", {1, 2, 3, 4, 5, 6, 7}, {}, 3.5);
    cohort.cohort.endpoints.clear();
    cohort.cohort.clinical_variables = {{"response", {0, 0, 1, 0, 1, 1, missing}, {"no", "yes"}}};
    const Results results = run_validation({cohort}, {.binary = {"response=yes"}});
    EXPECT_DOUBLE_EQ(results.table("binary_auc").filter_rows("case", "yes").get_number(0, "auc"), 8.0 / 9);
    EXPECT_TRUE(testing::are_all_near(results.table("binary_calls").numbers("count"), {2, 2, 2, 2, 4}, 0));
    EXPECT_NEAR(results.table("group_logistic").get_number(0, "odds_ratio"), 4, 1e-6);
    EXPECT_THAT(results.table("baseline_groups").get_strings("high"),
                ::testing::ElementsAre("1 (33.3%)", "2 (66.7%)", "1"));
    EXPECT_NEAR(run_validation({cohort}).table("binary_auc").filter_rows("case", "no").get_number(0, "auc"), 1.0 / 9,
                1e-12);
}

TEST(Validate, SharesCutOffsAcrossCohortsAndAddsMutationVariables) {
    std::vector cohorts{make_tied_scored_cohort("A"), make_tied_scored_cohort("B")};
    for (double& value : cohorts[1].cohort.clinical_variables[0].values) value += 0.5;
    Matrix mutations(40, 1);
    for (size_t i = 0; i < 40; i += 3) mutations(i, 0) = 1;
    cohorts[0].cohort.assays = {
        {"mutations", {select_elements(cohorts[0].cohort.patients, make_index_range(40)), {"TP53"}, mutations}}};
    const Table cox = run_validation(cohorts, {.mutated = {"TP53"}, .dichotomise = {"other"}}).table("cox");
    EXPECT_THAT(
        cox.filter_rows("trait", "other").get_unique_strings("level"),
        ::testing::ElementsAre(format_text("> {:g}", compute_median(cohorts[0].cohort.clinical_variables[0].values))));
    EXPECT_THAT(cox.filter_rows("level", "mutated").numbers("patients"), ::testing::ElementsAre(40, 40));

    EXPECT_ERROR(run_validation(cohorts, {.adjust = {"stgae"}}), InputError, "Did you mean 'stage'?");
    EXPECT_ERROR(run_validation(cohorts, {.dichotomise = {"other=old"}}), InputError, "'old' is not a number");
    EXPECT_ERROR(run_validation(cohorts, {.mutated = {"KRAS"}}), InputError, "no cohort has a mutation in 'KRAS'");
    EXPECT_ERROR(run_validation(cohorts, {.binary = {"site=d"}}), InputError, "site has no level 'd'");
}

TEST(Validate, GenesArePairedBetweenTumourAndNormal) {
    ScoredCohort cohort = make_tied_scored_cohort();
    const Assay genes{cohort.cohort.patients, {"G"}, {60, 1, cohort.score}};
    Assay normals = genes.select_samples({9, 8, 7, 6, 5, 4});
    for (size_t i = 0; i < 6; ++i) normals.values(i, 0) -= i + 1;
    cohort.cohort.assays = {{"expression", genes, normals}};
    cohort.features = genes;
    EXPECT_DOUBLE_EQ(run_validation({cohort}).table("tumour_normal").get_number(0, "p"), 2.0 / 64);
    const Results results = run_validation({cohort}, {.tests = ValidateOptions::TestFamily::parametric});
    EXPECT_NEAR(results.table("tumour_normal").get_number(0, "effect"), 3.5, 1e-12);
    EXPECT_EQ(results.table("score_against").filter_rows("rival", "G").get_number(0, "difference"), 0);
}

TEST(Validate, SkipsPublishedSignatureInTrainingCohortOrWithLowCoverage) {
    const testing::TiedCohort data;
    std::vector cohorts{make_tied_scored_cohort("A"), make_tied_scored_cohort("B"), make_tied_scored_cohort("C")};
    for (ScoredCohort& scored : cohorts)
        scored.cohort.assays = {
            {"expression",
             {scored.cohort.patients, {"G1", "G2"}, Matrix::from_columns({data.score, data.other_score})}}};
    cohorts[2].basis = Basis::training;
    const testing::TemporaryDirectory directory;
    const auto compare_signatures = [&](const std::string& rows) {
        return run_validation(
            cohorts, {.signatures = directory.write_file("s.csv", "name,gene,coefficient,trained_on\n" + rows)});
    };
    const Results results = compare_signatures("same,G1,3,b\nsame,G9,1,\nmirror,G1,-1,\nthin,G2,1,\nthin,G8,-3,\n");
    const Table same = results.table("published").filter_rows("signature", "same");
    EXPECT_EQ(same.get_number(0, "difference"), 0);
    EXPECT_THAT(same.get_strings("status"), ::testing::ElementsAre("ok", "the signature was trained in this cohort",
                                                                   "the score was trained in this cohort"));
    const Table mirror = results.table("published").filter_rows("signature", "mirror").filter_rows("cohort", "pooled");
    EXPECT_NEAR(mirror.get_number(0, "other"), 1 - mirror.get_number(0, "score"), 1e-12);
    EXPECT_EQ(results.table("published").filter_rows("signature", "thin").get_string(0, "status"),
              "only 25% of its weight is measured");
    EXPECT_EQ(results.table("published_coverage").get_string(0, "missing_genes"), "G9");
    EXPECT_ERROR(compare_signatures("a,G1,NA,\n"), InputError, "the coefficient is missing");
    EXPECT_ERROR(compare_signatures("a,G1,1,\na,G1,2,\n"), InputError, "a has G1 twice");
}

TEST(Validate, OutputIsIndependentOfThreadCount) {
    std::vector cohorts{simulate_staged_cohort(80, 0.5, 0), simulate_staged_cohort(80, 0.5, 1)};
    cohorts[0].cohort.clinical_variables[0].values[0] = missing;
    const auto serialise_results = [&] {
        std::string output;
        for (const auto& entry :
             run_validation(cohorts, {.roc = ValidateOptions::RocEstimator::nearest_neighbour,
                                      .missing_data_method = ValidateOptions::MissingDataMethod::impute})
                 .tables)
            output += table_text(entry.table);
        return output;
    };
    const std::string serial = testing::call_with_threads(1, serialise_results);
    EXPECT_EQ(serial, testing::call_with_threads(0, serialise_results));
}
}  // namespace
}  // namespace progsig
