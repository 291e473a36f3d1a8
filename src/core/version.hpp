#pragma once
#include <string_view>

namespace progsig {
[[nodiscard]] std::string_view get_version();
/// 64 hexadecimal digits that identify the sources, assets, compiler, flags and libraries of this build.
[[nodiscard]] std::string_view get_build_id();
}  // namespace progsig
