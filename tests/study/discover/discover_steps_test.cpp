// The steps that score samples, cluster them, and find modules, regulators and enriched sets.
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "study/discover/step.hpp"
#include "support/data.hpp"
#include "support/simulated.hpp"

namespace progsig {
namespace {
using ::testing::ElementsAre;
using ::testing::IsSubsetOf;
using ::testing::UnorderedElementsAreArray;

Names make_numbered_names(const std::string& prefix, size_t begin, size_t end) {
    Names names;
    for (size_t j = begin; j < end; ++j) names.push_back(prefix + std::to_string(j));
    return names;
}

/// 120 tumours; the odd-indexed ones are immune-hot and overexpress g0 to g79 (the sets T and B) and regulators r0 to
/// r39. Genes g80 to g119 (the set wound) and regulators r40 to r79 load on a second factor. The rest is noise.
class InfiltratedCohort : public ::testing::Test {
protected:
    InfiltratedCohort() {
        const Names patients = make_numbered_names("p", 0, 120);
        Assay genes{patients, make_numbered_names("g", 0, 600), testing::simulate_normal_matrix(120, 600, 1)};
        Assay regulators{patients, make_numbered_names("r", 0, 120), testing::simulate_normal_matrix(120, 120, 2)};
        const Matrix second_factor = testing::simulate_normal_matrix(120, 1, 3);
        for (size_t i = 0; i < 120; ++i) {
            const double infiltration = i % 2 == 1 ? 1.5 : -1.5;
            for (size_t j = 0; j < 120; ++j) genes.values(i, j) += j < 80 ? infiltration : second_factor(i, 0);
            for (size_t j = 0; j < 80; ++j)
                regulators.values(i, j) += j < 40 ? infiltration : 1.5 * second_factor(i, 0);
        }
        cohort = {.name = "A", .patients = patients, .assays = {{"expression", genes}, {"lncrna", regulators}}};
        const auto format_gene_set = [](const char* name, size_t first) {
            return format_text("{}\t-\t{}\n", name, join_strings(make_numbered_names("g", first, first + 40), "\t"));
        };
        temp_directory.write_file("immune.gmt", format_gene_set("T", 0) + format_gene_set("B", 40));
        temp_directory.write_file("all.gmt", format_gene_set("T", 0) + format_gene_set("B", 40) +
                                                 format_gene_set("wound", 80) + format_gene_set("noise", 200));
    }

    /// Runs the step and adds its derived variables and assays to the cohort, as a study does.
    StepOutput run_step(const std::string& name, const std::string& keys) {
        Settings settings = Settings::parse_toml(keys, temp_directory.get_path("study.toml"));
        const Step step = read_step(settings);
        settings.reject_unknown_keys();
        const Names earlier_features{"r1", "r2", "r50"};
        StepOutput result =
            step.run({name, {&cohort, 1}, [&](std::string_view) -> const Names& { return earlier_features; }});
        for (const auto& derived : result.assays) cohort.assays.push_back(derived.assay);
        for (const auto& derived : result.clinical_variables) cohort.set_clinical_variable(derived.variable);
        return result;
    }
    void cluster_cohort() {
        (void)run_step("cells", "method = 'ssgsea'\nsets = 'immune.gmt'");
        (void)run_step("heat", "method = 'cluster'\nassay = 'cells'\nresamples = 100\nmax_k = 4");
    }

    testing::TemporaryDirectory temp_directory;
    Cohort cohort;
};

TEST_F(InfiltratedCohort, ClustersSsgseaScoresAndFindsAssociatedHubs) {
    cluster_cohort();
    const ClinicalVariable& clusters = *cohort.find_clinical_variable("heat");
    EXPECT_THAT(clusters.levels, ElementsAre("cold", "hot"));
    for (size_t i = 0; i < 120; ++i) EXPECT_EQ(clusters.values[i], i % 2);
    const std::string keys = "method = 'modules'\nassay = 'lncrna'\ntrait = 'heat'\npower = 6\n";
    const StepOutput hubs = run_step("hubs", keys);
    EXPECT_THAT(hubs.features, UnorderedElementsAreArray(make_numbered_names("r", 0, 40)));
    EXPECT_EQ(hubs.results.table("modules").get_string(0, "step"), "hubs");
    EXPECT_ERROR(run_step("hubs", keys + "gs = 0.99"), InputError, "above 0.99 (gs); the maximum is 0.");
    EXPECT_ERROR(run_step("hubs", keys + "mm = 0.99"), InputError, "step 'hubs': no gene has a module membership");
    EXPECT_ERROR(run_step("hubs", keys + "module = 'bleu'"), InputError, "Did you mean 'blue'?");
}

TEST_F(InfiltratedCohort, SelectsRegulatorsCorrelatedWithImmunePathways) {
    const std::string keys = "method = 'regulators'\nassay = 'lncrna'\nsets = 'immune.gmt'\npurity = 'none'\n";
    EXPECT_THAT(run_step("lnc", keys).features, UnorderedElementsAreArray(make_numbered_names("r", 0, 40)));
    EXPECT_GT(run_step("lnc", keys + "take = 'published-call'").features.size(), 40 + 10);  // an eighth of the nulls
    EXPECT_THAT(run_step("lnc", keys + "within = 'earlier'").features, UnorderedElementsAreArray({"r1", "r2"}));
    EXPECT_ERROR(run_step("lnc", keys + "error_rate = 1e-200"), InputError, "at 1e-200 (error_rate)");
    EXPECT_ERROR(run_step("lnc", "method = 'regulators'\nassay = 'lncrnas'"), InputError, "Did you mean 'lncrna'?");
}

TEST_F(InfiltratedCohort, EstimatePurityDecreasesWithInfiltration) {
    const StepOutput result =
        run_step("purity", "method = 'estimate'\nestimate_sets = 'immune.gmt'\nestimate_genes = 'all'");
    const Vector& purity = cohort.find_clinical_variable("purity")->values;
    EXPECT_LT(purity[1], purity[0]);
    EXPECT_NEAR(purity[0],
                std::cos(0.6049872018 + 0.0001467884 * result.results.table("tumour_purity").get_number(0, "estimate")),
                1e-12);
    // Adjusting for purity removes the infiltration factor, and with it most regulator-pathway correlation.
    const StepOutput adjusted =
        run_step("lnc", "method = 'regulators'\nassay = 'lncrna'\nsets = 'all.gmt'\npurity_trait = 'purity'");
    const Table calls = adjusted.results.table("regulator_calls").filter_rows("best_pathway", "wound");
    EXPECT_THAT(make_numbered_names("r", 40, 80), IsSubsetOf(calls.get_strings("regulator")));
    EXPECT_LT(adjusted.features.size(), 45);
}

TEST_F(InfiltratedCohort, CoexpressionSelectsFeaturesCorrelatedWithImmuneGenes) {
    const std::string keys = "method = 'coexpression'\nassay = 'lncrna'\nsets = 'immune.gmt'\n";
    EXPECT_THAT(run_step("co", keys).features, UnorderedElementsAreArray(make_numbered_names("r", 0, 40)));
    EXPECT_ERROR(run_step("co", keys + "r = 0.95"), InputError, "no correlation passes r = 0.95");
}

TEST_F(InfiltratedCohort, GseaBetweenClustersSelectsImmuneGenes) {
    cluster_cohort();
    const std::string keys = "method = 'gsea'\nby = 'heat'\nsets = 'all.gmt'\npermute = 'genes'\nfdr = 0.001\n";
    EXPECT_THAT(run_step("up", keys + "take = 'members'\ndirection = 'up'").features,
                UnorderedElementsAreArray(make_numbered_names("g", 0, 80)));
    EXPECT_ERROR(run_step("up", "method = 'gsea'\nby = 'heat'\nsets = 'all.gmt'\nfdr = 0"), InputError,
                 "below 0 (fdr)");
}
}  // namespace
}  // namespace progsig
