#pragma once
#include "results/schema.hpp"

namespace progsig::schema {
/// One row per decision about an input. `origin` is "user", "format", "name" or "values"; `key` overrides the decision.
PROGSIG_TABLE(interpretation, (text, input, decision, value, origin, evidence, key));
}  // namespace progsig::schema
