#pragma once
#include "core/random.hpp"

namespace progsig {
inline constexpr double min_enrichment_tail = 1e-50;

/// Returns, for each of `scores`, the probability that the running sum of a random set of `size` genes reaches it, with
/// a lower bound of min_enrichment_tail. `weights` are in list order.
///
/// Adaptive multilevel splitting (Cerou and Guyader 2007; for enrichment, Korotkevich et al. 2021): of 101 random sets
/// the lower half is replaced by perturbed copies of the upper half, each round halving the probability. The standard
/// error of log2 p is about 0.15 sqrt(-log2 p).
[[nodiscard]] Vector estimate_enrichment_tails(Values weights, size_t size, Values scores, Random& random);
}  // namespace progsig
