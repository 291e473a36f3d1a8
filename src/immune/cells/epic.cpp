#include "immune/cells/epic.hpp"

#include "immune/cells/mixture_fit.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
Vector compute_epic_weights(const Matrix& profiles, const Matrix& variability) {
    constexpr double min_variability = 1e-12;
    Vector weights(profiles.row_count());
    for (size_t k = 0; k < profiles.column_count(); ++k)
        for (size_t g = 0; g < profiles.row_count(); ++g)
            weights[g] += profiles(g, k) / (variability(g, k) + min_variability);
    const double cap = 100 * compute_median(select_elements(
                                 weights, find_indices(weights.size(), [&](size_t g) { return weights[g] > 0; })));
    for (double& weight : weights) weight = std::min(weight, cap);
    return weights;
}
}  // namespace

Estimates run_epic(const Transcriptome& expression, const EpicReference& reference, double min_coverage) {
    const Profiles& reference_profiles = reference.profiles;
    const Indices matched_columns = expression.find_columns(reference_profiles.genes);
    const Overlap shared("reference", matched_columns);
    const Indices signature = NameIndex(reference_profiles.genes).find_present(reference.signature_genes);
    const Overlap overlap("signature", select_elements(matched_columns, signature));
    const Indices row_indices = select_elements(signature, overlap.gene_indices);

    Names measures = reference_profiles.cell_types;
    measures.emplace_back("otherCells");
    Estimates estimates(expression.samples(), measures);
    estimates.record_coverage(overlap.coverage, min_coverage);

    // Samples and profiles are both scaled to a million over the genes that they share.
    const bool weighted = reference.variability.row_count() > 0;
    Matrix profiles = reference_profiles.values.select_rows(row_indices);
    Matrix variability =
        weighted ? reference.variability.select_rows(row_indices) : Matrix(row_indices.size(), profiles.column_count());
    for (size_t k = 0; k < profiles.column_count(); ++k) {
        const double scale =
            1e6 / compute_sum(select_elements(reference_profiles.values.column(k), shared.gene_indices));
        for (double& value : profiles.column(k)) value *= scale;
        for (double& value : variability.column(k)) value *= scale;
    }
    Matrix mixtures = expression.get_per_million(overlap.column_indices, shared.column_indices);
    const Vector weights = weighted ? compute_epic_weights(profiles, variability) : Vector(row_indices.size(), 1);
    for (size_t g = 0; g < row_indices.size(); ++g) {
        const double sqrt_weight = std::sqrt(weights[g]);
        for (size_t k = 0; k < profiles.column_count(); ++k) profiles(g, k) *= sqrt_weight;
        for (double& value : mixtures.column(g)) value *= sqrt_weight;
    }

    const MixtureFit fit(profiles);
    estimates.fill_rows([&](size_t i) {
        Vector fractions = fit.solve_proportions(mixtures.copy_row(i));
        fractions.push_back(std::max(1 - compute_sum(fractions), 0.0));
        for (size_t k = 0; k < reference.mrna_per_cell.size(); ++k) fractions[k] /= reference.mrna_per_cell[k];
        const double total = compute_sum(fractions);
        for (double& fraction : fractions) fraction /= total;
        return fractions;
    });
    return estimates;
}
}  // namespace progsig
