#pragma once
#include "core/types.hpp"

namespace progsig {
/// Returns the [[cohort]] tables for `paths` as TOML with absolute paths. Each matrix becomes a cohort, and the largest
/// is the train cohort; clinical tables, miRNA matrices and mutations are attached to the cohort with matching sample
/// ids. Time, event and clinical variable columns are proposed. A time unit or event code that the files do not state
/// is written as a commented-out key, so that the study is rejected until the user sets it.
/// If `reads_mirna`, a cohort with only a miRNA matrix has it as the assay `mirna` instead of `expression`.
[[nodiscard]] std::string draft_cohorts(const Names& paths, bool reads_mirna = false);
}  // namespace progsig
