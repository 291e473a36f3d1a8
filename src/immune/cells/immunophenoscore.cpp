#include "immune/cells/immunophenoscore.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "immune/cells/mcp_counter.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// Each sample's mean and standard deviation over all its genes (Welford's update, a gene at a time).
std::vector<Scaling> compute_sample_scalings(const Transcriptome& expression) {
    const size_t gene_count = expression.assay().features.size();
    Vector means(expression.size());
    Vector sums_of_squares(expression.size());
    for_each_gene_block(
        make_index_range(gene_count), [&](const Indices& block) { return expression.get_log2(block); },
        [&](size_t begin, const Matrix& values) {
            for (size_t j = 0; j < values.column_count(); ++j) {
                const double inverse_count = 1.0 / (begin + j + 1);
                for (size_t i = 0; i < means.size(); ++i) {
                    const double delta = values(i, j) - means[i];
                    means[i] += delta * inverse_count;
                    sums_of_squares[i] += delta * (values(i, j) - means[i]);
                }
            }
        });
    std::vector<Scaling> scaling;
    scaling.reserve(means.size());
    for (size_t i = 0; i < means.size(); ++i)
        scaling.push_back({means[i], std::sqrt(sums_of_squares[i] / (gene_count - 1))});
    return scaling;
}

/// The mean weighted z-score of each category, over the factors that were measured.
Vector compute_ips_category_scores(const std::vector<IpsFactor>& factors, Values z, const Names& blocked) {
    Vector scores;
    for (const char* category : {"MHC", "EC", "SC", "CP"}) {
        Vector weighted;
        for (size_t f = 0; f < factors.size(); ++f) {
            if (factors[f].category != category || std::isnan(z[f])) continue;
            const bool is_blocked = std::find(blocked.begin(), blocked.end(), factors[f].name) != blocked.end();
            weighted.push_back(z[f] * (is_blocked ? 1 : factors[f].weight));
        }
        if (weighted.empty()) throw InputError("no gene of the immunophenoscore's {} category was measured", category);
        scores.push_back(compute_mean(weighted));
    }
    return scores;
}

double to_ips_scale(double total) {
    return std::nearbyint(std::clamp(total, 0.0, 3.0) * 10 / 3);
}
}  // namespace

Estimates compute_immunophenoscore(const Transcriptome& expression, const std::vector<IpsFactor>& factors,
                                   double min_coverage) {
    expression.require_abundance();
    GeneSets sets;
    for (const IpsFactor& factor : factors) sets.push_back({factor.name, factor.genes});
    const Estimates means = run_mcp_counter(expression, sets, min_coverage);
    const std::vector<Scaling> scaling = compute_sample_scalings(expression);

    Estimates estimates(expression.samples(),
                        {"MHC", "EC", "SC", "CP", "AZ", "IPS", "IPS_CTLA4", "IPS_PD1", "IPS_CTLA4_PD1"});
    estimates.coverage = means.coverage;
    const Names ctla4{"CTLA-4"};
    const Names pd1{"PD-1", "PD-L1", "PD-L2"};
    estimates.fill_rows([&](size_t i) {
        if (!(scaling[i].sd > 0)) throw FitError("all its genes have the same value");
        Vector z = means.values.values.copy_row(i);
        for (double& value : z) value = scaling[i].to_z_score(value);
        Vector row = compute_ips_category_scores(factors, z, {});
        row.push_back(compute_sum(row));
        for (const Names& blocked : {Names{}, ctla4, pd1, compute_name_union(ctla4, pd1)})
            row.push_back(to_ips_scale(compute_sum(compute_ips_category_scores(factors, z, blocked))));
        return row;
    });
    return estimates;
}
}  // namespace progsig
