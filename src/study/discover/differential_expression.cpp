#include "study/discover/differential_expression.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "cohort/prepare.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "omics/normalise.hpp"
#include "results/tables/discovery.hpp"
#include "stats/hierarchical.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
constexpr size_t heat_map_features_per_direction = 25;
constexpr size_t max_heat_map_samples = 600;

/// The differential expression call of each tested feature.
struct DifferentialCalls {
    Indices order;  // by ascending p
    Vector fdr;
    Names call;                                          // "up", "down" or "none"
    std::expected<Indices, std::string> called_indices;  // by ascending p; the error is that of SelectedFeatures

    /// `names` has one element per tested feature.
    [[nodiscard]] SelectedFeatures select_called_features(const Names& names) const {
        return called_indices.transform([&](const Indices& indices) { return select_elements(names, indices); });
    }
};

DifferentialCalls call_differential_features(Values p, Values log2_fold_changes,
                                             const DifferentialThresholds& thresholds) {
    using Direction = DifferentialThresholds::Direction;
    DifferentialCalls calls{argsort_ascending(p), compute_fdr(p), Names(p.size(), "none")};
    size_t significant_count = 0;
    double max_magnitude = 0;
    for (const size_t j : calls.order) {
        if (calls.fdr[j] >= thresholds.fdr && thresholds.fdr < 1) continue;
        ++significant_count;
        const double magnitude = thresholds.direction == Direction::both ? std::abs(log2_fold_changes[j])
                                 : thresholds.direction == Direction::up ? log2_fold_changes[j]
                                                                         : -log2_fold_changes[j];
        max_magnitude = std::max(max_magnitude, magnitude);
        if (magnitude <= thresholds.log2_fold_change) continue;
        calls.call[j] = log2_fold_changes[j] > 0 ? "up" : "down";
        calls.called_indices->push_back(j);
    }
    if (significant_count == 0)
        calls.called_indices =
            std::unexpected(format_text("fdr = {} excludes all {}; the smallest FDR is {:.2g}", thresholds.fdr,
                                        format_count(p.size(), "feature"), calls.fdr[calls.order.front()]));
    else if (calls.called_indices->empty())
        calls.called_indices = std::unexpected(format_text(
            "log2_fold_change = {} excludes all {} with an FDR below {}; the largest change in the requested direction "
            "is {:.2f}",
            thresholds.log2_fold_change, format_count(significant_count, "feature"), thresholds.fdr, max_magnitude));
    return calls;
}

Indices select_reported_features(const Names& features, const Names* feature_filter) {
    if (feature_filter == nullptr) return make_index_range(features.size());
    Indices selected_indices = NameIndex(features).find_each(find_measured_genes(*feature_filter, features));
    if (selected_indices.empty())
        throw InputError("none of the {} that the test is restricted to ({}) is among those tested ({})",
                         format_count(feature_filter->size(), "feature"), format_truncated_list(*feature_filter, 3),
                         format_truncated_list(features, 3));
    return selected_indices;
}

std::string format_differential_thresholds(const DifferentialThresholds& thresholds) {
    return format_text("a Benjamini-Hochberg false discovery rate below {} and {} of more than {} on the log2 scale",
                       thresholds.fdr,
                       std::array{"a change", "a rise", "a fall"}.at(static_cast<size_t>(thresholds.direction)),
                       thresholds.log2_fold_change);
}

/// Returns the indices of the called features with the smallest p-values in each direction.
Indices select_top_calls_per_direction(const DifferentialCalls& calls) {
    std::map<std::string, size_t> count_by_direction;
    Indices top_indices;
    for (const size_t j : calls.called_indices.value_or(Indices()))
        if (++count_by_direction[calls.call[j]] <= heat_map_features_per_direction) top_indices.push_back(j);
    return top_indices;
}

/// z-scores of the features, with samples and features in the order of Ward's clustering.
void add_diffexp_heat_map(const SampleGroups& groups, const Indices& feature_indices, const std::string& step_name,
                          Results& results) {
    if (feature_indices.size() < 2) return;
    const size_t sample_count = groups.assay.samples.size();
    const size_t stride = (sample_count + max_heat_map_samples - 1) / max_heat_map_samples;
    const Indices row_indices = find_indices(sample_count, [stride](size_t i) { return i % stride == 0; });
    Assay plotted_assay = groups.assay.select_features(feature_indices);
    if (plotted_assay.scale == Scale::counts) {
        plotted_assay.values =
            scale_per_million(std::move(plotted_assay.values), compute_library_sizes(groups.assay.values));
        plotted_assay.scale = Scale::linear;
    }
    Matrix z = to_log2_scale(plotted_assay).values.select_rows(row_indices);
    for (size_t j = 0; j < z.column_count(); ++j) standardise_values(z.column(j));
    const Dendrogram feature_tree =
        cluster_hierarchically(compute_column_distances(z, Metric::euclidean), Linkage::ward);
    const Dendrogram sample_tree =
        cluster_hierarchically(compute_column_distances(z.transpose(), Metric::euclidean), Linkage::ward);
    const Vector feature_merge_heights = feature_tree.compute_adjacent_merge_heights();
    const Vector sample_merge_heights = sample_tree.compute_adjacent_merge_heights();
    TypedTable cells(schema::diffexp_heat_map);
    TypedTable leaves(schema::diffexp_heat_map_order);
    for (size_t k = 0; k < z.column_count(); ++k) {
        const std::string& feature = plotted_assay.features[feature_tree.order[k]];
        leaves.add_row({step_name, "feature", feature, "", feature_merge_heights[k]});
        for (const size_t i : sample_tree.order)
            cells.add_row({step_name, feature, plotted_assay.samples[row_indices[i]], z(i, feature_tree.order[k])});
    }
    for (size_t k = 0; k < z.row_count(); ++k) {
        const size_t i = row_indices[sample_tree.order[k]];
        leaves.add_row({step_name, "sample", plotted_assay.samples[i],
                        groups.contrast.group[i] == 1 ? groups.case_label : groups.control_label,
                        sample_merge_heights[k]});
    }
    results.add_table(schema::diffexp_heat_map, cells);
    results.add_table(schema::diffexp_heat_map_order, leaves);
}

Results::Method describe_diffexp_method(const SampleGroups& groups, VarianceModel model,
                                        const DifferentialThresholds& thresholds, size_t tested_count) {
    Results::Method method{.title = "Differential expression",
                           .references = {"Smyth 2004, Stat Appl Genet Mol Biol 3:3"}};
    std::string variance_clause;
    if (model != VarianceModel::plain) {
        variance_clause = model == VarianceModel::voom ? " on TMM-normalised counts with voom's precision weights"
                                                       : " whose prior variance follows mean expression";
        method.references.emplace_back("Law et al. 2014, Genome Biol 15:R29");
    }
    const size_t block_count = groups.contrast.block.empty() ? 1 : std::ranges::max(groups.contrast.block) + 1;
    method.text = format_text("{} were compared between {} and {}{} by moderated t-tests{}. Those with {} were kept.",
                              format_count(tested_count, "feature"), groups.case_label, groups.control_label,
                              block_count > 1 ? format_text(", within {} pairs or blocks,", block_count) : "",
                              variance_clause, format_differential_thresholds(thresholds));
    return method;
}
}  // namespace

void declare_options(Options& options, DifferentialThresholds& thresholds) {
    options.add_number("fdr", thresholds.fdr, "Call features with a false discovery rate below this", {0, 1});
    options.add_number("log2_fold_change", thresholds.log2_fold_change, "and a larger change than this", {0, infinity});
    options.add_choice("direction", thresholds.direction, {"both", "up", "down"}, "and this direction in the cases");
}

Results to_results_with_warning(FeatureSelection selection, const std::string& section) {
    if (!selection.features)
        selection.results.add_warning(section, "No feature is called: " + selection.features.error() + ".");
    return std::move(selection.results);
}

FeatureSelection find_differential_features(const SampleGroups& groups, VarianceModel variance,
                                            const DifferentialThresholds& thresholds, const Names* feature_filter,
                                            const std::string& step_name) {
    const DifferentialExpressionResult statistics =
        test_differential_expression(groups.assay, groups.contrast, variance);
    const Names tested_features = select_elements(groups.assay.features, statistics.feature_indices);
    const Indices selected_indices = select_reported_features(tested_features, feature_filter);
    const DifferentialCalls calls =
        call_differential_features(select_elements(statistics.p, selected_indices),
                                   select_elements(statistics.log2_fold_change, selected_indices), thresholds);
    TypedTable table(schema::diffexp);
    for (const size_t k : calls.order) {
        const size_t j = selected_indices[k];
        table.add_row({step_name, tested_features[j], statistics.log2_fold_change[j], statistics.lower[j],
                       statistics.upper[j], statistics.mean[j], statistics.t[j], statistics.p[j], calls.fdr[k],
                       calls.call[k]});
    }
    FeatureSelection result{calls.select_called_features(select_elements(tested_features, selected_indices))};
    const auto case_count = static_cast<size_t>(compute_sum(groups.contrast.group));
    const size_t control_count = groups.contrast.group.size() - case_count;
    const auto up_count = std::ranges::count(calls.call, "up");
    const auto down_count = std::ranges::count(calls.call, "down");
    const char* model_name = std::array{"auto", "plain", "trend", "voom"}.at(static_cast<size_t>(statistics.model));
    TypedTable summary(schema::diffexp_summary);
    summary.add_row({step_name, groups.case_label, case_count, groups.control_label, control_count, model_name,
                     selected_indices.size(), thresholds.fdr, thresholds.log2_fold_change, up_count, down_count});
    result.results.add_table(schema::diffexp, table);
    result.results.add_table(schema::diffexp_summary, summary);
    add_diffexp_heat_map(groups,
                         select_elements(statistics.feature_indices,
                                         select_elements(selected_indices, select_top_calls_per_direction(calls))),
                         step_name, result.results);
    result.results.add_note(
        "diffexp", format_text("{}: {} (n = {}) against {} (n = {}), {}: of {}, {} are up and {} down.", step_name,
                               groups.case_label, case_count, groups.control_label, control_count, model_name,
                               format_count(selected_indices.size(), "tested feature"), up_count, down_count));
    result.results.methods.push_back(
        describe_diffexp_method(groups, statistics.model, thresholds, selected_indices.size()));
    return result;
}

FeatureSelection aggregate_differential_features(const std::vector<ChangeList>& lists, const Names& sources,
                                                 const DifferentialThresholds& thresholds, const Names* feature_filter,
                                                 const std::string& step_name) {
    if (lists.size() < 2) throw InputError("rank aggregation requires at least 2 data sets; got {}", lists.size());
    std::vector<AggregatedFeature> aggregated = aggregate_ranks(lists);
    if (aggregated.empty())
        throw InputError("no feature occurs in at least 2 data sets. Check that they use the same identifier type");
    aggregated = select_elements(aggregated, select_reported_features(get_names(aggregated), feature_filter));
    const Names features = get_names(aggregated);
    Matrix changes(lists.size(), features.size(), missing);
    for (size_t l = 0; l < lists.size(); ++l) {
        const Indices indices = NameIndex(lists[l].features).find_each(features);
        for (size_t j = 0; j < features.size(); ++j)
            if (indices[j] != invalid_index) changes(l, j) = lists[l].change[indices[j]];
    }
    Vector p;
    Vector mean_change;
    for (size_t j = 0; j < aggregated.size(); ++j) {
        // Use the one-sided p-value whose direction matches the sign of the mean fold change.
        mean_change.push_back(compute_mean(remove_missing_values(changes.column(j))));
        p.push_back(std::min(1.0, 2 * (mean_change.back() > 0 ? aggregated[j].p_up : aggregated[j].p_down)));
    }
    const DifferentialCalls calls = call_differential_features(p, mean_change, thresholds);
    TypedTable table(schema::aggregated);
    for (const size_t j : calls.order)
        table.add_row({step_name, features[j], aggregated[j].list_count, mean_change[j], aggregated[j].p_up,
                       aggregated[j].p_down, p[j], calls.fdr[j], calls.call[j]});
    TypedTable by_source(schema::aggregated_changes);
    for (const size_t j : calls.called_indices.value_or(Indices()))
        for (size_t l = 0; l < lists.size(); ++l)
            by_source.add_row({step_name, features[j], sources[l], changes(l, j)});
    FeatureSelection result{calls.select_called_features(features)};
    result.results.add_table(schema::aggregated, table);
    result.results.add_table(schema::aggregated_changes, by_source);
    result.results.add_note(
        "aggregated", format_text("{}: of {} in {}, {} are up and {} down.", step_name,
                                  format_count(features.size(), "feature"), format_count(lists.size(), "data set"),
                                  std::ranges::count(calls.call, "up"), std::ranges::count(calls.call, "down")));
    result.results.methods.push_back(
        {"Rank aggregation",
         format_text("Features were ranked by log2 fold change in each of {}, and the rankings combined by robust rank "
                     "aggregation, two-sided. Those with {}, averaged over the data sets, were kept.",
                     join_strings(sources), format_differential_thresholds(thresholds)),
         {"Kolde et al. 2012, Bioinformatics 28:573"}});
    return result;
}
}  // namespace progsig
