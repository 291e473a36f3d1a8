#pragma once
#include "core/types.hpp"

namespace progsig {
/// Returns a commented study file template. With `recipe`, it also lists that recipe's settings.
/// With `paths`, its cohorts are drafted from them.
[[nodiscard]] std::string make_study_template(const std::string& recipe, const Names& paths = {});
}  // namespace progsig
