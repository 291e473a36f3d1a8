#pragma once
#include "interpret/inference.hpp"
#include "io/text_table.hpp"

namespace progsig {
/// Finds the column that tells normal from tumour samples, by its name or else by its values; null if there is none.
/// Throws InputError if only the values are evidence, and two columns disagree.
[[nodiscard]] Inference<const TextColumn*> infer_tissue_column(const TextTable& clinical);

/// Ranks each row's tumour: primary, unlabelled, recurrent, metastatic. `patients` has one id per row, which is empty
/// for a row to ignore. The ranks are empty if no column tells the tumours of any patient apart.
[[nodiscard]] Inference<Indices> infer_tumour_ranks(const TextTable& clinical, const Names& patients);

struct AffixMatch {
    Names sample_ids;           // the samples without their affixes
    std::vector<Indices> rows;  // per sample
    size_t matched_count = 0;
};
/// Matches `samples` to `ids` after removing a directory, or a prefix and suffix common to all names, from either side.
/// Matches nothing unless the result is one to one and covers half of the shorter list.
[[nodiscard]] Inference<AffixMatch> infer_id_affixes(const Names& samples, const Names& ids);
}  // namespace progsig
