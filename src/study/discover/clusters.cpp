#include "study/discover/clusters.hpp"

#include "cohort/load_assay.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/limits.hpp"
#include "results/tables/discovery.hpp"
#include "stats/group_tests.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
ClinicalVariable make_cluster_variable(const ConsensusLevel& level) {
    ClinicalVariable variable{"cluster", Vector(level.clusters.begin(), level.clusters.end()), {"cold"}, true};
    for (size_t c = 2; c < level.k; ++c)
        variable.levels.push_back(level.k == 3 ? "intermediate" : format_text("intermediate {}", c - 1));
    variable.levels.emplace_back("hot");
    return variable;
}

/// Includes each sample's mean consensus with the other members of its cluster.
Table make_sample_clusters_table(const Names& samples, const ConsensusLevel& level, const Names& labels) {
    const std::vector<Indices> members = group_by_cluster(level.clusters);
    TypedTable table(schema::clusters);
    for (size_t i = 0; i < samples.size(); ++i) {
        Vector consensus;
        for (const size_t other : members[level.clusters[i]])
            if (other != i) consensus.push_back(1 - level.distances(i, other));
        table.add_row({samples[i], level.clusters[i] + 1, labels[level.clusters[i]], compute_mean(consensus)});
    }
    return table;
}

Table make_consensus_matrix_table(const Names& samples, const ConsensusLevel& level, const Names& labels) {
    constexpr size_t max_plotted_samples = 150;
    const size_t stride = (samples.size() + max_plotted_samples - 1) / max_plotted_samples;
    const Indices plotted_indices =
        select_elements(level.order, find_indices(samples.size(), [&](size_t index) { return index % stride == 0; }));
    TypedTable table(schema::consensus_matrix);
    for (const size_t i : plotted_indices)
        for (const size_t j : plotted_indices)
            table.add_row({samples[i], samples[j], labels[level.clusters[i]],
                           i == j ? 1 : std::round(1e3 * (1 - level.distances(i, j))) / 1e3});
    return table;
}

void add_cluster_number_tables(const Consensus& consensus, const Names& samples, Results& results) {
    TypedTable selection_table(schema::cluster_number);
    TypedTable cdf(schema::cluster_cdf);
    TypedTable indices(schema::cluster_indices);
    TypedTable by_k(schema::clusters_by_k);
    for (size_t level_index = 0; level_index < consensus.levels.size(); ++level_index) {
        const ConsensusLevel& level = consensus.levels[level_index];
        selection_table.add_row(
            {level.k, level.pac, level.relative_pac, level.area,
             level_index == 0 ? level.area : level.area / consensus.levels[level_index - 1].area - 1, level.vote_count,
             level_index == consensus.selected_index});
        for (size_t bin = 0; bin < level.cdf.size(); ++bin) cdf.add_row({level.k, bin / 100.0, level.cdf[bin]});
        for (const ClusterValidityIndex& index : consensus.validity_indices)
            indices.add_row({index.name, level.k, index.values[level_index], index.best_partition == level_index});
        for (size_t i = 0; i < samples.size(); ++i) by_k.add_row({level.k, samples[i], level.clusters[i] + 1});
    }
    results.add_table(schema::cluster_number, selection_table);
    results.add_table(schema::cluster_cdf, cdf);
    results.add_table(schema::cluster_indices, indices);
    results.add_table(schema::clusters_by_k, by_k);
}

/// Adds a test of every feature, and the values of the 40 most significant.
void add_cluster_profiles(const TypedSchema<schema::ClusterValues>& values_schema,
                          const TypedSchema<schema::ClusterTests>& tests_schema, const Assay& scores,
                          const ClinicalVariable& clusters, Results& results) {
    std::vector<TestResult> tests(scores.features.size());
    Vector p(tests.size());
    for (size_t j = 0; j < tests.size(); ++j) {
        const std::vector<Vector> groups =
            split_by_level(scores.values.column(j), clusters.values, clusters.levels.size());
        tests[j] = groups.size() == 2 ? run_rank_sum_test(groups[1], groups[0]) : run_kruskal_wallis_test(groups);
        p[j] = std::isnan(tests[j].p) ? 1 : tests[j].p;
    }
    const Vector fdr = compute_fdr(p);
    Indices feature_order = argsort_ascending(p);
    TypedTable<schema::ClusterTests> test_table;
    for (const size_t j : feature_order)
        test_table.add_row({scores.features[j], tests[j].test, tests[j].measure, tests[j].effect, p[j], fdr[j]});
    results.add_table(tests_schema, test_table);

    feature_order.resize(std::min<size_t>(feature_order.size(), 40));
    const Indices sample_order = argsort_ascending(clusters.values);
    TypedTable<schema::ClusterValues> profiles;
    for (const size_t j : feature_order) {
        const Scaling scaling = compute_scaling(scores.values.column(j));
        for (const size_t i : sample_order)
            profiles.add_row({scores.features[j], scores.samples[i], clusters.levels[clusters.values[i]],
                              scores.values(i, j), scaling.to_z_score(scores.values(i, j))});
    }
    results.add_table(values_schema, profiles);
}

void describe_clusters(const Consensus& consensus, const Assay& scores, const ClusterConfig& config,
                       const ClinicalVariable& variable, Results& results) {
    const ConsensusOptions& options = config.consensus;
    const ConsensusLevel& level = consensus.levels[consensus.selected_index];
    const std::vector<Indices> members = group_by_cluster(level.clusters);
    Names sizes(level.k);
    for (size_t c = 0; c < level.k; ++c) sizes[c] = format_text("{} {}", members[c].size(), variable.levels[c]);
    static const Names rules{
        "by the lowest share of ambiguous pairs among those with a consensus above 0.1 (relative PAC)",
        "by the lowest proportion of ambiguous pairs (PAC)", "by the vote of eight indices"};
    const std::string rule = options.k > 0 ? "as set in advance" : rules[static_cast<size_t>(options.selection_rule)];
    results.add_note("clusters",
                     format_text("{} clusters, {}: {}. PAC is lowest at k = {}, and most indices vote for k = {}.",
                                 level.k, rule, join_strings(sizes), consensus.levels[consensus.best_by_pac].k,
                                 consensus.levels[consensus.best_by_vote].k));
    if (level.pac > 0.3)
        results.add_warning("clusters",
                            format_text("{:.0f}% of the pairs of samples are ambiguous: these clusters are not stable.",
                                        100 * level.pac));
    if (const size_t min_cluster_size = std::ranges::min(members, {}, &Indices::size).size(); min_cluster_size < 3)
        results.add_warning("clusters", format_text("A cluster has only {}: it marks outliers, not a subtype.",
                                                    format_count(min_cluster_size, "sample")));
    results.methods.push_back(
        {"Consensus clustering",
         format_text(
             "{} were clustered on {}{} by {} with {} distances, for k = 2 to {} in {} resamples of {:.0f}%. The "
             "average-linkage tree of the consensus was cut at k = {}, {}. Clusters were ordered from cold to hot by "
             "their mean standardised score.",
             format_count(scores.samples.size(), "sample"), format_count(scores.features.size(), "score"),
             config.standardise ? ", each standardised," : "",
             options.algorithm == ClusterAlgorithm::kmeans ? "k-means" : "hierarchical clustering",
             options.distance == Metric::euclidean ? "Euclidean" : "Pearson", consensus.levels.back().k,
             options.resample_count, 100 * options.sample_fraction, level.k, rule),
         {"Monti et al. 2003, Mach Learn 52:91", "Senbabaoglu et al. 2014, Sci Rep 4:6207",
          "Charrad et al. 2014, J Stat Softw 61:6"}});
}

StepResult run_cluster_step(const Cohort& cohort, const StepInput& input, const FeatureFilter& features,
                            const Names& comparison_assays, const ClusterConfig& config) {
    const Assay scores = features.select_features(cohort, &input);
    SampleClusters result = cluster_samples(scores, config, input.seed);
    ClinicalVariable variable{input.name, align_values_to_patients(cohort, result.variable.values, scores.samples),
                              result.variable.levels, true};
    for (const std::string& name : comparison_assays) {
        Assay comparison_assay = get_cohort_assay(cohort, name).tumours;
        comparison_assay =
            comparison_assay.select_samples(NameIndex(comparison_assay.samples).find_present(scores.samples));
        add_cluster_profiles(
            schema::cluster_checks, schema::cluster_checks_tests, comparison_assay,
            {"", align_variable_to_samples(cohort, variable, comparison_assay.samples), variable.levels},
            result.results);
    }
    return {{.clinical_variables = {{cohort.name, std::move(variable)}}, .results = std::move(result.results)}};
}
}  // namespace

void ClusterConfig::declare_options(Options& options) {
    progsig::declare_options(options, consensus);
    options.add_flag("standardise", standardise, "Give every feature the same weight, as a z-score");
}

SampleClusters cluster_samples(const Assay& scores, const ClusterConfig& config, std::uint64_t seed) {
    Matrix x = scores.values;
    for (size_t j = 0; config.standardise && j < x.column_count(); ++j) standardise_values(x.column(j));
    // One triangular float matrix per k, plus two temporary ones.
    require_memory(2.0 * x.row_count() * x.row_count() * (config.consensus.max_k + 2), "consensus clustering");
    const Consensus consensus = run_consensus_clustering(x, config.consensus, seed);
    const ConsensusLevel& level = consensus.levels[consensus.selected_index];
    SampleClusters result{make_cluster_variable(level)};
    result.results.add_table(schema::clusters,
                             make_sample_clusters_table(scores.samples, level, result.variable.levels));
    result.results.add_table(schema::consensus_matrix,
                             make_consensus_matrix_table(scores.samples, level, result.variable.levels));
    add_cluster_number_tables(consensus, scores.samples, result.results);
    add_cluster_profiles(schema::cluster_profiles, schema::cluster_profiles_tests, scores, result.variable,
                         result.results);
    describe_clusters(consensus, scores, config, result.variable, result.results);
    return result;
}

Results run_clusters(const InputSource& table, const ClusterConfig& config, std::uint64_t seed) {
    Results results;
    const AssayInput input{.format = {.samples_in_rows = true},
                           .scale = AssayInput::ScaleOption::centred,
                           .gene_names = GeneNameMode::as_given};
    const Assay scores = load_assay(table, input, results);
    results.merge(cluster_samples(scores, config, seed).results);
    return results;
}

Step read_cluster_step(Settings& settings) {
    FeatureFilter features;
    ClusterConfig config;
    Names comparison_assays;
    settings.require_key("assay");
    features.declare_options(settings);
    config.declare_options(settings);
    settings.add_string_list("compare", comparison_assays,
                             "Other assays, such as an estimate step's, to compare between the clusters");
    return make_cohort_step(settings, features.get_dependencies(comparison_assays),
                            {features.biotype_filter.annotation}, [=](const Cohort& cohort, const StepInput& input) {
                                return run_cluster_step(cohort, input, features, comparison_assays, config);
                            });
}
}  // namespace progsig
