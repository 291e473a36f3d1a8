#pragma once
#include "core/results.hpp"
#include "report/plot/plot.hpp"

namespace progsig {
/// Returns format_endpoint_name() of the endpoint evaluated in the cohort of the first of `rows`.
[[nodiscard]] std::string get_evaluated_endpoint_name(const Results& results, const Table& rows);

/// Kaplan-Meier curves of a low and a high group with their bands, censoring marks and numbers at risk, and the hazard
/// ratio and log-rank p of the first row of `contrast`, if any. `curves` has the columns of schema::kaplan_meier,
/// in order of time.
[[nodiscard]] Plot make_kaplan_meier_chart(const Table& curves, const Table& contrast, const std::string& axis_title,
                                           const std::string& legend_title = "Risk group");

/// The same for rows of schema::cumulative_incidence.
[[nodiscard]] Plot make_incidence_chart(const Table& curves);
}  // namespace progsig
