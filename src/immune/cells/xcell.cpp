#include "immune/cells/xcell.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "immune/cells/mixture_fit.hpp"
#include "omics/ssgsea.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
void subtract_minimum(std::span<double> scores) {
    const double minimum = *std::min_element(scores.begin(), scores.end());
    for (double& score : scores) score -= minimum;
}
}  // namespace

Estimates compute_xcell_enrichment(const Transcriptome& expression, const XcellReference& reference,
                                   double min_coverage) {
    expression.require_abundance();
    if (expression.size() < 2)
        throw InputError("xCell scores each sample against the others, so it needs at least two samples");
    Estimates estimates(expression.samples(), reference.cell_types);
    const Overlap overlap("ranked", expression.find_columns(reference.genes));
    estimates.record_coverage(overlap.coverage, min_coverage);

    // Ties are broken by the order of the matrix's features, so that order is preserved.
    const Indices order = argsort_ascending(Vector(overlap.column_indices.begin(), overlap.column_indices.end()));
    Assay ranked = expression.assay().select_features(select_elements(overlap.column_indices, order));
    ranked.features = select_elements(reference.genes, select_elements(overlap.gene_indices, order));
    SsgseaResult scores = compute_ssgsea(ranked, reference.signatures, {.min_genes = 1});

    const NameIndex scored(scores.raw.features);
    for (size_t k = 0; k < reference.cell_types.size(); ++k) {
        const std::string prefix = reference.cell_types[k] + "%";
        Coverage coverage{reference.cell_types[k]};
        Indices signatures;
        for (const MatchedSet& set : scores.sets) {
            if (!set.name.starts_with(prefix)) continue;
            coverage.found_count += set.members.size();
            coverage.expected_count += set.listed_count;
            if (scored.contains(set.name)) signatures.push_back(scored.find(set.name));
        }
        estimates.record_coverage(coverage, 0);
        const auto means = estimates.values.values.column(k);
        std::fill(means.begin(), means.end(), 0);
        for (const size_t j : signatures) {
            subtract_minimum(scores.raw.values.column(j));
            for (size_t i = 0; i < means.size(); ++i) means[i] += scores.raw.values(i, j) / signatures.size();
        }
    }
    return estimates;
}

Matrix linearise_xcell_scores(Matrix enrichment, const XcellCalibration& calibration) {
    for (size_t k = 0; k < enrichment.column_count(); ++k) {
        subtract_minimum(enrichment.column(k));
        for (double& score : enrichment.column(k))
            score = std::pow(score / 5000, calibration.power[k]) / (2 * calibration.scale[k]);
    }
    return enrichment;
}

Estimates run_xcell(const Transcriptome& expression, const XcellReference& reference, bool is_microarray,
                    double min_coverage) {
    const XcellCalibration& calibration = is_microarray ? reference.arrays : reference.rnaseq;
    const Estimates enrichment = compute_xcell_enrichment(expression, reference, min_coverage);
    const Matrix linearised = linearise_xcell_scores(enrichment.values.values, calibration);

    constexpr double compensation = 0.5;  // the fraction of the measured spill-over that is removed
    Matrix spillover = calibration.spillover;
    for (double& entry : spillover.values()) entry *= compensation;
    for (size_t k = 0; k < spillover.row_count(); ++k) spillover(k, k) = 1;
    const MixtureFit fit(spillover);

    const NameIndex types(reference.cell_types);
    const Indices immune = types.find_present({"B-cells", "CD4+ T-cells", "CD8+ T-cells", "DC", "Eosinophils",
                                               "Macrophages", "Monocytes", "Mast cells", "Neutrophils", "NK cells"});
    const Indices stroma = types.find_present({"Adipocytes", "Endothelial cells", "Fibroblasts"});
    Names measures = reference.cell_types;
    append(measures, Names{"ImmuneScore", "StromaScore", "MicroenvironmentScore"});
    Estimates estimates(expression.samples(), measures);
    estimates.coverage = enrichment.coverage;
    estimates.fill_rows([&](size_t i) {
        Vector row = fit.solve_non_negative(linearised.copy_row(i));
        const double immune_score = compute_sum(select_elements(row, immune)) / 1.5;
        const double stroma_score = compute_sum(select_elements(row, stroma)) / 2;
        append(row, Vector{immune_score, stroma_score, immune_score + stroma_score});
        return row;
    });
    return estimates;
}
}  // namespace progsig
