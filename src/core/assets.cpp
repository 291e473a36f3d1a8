#include "core/assets.hpp"

#include <stdexcept>
#include <string>

namespace progsig {
std::string_view get_asset(std::string_view name) {
    for (const Asset& entry : get_assets())
        if (entry.name == name) return entry.bytes;
    throw std::logic_error("no embedded asset named " + std::string(name));
}
}  // namespace progsig
