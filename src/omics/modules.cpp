#include "omics/modules.hpp"

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/options.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "omics/network/tree_cut.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// Returns the power that WGCNA's authors recommend when no reasonable power gives a scale-free fit.
size_t get_fallback_power(size_t sample_count, NetworkKind kind) {
    const size_t power = 10 - std::clamp<size_t>(sample_count / 10, 1, 4);
    return kind == NetworkKind::shifted ? 2 * power : power;
}

Indices relabel_by_descending_size(Indices labels) {
    std::vector<Indices> members = group_by_cluster(labels);
    std::ranges::stable_sort(members, std::greater(), &Indices::size);
    for (size_t m = 0; m < members.size(); ++m)
        for (const size_t gene : members[m]) labels[gene] = m;
    return labels;
}

void set_eigengenes(Modules& modules, const Matrix& x) {
    const std::vector<Indices> members = group_by_cluster(modules.labels);
    modules.eigengenes = Matrix(x.row_count(), 0);
    modules.variance_explained.clear();
    for (const Eigengene& eigengene :
         parallel_map(members.size(), [&](size_t m) { return compute_eigengene(x.select_columns(members[m])); })) {
        modules.eigengenes.append_column(eigengene.values);
        modules.variance_explained.push_back(eigengene.variance_explained);
    }
}

/// Merging changes the eigengenes, so it is repeated until no modules merge at `height`.
void merge_close_modules(Modules& modules, const Matrix& x, double height) {
    for (set_eigengenes(modules, x); modules.eigengenes.column_count() > 1; set_eigengenes(modules, x)) {
        const Indices merged =
            cluster_hierarchically(compute_column_distances(modules.eigengenes, Metric::pearson)).cut_at_height(height);
        if (std::ranges::max(merged) + 1 == merged.size()) return;
        for (size_t& label : modules.labels)
            if (label != invalid_index) label = merged[label];
        modules.labels = relabel_by_descending_size(std::move(modules.labels));
    }
}

/// Finds the first component, which usually dominates, by power iteration. Returns empty if it does not converge.
Vector find_dominant_direction(const Matrix& genes) {
    Vector direction(genes.row_count());
    for (size_t j = 0; j < genes.column_count();
         ++j) {  // irregular weights, so that anticorrelated genes do not cancel
        const double weight = 1.5 + std::sin(j * j + 1.0);
        for (size_t i = 0; i < genes.row_count(); ++i) direction[i] += weight * genes(i, j);
    }
    for (size_t step = 0; step < 100; ++step) {
        Vector next = multiply_matrix(genes, multiply_matrix(genes, direction, Transpose::yes));
        const double norm = std::sqrt(compute_dot_product(next, next));
        double change = 0;
        for (size_t i = 0; i < next.size(); ++i) change += std::abs((next[i] /= norm) - direction[i]);
        direction = std::move(next);
        if (change < 1e-9) return direction;
    }
    return {};
}
}  // namespace

void declare_options(Options& options, ModuleOptions& modules) {
    options.add_choice("network", modules.network, {"unsigned", "signed"}, "Link genes by |r|, or by (1 + r) / 2");
    options.add_count("power", modules.power, "The soft threshold; 0 takes the lowest that reaches `scale_free`",
                      {0, 30});
    options.add_number("scale_free", modules.min_scale_free_fit, "The scale-free fit (signed R squared) to reach",
                       {0, 1});
    options.add_count("min_size", modules.min_size, "Genes in the smallest module", {3});
    options.add_count("deep_split", modules.deep_split, "How readily branches are split, from 0 to 4", {0, 4});
    options.add_number("merge", modules.merge_height, "Merge modules whose eigengenes correlate above 1 minus this",
                       {0, 1});
}

Modules find_modules(const Matrix& x, const ModuleOptions& options) {
    if (x.row_count() < 8)
        throw InputError("co-expression modules need at least 8 samples, and there are {}", x.row_count());
    if (x.column_count() < options.min_size)
        throw InputError("a module needs {} (min_size), and only {} vary", format_count(options.min_size, "gene"),
                         x.column_count());
    if (x.column_count() > max_network_genes)
        throw InputError("a network supports at most {}, and there are {}: set max_genes",
                         format_count(max_network_genes, "gene"), x.column_count());
    const UnitColumns genes(x);
    if (genes.size() < x.column_count())
        throw InputError("correlations are undefined for a gene that is constant across samples");
    Network network(genes, options.network);
    const size_t max_power = std::max<size_t>(options.power, options.network == NetworkKind::shifted ? 30 : 20);
    Modules modules{.fits = network.compute_scale_free_fits(max_power), .power = options.power};
    if (modules.power == 0) {
        const auto fit = std::ranges::find_if(modules.fits, [&](const ScaleFreeFit& candidate) {
            return candidate.r_squared >= options.min_scale_free_fit;
        });
        modules.power_is_fallback = fit == modules.fits.end();
        modules.power = modules.power_is_fallback ? get_fallback_power(x.row_count(), options.network) : fit->power;
    }
    const Distances negated = std::move(network).compute_negated_overlap(modules.power);
    modules.tree = cluster_hierarchically(negated);
    modules.unmerged_labels =
        relabel_by_descending_size(cut_tree_dynamically(modules.tree, negated, options.min_size, options.deep_split));
    for (Dendrogram::Merge& merge : modules.tree.merges) merge.height += 1;
    modules.labels = modules.unmerged_labels;
    merge_close_modules(modules, x, options.merge_height);
    return modules;
}

Eigengene compute_eigengene(Matrix genes) {
    for (size_t j = 0; j < genes.column_count(); ++j) standardise_values(genes.column(j));
    Vector direction = find_dominant_direction(genes);
    if (direction.empty())
        append(direction,
               compute_symmetric_eigensystem(compute_gram_matrix(genes, Transpose::yes), 1).vectors.column(0));
    const Vector loadings = multiply_matrix(genes, direction, Transpose::yes);
    if (compute_sum(loadings) < 0)
        for (double& value : direction) value = -value;
    return {std::move(direction),
            compute_dot_product(loadings, loadings) / compute_dot_product(genes.values(), genes.values())};
}

std::string get_module_name(size_t label) {
    static const Names colours = split_string(
        "turquoise blue brown yellow green red black pink magenta purple greenyellow tan salmon cyan midnightblue "
        "lightcyan grey60 lightgreen lightyellow royalblue darkred darkgreen darkturquoise darkgrey orange darkorange "
        "white skyblue saddlebrown steelblue paleturquoise violet darkolivegreen darkmagenta",
        ' ');
    if (label == invalid_index) return "grey";
    return label < colours.size() ? colours[label] : format_text("module{}", label + 1);
}
}  // namespace progsig
