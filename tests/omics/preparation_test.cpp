// Expected values: limma 3.54.1, edgeR 3.40.2, sva 3.46.0 and RobustRankAggreg 1.2.1, with their defaults.
#include <algorithm>

#include "core/errors.hpp"
#include "core/random.hpp"
#include "io/assay_reader.hpp"
#include "io/text_table.hpp"
#include "omics/combat.hpp"
#include "omics/differential.hpp"
#include "omics/normalise.hpp"
#include "omics/rank_aggregation.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"
#include "support/simulated.hpp"

namespace progsig {
namespace {
using testing::are_all_near;

/// The first and last value, the mean, and mean(x * sin(seq_along(x))), which is sensitive to the order of the values.
Vector compute_fingerprint(Values x) {
    double weighted = 0;
    for (size_t i = 0; i < x.size(); ++i) weighted += x[i] * std::sin(i + 1.0);
    return {x.front(), x.back(), compute_mean(x), weighted / x.size()};
}

/// 300 genes in 12 samples; every tenth gene is four times as high in the odd samples.
Assay make_deterministic_counts() {
    Assay counts{.values = Matrix(12, 300), .scale = Scale::counts};
    for (size_t g = 1; g <= 300; ++g)
        for (size_t i = 1; i <= 12; ++i) {
            const double noise = (0.3 + std::pow(std::cos(3.0 * g), 2)) * std::sin(g * i * i * 0.37 + i);
            const double level = 9 * std::pow(std::sin(g), 2) + noise + 0.1 * i + (g % 10 == 0 && i % 2 == 1 ? 2 : 0);
            counts.values(i - 1, g - 1) = std::max(std::floor(std::exp2(level)) - 1, 0.0);
        }
    return counts;
}

/// Each consecutive pair of samples is a case and its control.
Contrast make_alternating_contrast(size_t sample_count, bool paired) {
    Contrast contrast;
    for (size_t i = 0; i < sample_count; ++i) {
        contrast.group.push_back(i % 2 == 0 ? 1 : 0);
        if (paired) contrast.block.push_back(i / 2);
    }
    return contrast;
}

/// plain and trend: eBayes(lmFit(log2(cpm(y) + 1))). voom: filterByExpr, calcNormFactors, voom, lmFit, eBayes.
struct LimmaResult {
    VarianceModel model;
    bool paired;
    size_t tested_count;
    Vector statistics;  // 1 / df.prior; the first gene's logFC and CI.L; the fingerprint of t; mean log p
};

void expect_matches_limma(const Assay& counts, const std::vector<LimmaResult>& references) {
    for (const LimmaResult& limma : references) {
        const DifferentialExpressionResult actual = test_differential_expression(
            counts, make_alternating_contrast(counts.values.row_count(), limma.paired), limma.model);
        ASSERT_EQ(actual.feature_indices.size(), limma.tested_count);
        Vector statistics{1 / actual.prior_degrees, actual.log2_fold_change[0], actual.lower[0]};
        append(statistics, compute_fingerprint(actual.t));
        statistics.push_back(0);
        for (const double p : actual.p) statistics.back() += std::log(p) / limma.tested_count;
        EXPECT_TRUE(are_all_near(statistics, limma.statistics, 1e-6)) << static_cast<int>(limma.model) << limma.paired;
    }
}

TEST(DifferentialExpression, MatchesLimma) {
    // clang-format off
    expect_matches_limma(make_deterministic_counts(), {
        {VarianceModel::plain, false, 300, {1 / 1.727862954, -0.05815851, -0.97706841, -0.13825447, 9.54313479, -0.52306243, -0.08608823, -2.58113706}},
        {VarianceModel::plain, true, 300, {1 / 1.778207084, -0.05815851, -1.13412496, -0.12866622, 9.00255480, -0.57783523, -0.07724539, -2.30814053}},
        {VarianceModel::trend, false, 300, {1 / 5.435102247, -0.05815851, -0.97436885, -0.13496713, 12.37321584, -0.49859667, -0.08433847, -2.79455384}},
        {VarianceModel::trend, true, 300, {1 / 5.030579826, -0.05815851, -1.08442024, -0.12621704, 13.66554024, -0.52379752, -0.07606647, -2.64333509}},
        {VarianceModel::voom, false, 190, {1 / 4.932046377, 0.25342704, -0.74574232, 0.54083037, 8.66550551, 0.20148955, 0.21305109, -2.16027702}},
        {VarianceModel::voom, true, 190, {0, 0.26911011, -0.70185813, 0.54390962, 15.06909475, 0.53104178, 0.36128804, -5.43149363}}});
    // clang-format on
}

TEST(DifferentialExpression, MatchesLimmaOnPairedColonTumours) {
    NEEDS_REAL_DATA();
    Assay counts = read_assay(testing::get_data_path("omics/crc-tumour-normal/gse104836_counts.tsv.gz"));
    counts.scale = Scale::counts;
    // clang-format off
    expect_matches_limma(counts, {
        {VarianceModel::plain, false, 39294, {1 / 1.039844923, -0.06259134, -0.24464202, -0.71950632, 0.46491257, -0.22571204, 0.01305447, -2.06450834}},
        {VarianceModel::trend, true, 39294, {1 / 3.402002836, -0.06259134, -0.23976980, -0.76694504, 0.67178108, -0.18367405, 0.01574142, -2.24117506}},
        {VarianceModel::voom, false, 23082, {1 / 4.090706255, -0.25065339, -0.89951693, -0.80093817, 0.71312134, -0.00910300, 0.00524157, -3.40153174}},
        {VarianceModel::voom, true, 23082, {1 / 4.124179968, -0.21725467, -0.78984488, -0.81890875, 0.89254767, 0.07233459, 0.00554289, -3.38046504}}});
    // clang-format on
    EXPECT_TRUE(are_all_near(compute_fingerprint(compute_tmm_factors(counts.values)),
                             {0.82376341, 0.90792918, 1.02947378, 0.03029707}, 1e-6));
    EXPECT_TRUE(are_all_near(compute_fingerprint(quantile_normalise(apply_log2_plus_one(counts.values)).values()),
                             {4.24738965, 9.01137776, 5.19575823, 0.00043424}, 1e-6));
}

TEST(DifferentialExpression, ReducesToOrdinaryTTestForOneGene) {
    // Cases 3, 4, 5 against controls 0, 1, 2: the pooled variance is 1, so t = 3 / sqrt(2 / 3).
    const Assay gene{.values = Matrix(6, 1, {3, 0, 4, 1, 5, 2})};
    const DifferentialExpressionResult actual = test_differential_expression(gene, make_alternating_contrast(6, false));
    EXPECT_NEAR(actual.t[0], 3 / std::sqrt(2.0 / 3), 1e-12);
    EXPECT_NEAR(actual.p[0], 0.02131164, 1e-8);
}

TEST(DifferentialExpression, ControlsTypeIErrorUnderNull) {
    const Assay noise{.values = testing::simulate_normal_matrix(8, 4000, 5)};
    for (const bool paired : {false, true}) {
        const Vector p = test_differential_expression(noise, make_alternating_contrast(8, paired)).p;
        EXPECT_NEAR(std::ranges::count_if(p, [](double x) { return x < 0.05; }) / 4000.0, 0.05, 0.012);
    }
}

TEST(DifferentialExpression, RejectsNonEstimableDesigns) {
    const Assay noise{.values = testing::simulate_normal_matrix(4, 5, 1)};
    EXPECT_ERROR(test_differential_expression(noise, {{1, 1, 1, 1}}), InputError, "one group is empty");
    EXPECT_ERROR(test_differential_expression(noise, {{1, 1, 0, 0}, {0, 0, 1, 1}}), InputError,
                 "no pair or block has both");
    EXPECT_ERROR(test_differential_expression(noise, {{1, 0, 1, 0}}, VarianceModel::voom), InputError,
                 "needs read counts");
}

TEST(Normalisation, TmmAgreesWithEdgeR) {
    Matrix counts = make_deterministic_counts().values;
    EXPECT_TRUE(are_all_near(compute_tmm_factors(counts),
                             {0.86171773, 1.05032605, 0.95349360, 1.08974839, 0.95068510, 1.07692118, 0.92130605,
                              1.07971582, 0.95880520, 1.10360681, 0.89687016, 1.10016670},
                             1e-6));
    for (double& count : counts.values()) count = std::max(count - 400, 0.0);  // mostly zeros
    EXPECT_TRUE(are_all_near(compute_tmm_factors(counts),
                             {0.88345271, 1.49528389, 0.74586023, 1.40178019, 0.85934665, 1.35203858, 0.74713694,
                              1.06582035, 0.80908510, 1.11967573, 0.79768192, 1.08292347},
                             1e-6));
}

TEST(Normalisation, QuantileAndScaleAgreeWithLimma) {
    const Matrix counts = make_deterministic_counts().values;
    EXPECT_TRUE(are_all_near(compute_fingerprint(quantile_normalise(counts).values()),
                             {304.9583333, 727.6666667, 244.3183565, -1.33985884}, 1e-6));
    EXPECT_TRUE(are_all_near(compute_fingerprint(scale_normalise(apply_log2_plus_one(counts)).values()),
                             {8.69826607, 9.13330752, 5.17464666, -0.00091379}, 1e-6));
}

TEST(Normalisation, TpmAndScaleConversionsMatchAnalyticValues) {
    EXPECT_TRUE(
        are_all_near(convert_counts_to_tpm(Matrix(1, 2, {30, 20}), Vector{1000, 2000}).values(), {750e3, 250e3}, 1e-6));
    const Assay log_values = to_log2_scale({.values = Matrix(1, 3, {0, 1, 7}), .scale = Scale::linear});
    EXPECT_TRUE(are_all_near(log_values.values.values(), {0, 1, 3}, 1e-12));
    EXPECT_TRUE(are_all_near(to_linear_scale(log_values).values.values(), {0, 1, 7}, 1e-12));
    EXPECT_ERROR(to_linear_scale({.scale = Scale::centred}), InputError, "centred");
}

TEST(ComBat, AgreesWithSva) {
    const Matrix values = apply_log2_plus_one(make_deterministic_counts().values);
    Indices batch{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2};
    EXPECT_TRUE(are_all_near(compute_fingerprint(apply_combat(values, batch).values()),
                             {8.21120196, 9.44274067, 5.18592025, -0.00119787}, 1e-6));
    const Matrix covariates(12, 1, make_alternating_contrast(12, false).group);
    EXPECT_TRUE(are_all_near(compute_fingerprint(apply_combat(values, batch, covariates).values()),
                             {8.29766522, 9.53940817, 5.18581337, -0.00111739}, 1e-6));
    batch.back() = 3;  // a batch of one: means only
    EXPECT_TRUE(are_all_near(compute_fingerprint(apply_combat(values, batch).values()),
                             {8.32338265, 10.11656134, 5.19125801, -0.00161442}, 1e-6));
    EXPECT_ERROR(apply_combat(values, {1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0}, covariates), InputError, "confounded");
}

TEST(ComBat, AgreesWithSvaOnTwoSequencers) {
    NEEDS_REAL_DATA();
    const std::string directory = testing::get_data_path("omics/tcga-ucec-mirna/");
    Assay counts = read_assay(directory + "mirna_precursor_counts.tsv.gz");
    counts.scale = Scale::counts;
    const Assay values = to_log2_scale(std::move(counts));
    const TextTable samples = read_text_table(directory + "mirna_precursor_samples.tsv");
    Indices batch;
    for (const std::string& platform : samples.get_cells("platform"))
        batch.push_back(platform.ends_with("2000") ? 1 : 0);
    EXPECT_TRUE(are_all_near(compute_fingerprint(apply_combat(values.values, batch).values()),
                             {11.43797349, 14.1752532, 1.98385381, 3.7387e-05}, 1e-6));
}

TEST(RankAggregation, AgreesWithRobustRankAggreg) {
    std::vector<ChangeList> lists(4);
    for (size_t i = 1; i <= 4; ++i)
        for (size_t g = 1; g <= 300; ++g) {
            lists[i - 1].features.push_back(std::to_string(g));
            lists[i - 1].change.push_back(std::sin(g * i * i * 0.37 + i) + 2 * std::cos(g));
        }
    Vector log_up;
    Vector log_down;
    for (const AggregatedFeature& feature : aggregate_ranks(lists)) {
        log_up.push_back(std::log(feature.p_up));
        log_down.push_back(std::log(feature.p_down));
    }
    EXPECT_TRUE(are_all_near(compute_fingerprint(log_up), {-2.18009812, -0.15635556, -1.29723332, 0.00307475}, 1e-6));
    EXPECT_TRUE(are_all_near(compute_fingerprint(log_down), {0, -0.27576741, -1.36691731, -0.00558991}, 1e-6));
}

TEST(RankAggregation, MatchesAnalyticValueAndControlsTypeIError) {
    // min(1 - 0.9^2, 0.2^2), times two lists.
    EXPECT_NEAR(compute_rank_aggregation_p({0.2, 0.1}), 0.08, 1e-12);
    Random random(1, "null ranks");
    size_t rejection_count = 0;
    for (size_t draw = 0; draw < 4000; ++draw)
        rejection_count +=
            compute_rank_aggregation_p({random.draw_uniform(), random.draw_uniform(), random.draw_uniform()}) < 0.05
                ? 1
                : 0;
    EXPECT_LE(rejection_count, 220U);
}
}  // namespace
}  // namespace progsig
