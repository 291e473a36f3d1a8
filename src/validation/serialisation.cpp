#include "cache/serialisation.hpp"

#include "validation/validate.hpp"

namespace progsig {
PROGSIG_MEMBERS(AddedValue, hazard_ratio, lower, upper, variable_c_index, combined_c_index, basis)
PROGSIG_MEMBERS(ValidationResults, results, added_value_over_stage)

PROGSIG_CACHED_TYPE(ValidationResults)
}  // namespace progsig
