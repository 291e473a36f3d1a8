#pragma once
#include "core/progress.hpp"
#include "core/results.hpp"

namespace progsig {
void show_warnings(const Results& results);
/// Always shows warnings; also shows other notes and exclusion counts unless --quiet is set.
void show_notes(const Results& results);
}  // namespace progsig
