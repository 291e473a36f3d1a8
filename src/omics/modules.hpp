#pragma once
#include "omics/network/overlap.hpp"
#include "stats/hierarchical.hpp"

namespace progsig {
class Options;

struct ModuleOptions {
    NetworkKind network = NetworkKind::absolute;
    size_t power = 0;                  // 0 selects the lowest that reaches `min_scale_free_fit`
    double min_scale_free_fit = 0.85;  // signed R^2
    size_t min_size = 30;
    size_t deep_split = 2;
    double merge_height = 0.25;  // modules are merged if their eigengene distance, 1 - r, is below this
};
void declare_options(Options& options, ModuleOptions& modules);

/// A network of this many genes requires 3.8 GB.
inline constexpr size_t max_network_genes = 25000;

struct Modules {
    std::vector<ScaleFreeFit> fits;  // at the powers 1 to 20 (30 in a signed network), or to the one given
    size_t power = 0;
    bool power_is_fallback = false;  // no power reached `min_scale_free_fit`, so it is set from the sample count
    Dendrogram tree;                 // of the genes, by 1 - topological overlap
    Indices unmerged_labels;    // each gene's module after the cut: 0, 1, ... by descending size, or `invalid_index`
    Indices labels;             // the same after merging
    Matrix eigengenes;          // samples x modules
    Vector variance_explained;  // by each eigengene, of its module's standardised genes
};

/// Weighted correlation network analysis (Langfelder and Horvath 2008) of the columns of x, all in one block. No column
/// may be constant. Throws InputError for fewer than 8 samples, fewer genes than a module, or too many.
[[nodiscard]] Modules find_modules(const Matrix& x, const ModuleOptions& options = {});

struct Eigengene {
    Vector values;  // of unit norm, and positively correlated with the genes' mean
    double variance_explained = 0;
};
/// The first principal component of the standardised columns.
[[nodiscard]] Eigengene compute_eigengene(Matrix genes);

/// Returns WGCNA's module name, by descending size: "turquoise", "blue", ...; "grey" for `invalid_index`.
[[nodiscard]] std::string get_module_name(size_t label);
}  // namespace progsig
