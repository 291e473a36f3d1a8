#include "immune/cells/rank_scores.hpp"

#include <algorithm>

#include "omics/ssgsea.hpp"

namespace progsig {
Estimates compute_gene_set_scores(const Transcriptome& expression, const GeneSets& sets, bool raw,
                                  double min_coverage) {
    Estimates estimates(expression.samples(), get_names(sets));
    const GeneSets renamed_sets = expression.to_feature_names(sets);
    estimates.record_coverage(match_sets(renamed_sets, expression.assay().features), "listed", min_coverage);
    const SsgseaResult result = compute_ssgsea(expression.assay(), renamed_sets);
    const Assay& scores = raw ? result.raw : result.normalised;
    const Indices column_indices = NameIndex(estimates.values.features).find_each(scores.features);
    for (size_t j = 0; j < column_indices.size(); ++j)
        std::ranges::copy(scores.values.column(j), estimates.values.values.column(column_indices[j]).begin());
    return estimates;
}

Estimates compute_stromal_immune_scores(const Transcriptome& expression, const EstimateReference& reference,
                                        double min_coverage) {
    Estimates estimates(expression.samples(), {"StromalScore", "ImmuneScore", "ESTIMATEScore", "TumorPurity"});
    GeneSets renamed_sets = expression.to_feature_names(
        {{"stromal", reference.stromal}, {"immune", reference.immune}, {"ranked", reference.common_genes}});
    const Names ranked = renamed_sets.back().genes;
    renamed_sets.pop_back();
    estimates.record_coverage(match_sets(renamed_sets, expression.assay().features), "signature", min_coverage);
    const EstimateScores scores =
        compute_estimate_scores(expression.assay(), {renamed_sets[0].genes, renamed_sets[1].genes, ranked});
    estimates.values.values = Matrix::from_columns({scores.stromal, scores.immune, scores.combined, scores.purity});
    return estimates;
}
}  // namespace progsig
