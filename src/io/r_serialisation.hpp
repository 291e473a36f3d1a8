#pragma once
#include <deque>

#include "core/types.hpp"

namespace progsig {
/// One value of an R file. Functions, pointers and the like are `other`; so are S4 objects, whose slots are attributes.
struct RNode {
    enum class Kind { null, numbers, texts, list, other };
    Kind kind = Kind::null;
    Vector numbers;
    Names texts;
    std::vector<const RNode*> items;
    Names tags;  // the items' names in a pair list or environment
    const RNode* attributes = nullptr;
};

/// Owns every node, since references between environments may be cyclic.
struct RFile {
    std::string path;
    std::deque<RNode> nodes;
    const RNode* root = nullptr;
    bool is_workspace = false;  // written by save(), so the root is a list of named objects
};

/// Fills `file` from R's XDR or native serialisation, version 2 or 3 ("R Internals", section 1.8). Depth is limited,
/// and memory is proportional to the input size. Throws InputError if `bytes` is in another format or truncated.
void unserialise_r_file(std::string_view bytes, RFile& file);

/// Formats `number` like R's as.character, but without an exponent below 1e15; empty for NA.
[[nodiscard]] std::string format_r_number(double number);
}  // namespace progsig
