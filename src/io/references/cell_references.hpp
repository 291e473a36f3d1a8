#pragma once
#include "core/input_source.hpp"
#include "immune/cells/epic.hpp"
#include "immune/cells/immunophenoscore.hpp"
#include "immune/cells/quantiseq.hpp"
#include "immune/cells/timer.hpp"
#include "immune/cells/xcell.hpp"

// Reference data of the cell-type methods. Each source argument is a resource name or any other input.
namespace progsig {
/// A table with genes in rows and cell types in columns. Throws InputError if a value is missing.
[[nodiscard]] Profiles read_profiles(const InputSource& source);
/// MCP-counter's own lists of genes or probe sets, or any gene sets.
[[nodiscard]] GeneSets read_mcp_markers(const InputSource& source);
[[nodiscard]] QuantiseqReference read_quantiseq_reference();
/// Reads EPIC's R list, or a table with columns TYPE, optionally TYPE.var for each, and `signature` (1 or 0).
/// `mrna_per_cell` is EPIC's named R vector or a table of type and amount; if empty, mRNA proportions are reported.
[[nodiscard]] EpicReference read_epic_reference(const InputSource& profiles, const InputSource& mrna_per_cell);
/// `purified` is TIMER's R list, or a table whose columns are named TYPE or TYPE|anything. `markers` is an R list of
/// genes by cancer, of which `cancer` is taken, or a plain list of genes.
[[nodiscard]] TimerReference read_timer_reference(const InputSource& purified, const InputSource& markers,
                                                  const std::string& cancer);
[[nodiscard]] XcellReference read_xcell_reference();
[[nodiscard]] std::vector<IpsFactor> read_ips_factors();
}  // namespace progsig
