#pragma once
#include "immune/estimates.hpp"

// Molecular subtypes by three kinds of classifier, as used for the consensus subtypes of colorectal cancer.
namespace progsig {
struct SubtypeCalls {
    Names subtypes;
    Estimates scores;  // a column for each subtype; the diagnostics depend on the classifier
    Vector nearest;    // each sample's index in `subtypes`; missing for a failed sample
    Vector call;       // the same, but also missing below the classifier's confidence threshold
};

/// The single-sample predictor (Guinney et al. 2015). `centroids` has a column for each subtype in each of several
/// cohorts, named by the subtype. The score is a sample's minimum correlation with a subtype's centroids; the
/// diagnostics are the median and the maximum. A call requires a correlation of 0.15 and a margin of 0.06, in the
/// minimum correlations, or else in the median ones if all three agree on the nearest subtype.
[[nodiscard]] SubtypeCalls classify_by_nearest_centroid(const Transcriptome& expression, const Profiles& centroids,
                                                        bool centre, double min_coverage = default_min_coverage);

struct SubtypeForest {
    struct Node {
        size_t gene = invalid_index;  // `invalid_index` in a leaf
        double threshold = 0;         // at or below it, go left
        size_t left = 0;              // both children come after their parent
        size_t right = 0;
        size_t subtype = 0;  // of a leaf
    };
    Names genes;
    Names subtypes;
    std::vector<std::vector<Node>> trees;
};

/// Scores are the fraction of trees that vote for each subtype, on centred genes; an unmeasured gene is set to its
/// mean. A call requires half of the votes.
[[nodiscard]] SubtypeCalls classify_by_forest(const Transcriptome& expression, const SubtypeForest& forest,
                                              double min_coverage = default_min_coverage);

struct TemplateOptions {
    size_t permutation_count = 1000;
    double fdr = 0.05;
    double min_coverage = default_min_coverage;
    std::uint64_t seed = 1;
};

/// Nearest template prediction (Hoshida 2010) on standardised genes. The score is the distance
/// sqrt((1 - cosine) / 2) to each subtype's template: 1 for its markers, and 0 for other markers (-1 if there are two
/// subtypes). Diagnostics: p, the fraction of random gene sets that are as close to any template, and fdr, which
/// determines whether a call is made.
[[nodiscard]] SubtypeCalls classify_by_nearest_template(const Transcriptome& expression, const GeneSets& markers,
                                                        const TemplateOptions& options = {});
}  // namespace progsig
