// Analytic cases, and properties on seeded random data.
#include <svm.h>

#include "core/errors.hpp"
#include "core/random.hpp"
#include "immune/biology/bayes_network.hpp"
#include "immune/biology/go_similarity.hpp"
#include "immune/biology/over_representation.hpp"
#include "immune/cells/immunophenoscore.hpp"
#include "immune/cells/linear_svr.hpp"
#include "immune/cells/mcp_counter.hpp"
#include "immune/cells/mixture_fit.hpp"
#include "immune/cells/svr_fractions.hpp"
#include "immune/therapy/kernel_ridge.hpp"
#include "immune/therapy/submap.hpp"
#include "io/pickle.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"

namespace progsig::testing {
namespace {
Matrix draw_normal_matrix(size_t row_count, size_t column_count, Random& random) {
    Matrix x(row_count, column_count);
    for (double& value : x.values()) value = random.draw_normal();
    return x;
}

Names make_numbered_names(const std::string& prefix, size_t count) {
    Names names;
    for (size_t k = 0; k < count; ++k) names.push_back(prefix + std::to_string(k));
    return names;
}

TEST(Transcriptome, ConvertsEachScale) {
    const Assay counts{{"s"}, {"A", "B"}, Matrix(1, 2, {1, 3}), Scale::counts};
    EXPECT_TRUE(are_all_near(Transcriptome(counts).get_linear({0, 1}).values(), {25e4, 75e4}, 1e-6));
    const Assay small_offset{{"s"}, {"A", "B"}, Matrix(1, 2, {std::log2(0.001), std::log2(7.001)})};
    EXPECT_TRUE(are_all_near(Transcriptome(small_offset).get_log2({0, 1}).values(), {0, 3}, 1e-12));
    const Assay centred{{"s"}, {"A", "B"}, Matrix(1, 2, {-1, 1}), Scale::centred};
    EXPECT_ERROR(Transcriptome(centred).get_linear({0}), InputError, "needs abundances");
}

TEST(Transcriptome, UsesMostExpressedAliasAboveMinSynonymFraction) {
    const Assay assay{{"s"}, {"old1", "old2", "B"}, Matrix(1, 3, {1, 5, 2})};
    const auto canonicalise = [](Names names) {
        for (std::string& name : names)
            if (name.starts_with("old")) name = "A";
        return names;
    };
    EXPECT_EQ(Transcriptome(assay, {canonicalise}).find_columns({"A", "B", "C"}), (Indices{1, 2, invalid_index}));
    const Transcriptome strict(assay, {canonicalise, 0.5});
    EXPECT_EQ(strict.find_columns({"A", "B", "C"}), (Indices{invalid_index, 2, invalid_index}));
    EXPECT_EQ(strict.find_columns_by_any_name({"A", "B", "C"}), (Indices{1, 2, invalid_index}));
}

TEST(McpCounter, AveragesMarkersAndRejectsLowCoverage) {
    const Assay assay{{"s"}, {"A", "B", "C"}, Matrix(1, 3, {1, 4, 0})};
    const Transcriptome expression(assay);
    EXPECT_TRUE(are_all_near(run_mcp_counter(expression, {{"T", {"A", "B"}}, {"NK", {"X"}}}).values.values.values(),
                             {2.5, missing}, 0));
    EXPECT_ERROR(run_mcp_counter(expression, {{"T", {"A", "X", "Y"}}}), InputError, "only 1 of the 3");
}

// The five values have mean 2 and SD 1, so MHC = 1, EC = 0, SC = 1 and CP = (-1 + 1) / 2. Blocking flips the sign of a
// checkpoint: CP becomes 1 with CTLA-4, -1 with PD-1, and 0 with both. The score is 10 / 3 of the sum, rounded.
TEST(Immunophenoscore, CountsBlockedCheckpointsAsFavourable) {
    const Assay assay{{"s"}, {"B2M", "E", "S", "CTLA4", "PDCD1"}, Matrix(1, 5, {3, 2, 1, 3, 1})};
    const std::vector<IpsFactor> factors{{"B2M", "MHC", 1, {"B2M"}},
                                         {"Act CD8", "EC", 1, {"E"}},
                                         {"Treg", "SC", -1, {"S"}},
                                         {"CTLA-4", "CP", -1, {"CTLA4"}},
                                         {"PD-1", "CP", -1, {"PDCD1"}}};
    EXPECT_TRUE(are_all_near(compute_immunophenoscore(Transcriptome(assay), factors).values.values.values(),
                             {1, 0, 1, 0, 2, 7, 10, 3, 7}, 1e-12));
}

TEST(MixtureFit, MatchesAnalyticSolutionForOrthogonalProfiles) {
    const MixtureFit fit(Matrix(3, 3, {1, 0, 0, 0, 1, 0, 0, 0, 1}));
    EXPECT_TRUE(are_all_near(fit.solve_non_negative(Vector{0.9, 0.5, -1}), {0.9, 0.5, 0}, 1e-12));
    EXPECT_TRUE(are_all_near(fit.solve_proportions(Vector{0.9, 0.5, 0.1}), {0.7, 0.3, 0}, 1e-12));
    EXPECT_ERROR(MixtureFit(Matrix(2, 2, {1, 0, 1, 0})), FitError, "linearly dependent");
}

TEST(MixtureFit, SatisfiesOptimalityConditions) {
    for (size_t draw = 0; draw < 200; ++draw) {
        Random random(1, "mixtures", draw);
        const Matrix profiles = draw_normal_matrix(12, 6, random);
        const Vector mixture = draw_normal_matrix(1, 12, random).copy_row(0);
        const Vector x = MixtureFit(profiles).solve_proportions(mixture);
        Vector residual = multiply_matrix(profiles, x);
        for (size_t g = 0; g < residual.size(); ++g) residual[g] = mixture[g] - residual[g];
        const Vector gain = multiply_matrix(profiles, residual, Transpose::yes);
        // No vertex of the simplex is in a descent direction.
        EXPECT_LE(std::max(0.0, std::ranges::max(gain)), compute_dot_product(gain, x) + 1e-9);
        EXPECT_GE(std::ranges::min(x), 0);
        EXPECT_LE(compute_sum(x), 1 + 1e-12);
    }
}

/// Returns the objective at these weights and intercept, with the optimal epsilon for them.
double compute_svr_objective(const Matrix& x, Values y, const Vector& weights, double intercept, double nu) {
    Vector errors = multiply_matrix(x, weights);
    for (size_t i = 0; i < errors.size(); ++i) errors[i] = std::abs(y[i] - errors[i] - intercept);
    std::ranges::sort(errors, std::greater());
    return compute_dot_product(weights, weights) / 2 +
           compute_sum(Values(errors).first(std::lround(nu * errors.size())));
}

std::pair<Vector, double> fit_libsvm_regression(const Matrix& x, Vector y, double nu) {
    svm_set_print_string_function([](const char*) {});
    std::vector<std::vector<svm_node>> nodes(x.row_count());
    std::vector<svm_node*> rows(x.row_count());
    for (size_t i = 0; i < x.row_count(); ++i) {
        for (size_t j = 0; j < x.column_count(); ++j) nodes[i].push_back({static_cast<int>(j + 1), x(i, j)});
        nodes[i].push_back({-1, 0});
        rows[i] = nodes[i].data();
    }
    const svm_problem problem{static_cast<int>(y.size()), y.data(), rows.data()};
    const svm_parameter settings{
        .svm_type = NU_SVR, .kernel_type = LINEAR, .cache_size = 10, .eps = 1e-6, .C = 1, .nu = nu};
    svm_model* model = svm_train(&problem, &settings);
    std::pair fit{Vector(x.column_count()), -model->rho[0]};
    for (int k = 0; k < model->l; ++k)
        for (size_t j = 0; j < x.column_count(); ++j) fit.first[j] += model->sv_coef[0][k] * model->SV[k][j].value;
    svm_free_and_destroy_model(&model);
    return fit;
}

TEST(LinearSvr, ObjectiveDoesNotExceedLibsvm) {
    for (const double nu : {0.25, 0.5, 0.75}) {
        Random random(1, "svr", static_cast<size_t>(4 * nu));
        const Matrix x = draw_normal_matrix(80, 5, random);
        Vector y = multiply_matrix(x, Vector{0.5, 0.3, 0, -0.2, 0.1});
        for (double& value : y) value += 0.4 * random.draw_normal();
        const SvrFit actual = LinearSvr(x).fit(y, nu);
        const auto [weights, intercept] = fit_libsvm_regression(x, y, nu);
        EXPECT_TRUE(are_all_near(actual.weights, weights, 1e-4));
        EXPECT_LE(compute_svr_objective(x, y, actual.weights, actual.intercept, nu),
                  compute_svr_objective(x, y, weights, intercept, nu) + 1e-7);
    }
}

TEST(SvrFractions, RecoversMixtureAndIsolatesSampleFailure) {
    Random random(1, "fractions");
    Profiles signature{make_numbered_names("G", 150), {"a", "b", "c"}, draw_normal_matrix(150, 3, random)};
    for (double& value : signature.values.values()) value = std::exp(value);
    Vector unrelated = signature.values.transpose().copy_row(0);
    random.shuffle(unrelated);
    const Assay assay{
        {"mixed", "empty", "unrelated"},
        signature.genes,
        Matrix::from_columns({multiply_matrix(signature.values, Vector{0.6, 0.3, 0.1}), Vector(150), unrelated})
            .transpose(),
        Scale::linear};
    const Estimates fractions = estimate_svr_fractions(Transcriptome(assay), signature, {.permutation_count = 99});
    EXPECT_TRUE(are_all_near(fractions.values.values.copy_row(0), {0.6, 0.3, 0.1}, 1e-6));
    EXPECT_EQ(fractions.diagnostics.values(0, 3), 0.01);
    EXPECT_FALSE(fractions.diagnostics.values(2, 3) < 0.05);
    ASSERT_FALSE(fractions.failures.empty());
    EXPECT_EQ(fractions.failures.front().sample, 1);
}

TEST(KernelRidge, LeaveOneOutPredictionsMatchRefits) {
    Random random(1, "ridge");
    const Matrix kernel = compute_gram_matrix(draw_normal_matrix(14, 6, random), Transpose::yes);
    Matrix y = draw_normal_matrix(14, 1, random);
    y(3, 0) = y(8, 0) = missing;
    const RidgeFit fit = fit_kernel_ridge(kernel, y, {0.7}).front();
    for (const size_t i : {0, 5, 13}) {
        Matrix masked_y = y;
        masked_y(i, 0) = missing;
        const RidgeFit refit = fit_kernel_ridge(kernel, masked_y, {0.7}).front();
        EXPECT_NEAR(fit.loo_predictions[i], refit.intercept + compute_dot_product(kernel.column(i), refit.weights),
                    1e-9);
    }
}

// One gene with values -1, 0, 1 and penalty 2: the slope is 4 / (2 + 2), and the intercept the mean.
TEST(KernelRidge, MatchesAnalyticRidgeSolution) {
    const Matrix x(3, 1, {-1, 0, 1});
    const RidgeFit fit = fit_kernel_ridge(compute_gram_matrix(x, Transpose::yes), Matrix(3, 1, {1, 3, 5}), {2}).front();
    EXPECT_NEAR(fit.intercept, 3, 1e-12);
    EXPECT_NEAR(compute_dot_product(x.column(0), fit.weights), 1, 1e-12);
}

// Cohorts that share their genes' correlation, but whose classes are random.
TEST(Submap, ControlsTypeIErrorUnlikePublishedTest) {
    constexpr size_t draw_count = 150;
    double rejection_rate = 0;
    double published_rejection_rate = 0;
    for (size_t draw = 0; draw < draw_count; ++draw) {
        Random random(1, "null cohorts", draw);
        const Matrix loadings = draw_normal_matrix(3, 80, random);
        const auto make_cohort = [&] {
            Subclasses subclasses{multiply_matrix(draw_normal_matrix(20, 3, random), loadings), Indices(10, 0)};
            subclasses.class_labels.resize(20, 1);
            for (double& value : subclasses.values.values()) value += random.draw_normal();
            return subclasses;
        };
        const Subclasses a = make_cohort();
        const SubmapResult mapping =
            run_submap(a, make_cohort(), {.marker_count = 10, .permutation_count = 99, .seed = draw});
        rejection_rate += mapping.p(0, 0) <= 0.05 ? 1.0 / draw_count : 0;
        published_rejection_rate += mapping.published_p(0, 0) <= 0.05 ? 1.0 / draw_count : 0;
    }
    EXPECT_LT(rejection_rate, 0.05 + 2.5 * std::sqrt(0.05 * 0.95 / draw_count));
    EXPECT_GT(published_rejection_rate, rejection_rate);
}

// Three of the ten genes are drawn, all from a set of four: 4 / 120.
TEST(OverRepresentation, IsHypergeometricInTheAnnotatedBackground) {
    const Names genes = make_numbered_names("G", 12);
    const GeneSets sets{{"first", select_elements(genes, {0, 1, 2, 3, 11})},
                        {"rest", select_elements(genes, {4, 5, 6, 7, 8, 9})}};
    const auto overlaps = OverRepresentation(sets, select_elements(genes, make_index_range(11)), 1, 10)
                              .test_genes({"G0", "G1", "G2", "G10"});
    EXPECT_NEAR(overlaps[0].p, 1.0 / 30, 1e-12);
    EXPECT_NEAR(overlaps[0].fold_enrichment, 2.5, 1e-12);
    EXPECT_NEAR(overlaps[0].fdr, 2.0 / 30, 1e-12);
    EXPECT_EQ(overlaps[1].p, 1);
}

TEST(OverRepresentation, RandomPIsOneForTargetsSharedByAllMirnas) {
    const Names genes = make_numbered_names("G", 100);
    GeneSets targets;
    for (size_t m = 0; m < 30; ++m) targets.push_back({"miR", select_elements(genes, {0, 1, 2, 3, 4, 10 + m})});
    const auto overlaps =
        OverRepresentation({{"popular", select_elements(genes, make_index_range(5))}, {"all", genes}}, {}, 1, 100)
            .test_targets(targets, {0, 1}, 50, 1);
    EXPECT_LT(overlaps[0].p, 1e-5);
    EXPECT_EQ(overlaps[0].random_p, 1);
}

// The first library ranks X, Y, Z. The second ranks Y first, and X and Z tie for ranks 2 and 3. Z has no target.
TEST(Factors, AreRankedByTheirMeanRank) {
    const std::vector<GeneSets> libraries{{{"X_cell1", {"A", "B"}}, {"Y", {"A", "C"}}, {"Z", {"C"}}},
                                          {{"Y", {"A", "B"}}, {"X", {"C"}}, {"Z", {"D"}}}};
    const std::vector<FactorRank> ranked = rank_factors({"A", "B"}, libraries);
    ASSERT_EQ(ranked.size(), 2);
    EXPECT_EQ(ranked[0].factor, "Y");
    EXPECT_EQ(ranked[0].mean_rank, 1.5);
    EXPECT_EQ(ranked[1].mean_rank, 1.75);
    EXPECT_NEAR(rank_factors({"A", "B"}, {libraries[0]})[1].p, 1 - 19998.0 * 19997 / (20000.0 * 19999), 1e-12);
    EXPECT_NEAR(ranked[1].p, 2.0 / 20000 / 19999, 1e-15);
}

// Two children of one root: (0.8 + 0.6) / (1.8 + 1.6).
TEST(WangSimilarity, MatchesAnalyticSimilarityOfSiblingTerms) {
    const GoGraph graph{{{"root", {"BP", {}}},
                         {"a", {"BP", {{"root", GoRelation::is_a}}}},
                         {"b", {"BP", {{"root", GoRelation::part_of}}}}}};
    EXPECT_TRUE(are_all_near(WangSimilarity(graph).compute_gene_similarities({{"a"}, {"b"}, {}}, "BP").column(0),
                             {1, 1.4 / 3.4, missing}, 1e-12));
}

// With the prior, P(gene high) = 2.5 / 6, and P(group high | gene) is 1.5 / 4 or 2.5 / 3.
TEST(BayesNetwork, PosteriorMatchesBayesRule) {
    const Names levels{"low", "high"};
    const BayesNetwork network({{"gene", {0, 0, 0, 1, 1}, levels}, {"group", {0, 0, 1, 1, 1}, levels}}, {{0, 1}});
    const double joint_probability = 2.5 / 6 * 2.5 / 3;
    EXPECT_NEAR(network.compute_posterior(1, {0, invalid_index})[1], 1.5 / 4, 1e-12);
    EXPECT_NEAR(network.compute_posterior(0, {invalid_index, 1})[1],
                joint_probability / (joint_probability + 3.5 / 6 * 1.5 / 4), 1e-12);
    EXPECT_ERROR(BayesNetwork({{"a", {}, levels}, {"b", {}, levels}}, {{0, 1}, {1, 0}}), InputError, "cycle");
}

TEST(Pickle, ParsesDictAndRejectsEveryTruncation) {
    // pickle.dumps({"a": 1, "b": 2}, 4), without its frame
    const std::string bytes(
        "\x80\x04}\x94(\x8c\x01"
        "a\x94K\x01\x8c\x01"
        "b\x94K\x02u.");
    EXPECT_EQ(PickleValue::parse(bytes, "p").get_labels(), (Names{"a", "b"}));
    for (size_t size = 0; size < bytes.size(); ++size)
        EXPECT_THROW((void)PickleValue::parse(bytes.substr(0, size), "p"), InputError) << size;
}
}  // namespace
}  // namespace progsig::testing
