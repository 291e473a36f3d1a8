#include "omics/regulators.hpp"

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/random.hpp"
#include "io/assay_reader.hpp"
#include "io/gene_sets.hpp"
#include "io/text_table.hpp"
#include "omics/coexpression.hpp"
#include "omics/gsea.hpp"
#include "omics/regulators/gene_null.hpp"
#include "omics/regulators/rank_score.hpp"
#include "omics/unit_columns.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"
#include "support/simulated.hpp"
#include "support/threads.hpp"

namespace progsig {
namespace {
using testing::get_data_path;

Assay make_noise_assay(size_t sample_count, size_t feature_count, const std::string& prefix, std::uint64_t seed) {
    Assay assay{Names(sample_count), Names(feature_count),
                testing::simulate_normal_matrix(sample_count, feature_count, seed)};
    for (size_t j = 0; j < feature_count; ++j) assay.features[j] = prefix + std::to_string(j);
    return assay;
}

/// Five pathways of 40 genes each depend on a factor and on purity. Regulator r < `true_count` depends on factor r % 5,
/// positively if r is even; all depend on purity.
struct SimulatedRegulators {
    static constexpr size_t sample_count = 150;
    Assay genes = make_noise_assay(sample_count, 1500, "G", 1);
    Assay regulators;
    GeneSets pathways = GeneSets(5);
    Vector purity;

    SimulatedRegulators(size_t count, size_t true_count) : regulators(make_noise_assay(sample_count, count, "R", 2)) {
        const Matrix factors = testing::simulate_normal_matrix(sample_count, 6, 3);
        append(purity, factors.column(5));
        for (size_t j = 0; j < 200; ++j) {
            pathways[j / 40].name = std::to_string(j / 40);
            pathways[j / 40].genes.push_back(genes.features[j]);
            for (size_t i = 0; i < sample_count; ++i) genes.values(i, j) += 0.8 * factors(i, j / 40) - 0.7 * purity[i];
        }
        for (size_t r = 0; r < count; ++r) {
            const double effect = r >= true_count ? 0 : r % 2 == 0 ? 0.6 : -0.6;
            for (size_t i = 0; i < sample_count; ++i)
                regulators.values(i, r) += effect * factors(i, r % 5) - 0.7 * purity[i];
        }
    }
    [[nodiscard]] RegulatorScreen run_screen() const {
        return screen_regulators(regulators, genes, pathways, purity, {}, 1);
    }
};

double compute_call_rate(const RegulatorScreen& screen, size_t first, bool RegulatorPair::* call) {
    double called_count = 0;
    for (size_t r = first; r < screen.regulators.size(); ++r)
        called_count += std::ranges::any_of(screen.get_pairs(r), call) ? 1 : 0;
    return called_count / (screen.regulators.size() - first);
}

// R: -log10(2) - pt(-r * sqrt(df / (1 - r^2)), df, log.p = TRUE) / log(10).
TEST(Regulators, RankScoreStaysFiniteWherePUnderflows) {
    EXPECT_NEAR(compute_correlation_minus_log10_p(0.1, 581), 1.803621509, 1e-8);
    EXPECT_NEAR(compute_correlation_minus_log10_p(-0.84, 581), 155.678491877, 1e-6);
    EXPECT_NEAR(compute_correlation_minus_log10_p(0.99, 581), 495.659166500, 1e-6);
    EXPECT_TRUE(std::isfinite(compute_correlation_minus_log10_p(1, 581)));
    const RankScore lookup_score(581);
    for (const float r : {0.0123F, -0.3F, 0.9701F, 0.999F})
        EXPECT_NEAR(lookup_score(r) / compute_correlation_minus_log10_p(r, 581), 1, 1e-4);
}

// A list of 20,000 with a block of strong genes at the top, as a true regulator has.
TEST(Regulators, BinnedNullScoresApproximateExactScores) {
    Vector correlations(20'000);
    Random random(1, "banded null");
    for (size_t j = 0; j < correlations.size(); ++j)
        correlations[j] = 0.05 * random.draw_normal() + (j < 300 ? 0.6 : 0);
    Vector weights;
    for (const size_t j : argsort_descending(correlations))
        weights.push_back(compute_correlation_minus_log10_p(correlations[j], 581));
    const RankBins bins(weights.size());
    std::vector<float> means(bins.bin_count());
    bins.compute_bin_means(weights, means);
    std::vector<BinWeights> lanes(means.size());
    for (size_t bin = 0; bin < means.size(); ++bin) lanes[bin].lanes.fill(means[bin]);
    for (const RandomSets& sets : draw_random_sets(bins, {3, 18, 401}, 1000, 1)) {
        Vector deviations;
        Vector exact_scores;
        for (size_t draw = 0; draw < 1000; ++draw) {
            std::vector<std::uint32_t> hits(sets.size);
            for (size_t m = 0; m < hits.size(); ++m) hits[m] = sets.misses[draw * sets.size + m] + m;
            NullLanes exact;
            exact.fill(find_enrichment_peak(hits, weights).score);
            exact_scores.push_back(exact[0]);
            deviations.push_back(
                std::abs(summarise_random_sets(lanes, exact, sets, draw, draw + 1).sum[5] / std::abs(exact[5]) - 1));
        }
        EXPECT_LT(compute_median(deviations), 0.002) << sets.size;
        // The exceedance count of a small p-value changes by less than its Monte Carlo error, which is 7.
        NullLanes threshold;
        threshold.fill(compute_quantile(exact_scores, 0.95));
        EXPECT_NEAR(summarise_random_sets(lanes, threshold, sets, 0, 1000).extreme_count[5], 50, 3) << sets.size;
    }
}

TEST(Regulators, CallRecoversBothEffectSignsAndControlsFalsePositives) {
    const RegulatorScreen screen = SimulatedRegulators(1100, 100).run_screen();
    size_t recovered_count = 0;
    for (size_t r = 0; r < 100; ++r) {
        const RegulatorPair& pair = screen.get_pairs(r)[r % 5];
        recovered_count += pair.call && (pair.score > 0) == (r % 2 == 0) ? 1 : 0;
    }
    EXPECT_GE(recovered_count, 90);
    EXPECT_LE(compute_call_rate(screen, 100, &RegulatorPair::call), 0.01);
    EXPECT_GE(compute_call_rate(screen, 100, &RegulatorPair::published_call), 0.3);
}

TEST(Regulators, CallsConfoundedRegulatorsWithoutPurityAdjustment) {
    SimulatedRegulators data(50, 0);
    data.purity.clear();
    EXPECT_GE(compute_call_rate(data.run_screen(), 0, &RegulatorPair::call), 0.9);
}

TEST(Regulators, ResultsAreIndependentOfOtherRegulatorsAndThreadCount) {
    SimulatedRegulators data(40, 20);
    const RegulatorScreen full_screen = data.run_screen();
    const Indices shard{37, 3, 21};
    data.regulators = data.regulators.select_features(shard);
    const RegulatorScreen shard_screen = testing::call_with_threads(1, [&] { return data.run_screen(); });
    for (size_t r = 0; r < shard.size(); ++r)
        for (size_t k = 0; k < 5; ++k) {
            EXPECT_NEAR(shard_screen.get_pairs(r)[k].es, full_screen.get_pairs(shard[r])[k].es, 1e-6);
            EXPECT_EQ(shard_screen.get_pairs(r)[k].fdr, full_screen.get_pairs(shard[r])[k].fdr);
        }
}

TEST(Regulators, ReportsUntestableInputsAndIgnoresSelfCorrelation) {
    SimulatedRegulators data(3, 0);
    std::ranges::fill(data.regulators.values.column(0), 2);
    std::ranges::copy(data.purity, data.regulators.values.column(1).begin());
    data.regulators.features[2] = "G900";
    std::ranges::copy(data.genes.values.column(900), data.regulators.values.column(2).begin());
    data.pathways = {{"own", {"G900", "G901", "G902"}}, {"tiny", {"G1"}}};
    const RegulatorScreen screen = data.run_screen();
    EXPECT_EQ(screen.untested, (Names{"R0", "R1"}));
    EXPECT_EQ(screen.small_pathways, Names{"tiny"});
    EXPECT_LT(std::abs(screen.pairs[0].activity_r), 0.3);
    data.purity.assign(data.purity.size(), 0.5);
    EXPECT_ERROR(data.run_screen(), InputError, "purity is the same");
}

TEST(Coexpression, AppliesBothThresholdsAndSkipsSelfCorrelation) {
    const Assay partners{Names(5), {"A", "B"}, Matrix(5, 2, Vector{1, 2, 3, 4, 5, 2, 1, 4, 3, 5})};
    const Assay candidates{
        Names(5), {"A", "down", "flat"}, Matrix(5, 3, Vector{1, 2, 3, 4, 5, 5, 4, 3, 2, 1, 1, 1, 1, 1, 1})};
    const auto matches = find_coexpression_partners(candidates, partners, {.p = 0.2});
    ASSERT_EQ(matches.size(), 2);
    EXPECT_EQ(matches[0].partner_index, 1);
    EXPECT_NEAR(matches[0].r, 0.8, 1e-12);
    EXPECT_NEAR(matches[0].p, 0.1040880, 1e-7);  // cor.test
    EXPECT_EQ(matches[0].partner_count, 1);
    EXPECT_EQ(matches[1].partner_count, 0);
    EXPECT_EQ(find_coexpression_partners(candidates, partners, {.p = 0.1})[0].partner_count, 0);
    EXPECT_EQ(find_coexpression_partners(candidates, partners, {.p = 0.2, .negative = true})[0].partner_count, 2);
}

struct GlioblastomaScreen {
    TextTable expected = read_text_table(get_data_path("expected/regulators/fgsea.tsv"));
    GeneSets pathways = read_gene_sets(get_data_path("expected/regulators/pathways.gmt"));
    Assay genes;
    Assay regulators;
    Assay lncrnas;
    Vector purity;

    GlioblastomaScreen() {
        const TextTable purities = read_text_table(get_data_path("expected/regulators/purity.tsv"));
        purity = purities.parse_numbers("purity");
        Assay expression = read_assay(get_data_path("cohorts/glioma/TCGA-GBM.expr.tsv.gz"));
        expression = expression.select_samples(NameIndex(expression.samples).find_each(purities.get_cells("sample")));
        const TextTable types = read_text_table(get_data_path("cohorts/glioma/TCGA-GBM.genes.tsv"));
        const Names& type = types.get_cells("gene_type");
        const NameIndex index(expression.features);
        const auto select_gene_type = [&](std::string_view requested) {
            const Indices row_indices = find_indices(type.size(), [&](size_t row) { return type[row] == requested; });
            return expression.select_features(index.find_each(select_elements(types.get_cells("gene"), row_indices)));
        };
        genes = select_gene_type("protein_coding");
        lncrnas = select_gene_type("lncRNA");
        regulators =
            expression.select_features(index.find_each(compute_name_union(expected.get_cells("regulator"), {})));
    }
};

/// The difference of two Monte Carlo p-values in standard errors; each uses the null scores of one sign, plus one.
double compute_monte_carlo_z(double actual, double actual_null_count, double expected, double expected_null_count) {
    const double p = (actual + expected) / 2;
    const double step = 1 / (1 + actual_null_count) + 1 / (1 + expected_null_count);
    return std::abs(actual - expected) / std::sqrt(p * (1 - p) * step + step * step);
}

// fgseaSimple of fgsea 1.39.4 with 2,000 permutations.
TEST(Regulators, MatchFgseaOnGlioblastoma) {
    NEEDS_REAL_DATA();
    const GlioblastomaScreen data;
    const RegulatorScreen screen = screen_regulators(data.regulators, data.genes, data.pathways, data.purity, {}, 1);
    const Names pathways = get_names(screen.pathways);
    const Indices regulator = NameIndex(screen.regulators).find_each(data.expected.get_cells("regulator"));
    const Indices pathway = NameIndex(pathways).find_each(data.expected.get_cells("pathway"));
    const Vector p = data.expected.parse_numbers("p");
    const Vector fdr = data.expected.parse_numbers("fdr");
    Vector es;
    Vector deviations;
    Vector call_agreements;
    for (size_t row = 0; row < p.size(); ++row) {
        ASSERT_NE(pathway[row], invalid_index);
        const RegulatorPair& pair = screen.get_pairs(regulator[row])[pathway[row]];
        es.push_back(pair.es);
        if (!std::isnan(p[row]))
            deviations.push_back(compute_monte_carlo_z(pair.p, pair.same_sign_count, p[row],
                                                       2000.0 * pair.same_sign_count / pair.draw_count));
        if (p[row] < 0.0025 && fdr[row] < 0.05) call_agreements.push_back(pair.published_call ? 1 : 0);
    }
    EXPECT_TRUE(testing::are_all_near(es, data.expected.parse_numbers("es"), 1e-4));
    EXPECT_LT(compute_median(deviations), 0.8);  // 0.67 for a standard normal
    EXPECT_LT(compute_quantile(deviations, 0.99), 3.5);
    EXPECT_GT(compute_mean(call_agreements), 0.85);
}

TEST(Gsea, PrerankedMatchesFgseaOnGlioblastoma) {
    NEEDS_REAL_DATA();
    GlioblastomaScreen data;
    const std::span<double> regulator = data.regulators.values.column(0);
    ASSERT_TRUE(to_unit_residual(data.purity) && to_unit_residual(regulator, data.purity));
    Vector statistic(data.genes.features.size());
    for (size_t j = 0; j < statistic.size(); ++j) {
        to_unit_residual(data.genes.values.column(j), data.purity);
        const double r = compute_dot_product(regulator, data.genes.values.column(j));
        statistic[j] = std::copysign(compute_correlation_minus_log10_p(r, regulator.size() - 3.0), r);
    }
    const GseaResult result = run_preranked_gsea(data.genes.features, statistic, data.pathways, {.min_genes = 1}, 1);
    for (size_t row = 0; row < 16; ++row) {
        const SetEnrichment& set = *find_by_name(result.sets, data.expected.get_cells("pathway")[row]);
        EXPECT_NEAR(set.es, data.expected.parse_numbers("es")[row], 1e-4);
        EXPECT_NEAR(set.nes, data.expected.parse_numbers("nes")[row], 0.08);
        const double fraction = set.es > 0 ? 0.8 : 0.1;  // of the null scores, for this asymmetric list
        EXPECT_LT(compute_monte_carlo_z(set.p, 1000 * fraction, data.expected.parse_numbers("p")[row], 2000 * fraction),
                  3.5)
            << set.name;
    }
}

TEST(Regulators, CallControlsFalsePositivesOnPermutedGlioblastomaLncRnas) {
    NEEDS_REAL_DATA();
    const GlioblastomaScreen data;
    Assay shuffled = data.lncrnas.select_features(make_index_range(2000));
    Random random(1, "shuffled patients");
    for (size_t r = 0; r < shuffled.features.size(); ++r) {
        std::span<double> column = shuffled.values.column(r);
        random.shuffle(column);
    }
    const RegulatorScreen screen = screen_regulators(shuffled, data.genes, data.pathways, data.purity, {}, 1);
    EXPECT_LE(compute_call_rate(screen, 0, &RegulatorPair::call), 0.01);
    EXPECT_GE(compute_call_rate(screen, 0, &RegulatorPair::published_call), 0.4);
}
}  // namespace
}  // namespace progsig
