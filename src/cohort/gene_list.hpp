#pragma once
#include <optional>
#include "config/settings.hpp"
#include "core/cohort.hpp"

namespace progsig {
/// Returns the union of the keys `genes` (a list) and `genes_file`; it may be empty.
[[nodiscard]] Names read_listed_genes(Settings& settings);

/// Returns `genes` as the first train cohort spells them: the same text, else another letter case, else an alias or
/// identifier. A name without a match is unchanged.
[[nodiscard]] Names resolve_listed_gene_names(Names genes, std::span<const Cohort> cohorts);

/// Restricts `candidates` (std::nullopt for all genes) to the resolved `genes`, unless `genes` is empty.
[[nodiscard]] std::optional<Names> intersect_with_listed_genes(std::optional<Names> candidates, const Names& genes,
                                                               std::span<const Cohort> cohorts);
}  // namespace progsig
