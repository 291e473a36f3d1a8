#pragma once
#include "core/results.hpp"
#include "results/summary.hpp"

// Summaries of a completed run.
namespace progsig {
/// Returns the table `verdict`.
[[nodiscard]] Table make_verdict_table(const StudySummary& summary);
/// Returns the table `tripod`, filled in from the results.
[[nodiscard]] Table make_tripod_table(const Results& results, const StudySummary& summary);
}  // namespace progsig
