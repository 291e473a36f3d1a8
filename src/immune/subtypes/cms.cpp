#include "immune/subtypes/cms.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
SubtypeCalls make_empty_subtype_calls(const Transcriptome& expression, const Names& subtypes,
                                      const Names& diagnostics) {
    if (subtypes.size() < 2) throw InputError("a classifier needs at least two subtypes");
    return {subtypes, Estimates(expression.samples(), subtypes, diagnostics), Vector(expression.size(), missing),
            Vector(expression.size(), missing)};
}

void require_several_samples(const Transcriptome& expression) {
    if (expression.size() < 2)
        throw InputError(
            "this classifier compares each sample with the others, so it needs several; ssp accepts a single sample");
}

struct BestSubtype {
    size_t subtype;
    double value;
    double margin;  // over the second-best subtype

    explicit BestSubtype(Values scores) {
        const Indices order = argsort_descending(scores);
        subtype = order[0];
        value = scores[subtype];
        margin = value - scores[order[1]];
    }
    [[nodiscard]] bool is_clear_correlation() const { return value >= 0.15 && margin >= 0.06; }
};

Matrix get_standardised_genes(const Transcriptome& expression, const Indices& columns) {
    Matrix values = expression.get_log2(columns);
    for (size_t j = 0; j < values.column_count(); ++j) standardise_values(values.column(j));
    return values;
}

/// Samples x subtypes: cosines with the templates. Marker m has subtype subtype_by_marker[m] and column columns[m].
Matrix compute_template_cosines(const Matrix& z, const Indices& columns, const Indices& subtype_by_marker,
                                size_t subtype_count) {
    Matrix cosines(z.row_count(), subtype_count);
    Vector sums_of_squares(z.row_count());
    Vector sizes(subtype_count);
    for (size_t m = 0; m < columns.size(); ++m) {
        const Values gene = z.column(columns[m]);
        const auto sums = cosines.column(subtype_by_marker[m]);
        for (size_t i = 0; i < gene.size(); ++i) {
            sums[i] += gene[i];
            sums_of_squares[i] += gene[i] * gene[i];
        }
        ++sizes[subtype_by_marker[m]];
    }
    if (subtype_count == 2) {
        sizes.assign(2, columns.size());
        for (size_t i = 0; i < z.row_count(); ++i) {
            cosines(i, 0) -= cosines(i, 1);
            cosines(i, 1) = -cosines(i, 0);
        }
    }
    for (size_t k = 0; k < subtype_count; ++k)
        for (size_t i = 0; i < z.row_count(); ++i) cosines(i, k) /= std::sqrt(sums_of_squares[i] * sizes[k]);
    return cosines;
}

/// Returns, for each permutation, each sample's maximum cosine with random genes. All samples share the draws, so
/// that a draw is a sum of whole columns.
std::vector<Vector> compute_null_cosines(const Transcriptome& expression, const Indices& subtype_by_marker,
                                         size_t subtype_count, const TemplateOptions& options) {
    constexpr size_t pool_size = 2000;  // enough genes to represent a sample's distribution of z-scores
    const size_t gene_count = expression.assay().features.size();
    const Matrix pool = get_standardised_genes(
        expression, Random(options.seed, "template pool").draw_sample(gene_count, std::min(gene_count, pool_size)));
    return parallel_map(options.permutation_count, [&](size_t draw) {
        Random random(options.seed, "template null", draw);
        Indices columns(subtype_by_marker.size());
        for (size_t& column : columns) column = random.draw_index(pool.column_count());
        const Matrix cosines = compute_template_cosines(pool, columns, subtype_by_marker, subtype_count);
        Vector max_cosines(pool.row_count(), -1);
        for (size_t k = 0; k < subtype_count; ++k)
            for (size_t i = 0; i < max_cosines.size(); ++i) max_cosines[i] = std::max(max_cosines[i], cosines(i, k));
        return max_cosines;
    });
}
}  // namespace

SubtypeCalls classify_by_nearest_centroid(const Transcriptome& expression, const Profiles& centroids, bool centre,
                                          double min_coverage) {
    const Names subtypes = compute_name_union(centroids.cell_types, {});
    Names diagnostics;
    for (const char* summary : {"median_", "max_"})
        for (const std::string& subtype : subtypes) diagnostics.push_back(summary + subtype);
    SubtypeCalls calls = make_empty_subtype_calls(expression, subtypes, diagnostics);
    const Overlap overlap("centroid", expression.find_columns(centroids.genes));
    calls.scores.record_coverage(overlap.coverage, min_coverage);
    const Matrix profiles = centroids.values.select_rows(overlap.gene_indices);
    const Matrix samples =
        (centre ? expression.get_centred(overlap.column_indices) : expression.get_log2(overlap.column_indices))
            .transpose();

    calls.scores.fill_rows([&](size_t i) {
        if (is_constant(samples.column(i))) throw FitError("all its subtype genes have the same value");
        Matrix summaries(subtypes.size(), 3);  // minimum, median, maximum
        for (size_t k = 0; k < subtypes.size(); ++k) {
            Vector correlations;
            for (size_t c = 0; c < profiles.column_count(); ++c)
                if (centroids.cell_types[c] == subtypes[k]) {
                    const auto [x, y] = select_complete_pairs(samples.column(i), profiles.column(c));
                    correlations.push_back(compute_pearson_correlation(x, y));
                }
            for (size_t q = 0; q < 3; ++q) summaries(k, q) = compute_quantile(correlations, q / 2.0);
        }
        const BestSubtype best_by_minimum(summaries.column(0));
        const BestSubtype best_by_median(summaries.column(1));
        const bool all_agree = best_by_minimum.subtype == best_by_median.subtype &&
                               best_by_minimum.subtype == BestSubtype(summaries.column(2)).subtype;
        calls.nearest[i] = best_by_minimum.subtype;
        if (best_by_minimum.is_clear_correlation() || (all_agree && best_by_median.is_clear_correlation()))
            calls.call[i] = best_by_minimum.subtype;
        return Vector(summaries.values().begin(), summaries.values().end());
    });
    return calls;
}

SubtypeCalls classify_by_forest(const Transcriptome& expression, const SubtypeForest& forest, double min_coverage) {
    require_several_samples(expression);
    SubtypeCalls calls = make_empty_subtype_calls(expression, forest.subtypes, {});
    const Overlap overlap("forest", expression.find_columns_by_any_name(forest.genes));
    calls.scores.record_coverage(overlap.coverage, min_coverage);
    const Matrix centred = expression.get_centred(overlap.column_indices);
    calls.scores.fill_rows([&](size_t i) {
        Vector genes(forest.genes.size());
        for (size_t g = 0; g < overlap.gene_indices.size(); ++g) genes[overlap.gene_indices[g]] = centred(i, g);
        Vector votes(forest.subtypes.size());
        for (const auto& tree : forest.trees) {
            const SubtypeForest::Node* node = tree.data();
            while (node->gene != invalid_index)
                node = &tree[genes[node->gene] <= node->threshold ? node->left : node->right];
            ++votes[node->subtype];
        }
        for (double& fraction : votes) fraction /= forest.trees.size();
        const BestSubtype best(votes);
        calls.nearest[i] = best.subtype;
        if (best.value >= 0.5 && best.margin > 0) calls.call[i] = best.subtype;
        return votes;
    });
    return calls;
}

SubtypeCalls classify_by_nearest_template(const Transcriptome& expression, const GeneSets& markers,
                                          const TemplateOptions& options) {
    require_several_samples(expression);
    SubtypeCalls calls = make_empty_subtype_calls(expression, get_names(markers), {"p", "fdr"});
    const auto sets = match_sets(expression.to_feature_names(markers), expression.assay().features);
    calls.scores.record_coverage(sets, "template", options.min_coverage);
    Indices columns;
    Indices subtype_by_marker;
    for (size_t k = 0; k < sets.size(); ++k) {
        if (sets[k].members.size() < 2) throw InputError("fewer than two markers of {} were measured", sets[k].name);
        append(columns, sets[k].members);
        subtype_by_marker.resize(columns.size(), k);
    }
    const Matrix cosines = compute_template_cosines(get_standardised_genes(expression, columns),
                                                    make_index_range(columns.size()), subtype_by_marker, sets.size());
    const std::vector<Vector> null = compute_null_cosines(expression, subtype_by_marker, sets.size(), options);

    calls.scores.fill_rows([&](size_t i) {
        Vector row = cosines.copy_row(i);
        if (std::isnan(row.front())) throw FitError("it does not differ from the average sample");
        const BestSubtype best(row);
        calls.nearest[i] = best.subtype;
        for (double& value : row) value = std::sqrt(std::max(1 - value, 0.0) / 2);
        const double extreme_count =
            std::ranges::count_if(null, [&](const Vector& draw) { return draw[i] >= best.value; });
        row.push_back((extreme_count + 1) / (null.size() + 1));
        return row;
    });
    Matrix& diagnostics = calls.scores.diagnostics.values;
    std::ranges::copy(compute_fdr(diagnostics.column(0)), diagnostics.column(1).begin());
    for (size_t i = 0; i < expression.size(); ++i)
        if (diagnostics(i, 1) < options.fdr) calls.call[i] = calls.nearest[i];
    return calls;
}
}  // namespace progsig
