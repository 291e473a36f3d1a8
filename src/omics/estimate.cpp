#include "omics/estimate.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "omics/ssgsea.hpp"

namespace progsig {
namespace {
/// Sorts the genes by name, which breaks ties in expression as the authors' package does.
Assay select_estimate_genes(const Assay& expression, const Names& common_genes) {
    Names genes = common_genes.empty() ? expression.features : intersect_names(expression.features, common_genes);
    std::ranges::sort(genes);
    return expression.select_features(NameIndex(expression.features).find_each(genes));
}
}  // namespace

EstimateScores compute_estimate_scores(const Assay& expression, const EstimateReference& reference) {
    const Assay ranked = select_estimate_genes(expression, reference.common_genes);
    const GeneSets sets{{"stromal", reference.stromal}, {"immune", reference.immune}};
    EstimateScores result{.ranked_gene_count = ranked.features.size(), .sets = match_sets(sets, ranked.features)};
    for (const MatchedSet& set : result.sets)
        if (set.members.empty() || 10 * set.members.size() < set.listed_count)
            throw InputError("ESTIMATE finds only {} of its {} {} genes. It needs gene symbols; the matrix has {}",
                             set.members.size(), set.listed_count, set.name,
                             format_truncated_list(expression.features, 3));

    const Matrix scores = compute_ssgsea(ranked, sets, {.min_genes = 1, .tied_rank = TiedRank::mean}).raw.values;
    for (size_t i = 0; i < scores.row_count(); ++i) {
        result.stromal.push_back(scores(i, 0));
        result.immune.push_back(scores(i, 1));
        result.combined.push_back(scores(i, 0) + scores(i, 1));
        const double purity = std::cos(0.6049872018 + 0.0001467884 * result.combined.back());
        result.purity.push_back(purity < 0 ? missing : purity);
    }
    return result;
}

GeneSets get_purity_markers() {
    return {{"leukocyte",
             split_string("PTPRC CD53 CD37 CD48 CD52 CORO1A LCP2 LAPTM5 ITGB2 NCKAP1L DOCK2 HCLS1 IL10RA CD2 CD3D "
                          "CCL5 CD74 HLA-DRA CD14 CD163 CSF1R C1QA C1QB TYROBP FCER1G AIF1",
                          ' ')},
            {"fibroblast",
             split_string("COL1A1 COL1A2 COL3A1 COL5A1 COL5A2 COL6A2 COL6A3 DCN LUM FAP FBN1 THBS2 PDGFRB MMP2 "
                          "AEBP1 CDH11 PCOLCE TAGLN",
                          ' ')}};
}

Vector compute_marker_purity(const Assay& expression) {
    const GeneSets markers = get_purity_markers();
    size_t matched_count = 0;
    for (const MatchedSet& set : match_sets(markers, expression.features)) matched_count += set.members.size();
    if (matched_count < 10)
        throw InputError(
            "only {} of the leukocyte and fibroblast markers used to estimate purity are among the genes ({}). Set "
            "`purity` to a file, or to \"none\"",
            matched_count, format_truncated_list(expression.features, 3));
    const Matrix scores = compute_ssgsea(expression, markers).raw.values;
    Vector purity(scores.row_count());
    for (size_t set = 0; set < scores.column_count(); ++set)
        for (size_t i = 0; i < purity.size(); ++i) purity[i] -= scores(i, set) / expression.features.size();
    return purity;
}
}  // namespace progsig
