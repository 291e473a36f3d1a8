#pragma once
#include "cohort/mutations.hpp"

namespace progsig {
/// Summarises the mutations of every sample in `inputs`. The table `tmb_by_sample` has a 0/1 column for each of
/// `genes`. With `sample_list` it has one row per listed sample instead, with missing values for unsequenced samples.
[[nodiscard]] Results compute_mutation_burden(const InputSources& inputs, const BurdenOptions& options,
                                              const Names& genes, const InputSource& sample_list);
}  // namespace progsig
