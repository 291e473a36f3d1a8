#pragma once
#include <span>
#include <string_view>

namespace progsig {
/// A file of the source tree's assets/ directory, embedded in the library.
struct Asset {
    std::string_view name;  // path relative to assets/
    std::string_view bytes;
};
[[nodiscard]] std::span<const Asset> get_assets();
/// Returns the contents of asset `name`. Throws std::logic_error if it does not exist.
[[nodiscard]] std::string_view get_asset(std::string_view name);
}  // namespace progsig
