#pragma once
#include "immune/estimates.hpp"
#include "omics/estimate.hpp"

// The two methods that rank the genes within each sample, with gene matching and coverage as for the others.
namespace progsig {
/// A column for every set; missing for one with fewer than two measured genes. Unless `raw`, the scores are divided by
/// their range over all samples and sets, as GSVA does.
[[nodiscard]] Estimates compute_gene_set_scores(const Transcriptome& expression, const GeneSets& sets, bool raw,
                                                double min_coverage = default_min_coverage);

/// StromalScore, ImmuneScore, ESTIMATEScore and TumorPurity.
[[nodiscard]] Estimates compute_stromal_immune_scores(const Transcriptome& expression,
                                                      const EstimateReference& reference,
                                                      double min_coverage = default_min_coverage);
}  // namespace progsig
