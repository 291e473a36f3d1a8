#pragma once
#include "core/matrix.hpp"

namespace progsig {
struct Subclasses {
    Matrix values;         // samples x genes, log2; both cohorts have the same genes in the same order
    Indices class_labels;  // 0, 1, ...: at least two classes, each with at least two samples
};

struct SubmapOptions {
    size_t marker_count = 100;
    size_t permutation_count = 500;
    std::uint64_t seed = 1;
};

/// Each matrix has a row for each class of cohort A and a column for each of B.
struct SubmapResult {
    Matrix a_in_b;  // the enrichment score of A's markers among the genes ranked for B's class
    Matrix b_in_a;
    Matrix p_a_in_b;  // against the pooled scores under permuted labels
    Matrix p_b_in_a;
    /// Fisher's combination of the two, assuming independence. They are dependent, so this is anti-conservative.
    Matrix published_p;
    /// The fraction of the permutations of B's labels whose combined statistic is at least as large.
    Matrix p;
};

/// Subclass mapping (Hoshida et al. 2007). Genes are ranked by signal to noise, a class against the rest; its markers
/// are the top-ranked genes. Two classes match if each one's markers are enriched at the top of the other's ranking.
/// A constant gene ranks last, as in GenePattern; that inflates the scores, so callers should exclude such genes.
[[nodiscard]] SubmapResult run_submap(Subclasses a, Subclasses b, const SubmapOptions& options = {});
}  // namespace progsig
