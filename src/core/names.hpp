#pragma once
#include <unordered_map>

#include "core/types.hpp"

namespace progsig {
/// Maps exact names to indices; a duplicated name maps to its first index. `names` must outlive this object.
class NameIndex {
public:
    explicit NameIndex(const Names& names);
    explicit NameIndex(Names&&) = delete;
    /// Returns the index of `name`, or `invalid_index`.
    [[nodiscard]] size_t find(std::string_view name) const;
    [[nodiscard]] bool contains(std::string_view name) const { return find(name) != invalid_index; }
    /// Returns one index, or `invalid_index`, per requested name.
    [[nodiscard]] Indices find_each(const Names& requested) const;
    /// Returns the indices of the requested names that exist, in the requested order.
    [[nodiscard]] Indices find_present(const Names& requested) const;

private:
    std::unordered_map<std::string_view, size_t> indices_;
};

/// Both preserve the order of first occurrence and remove duplicates.
[[nodiscard]] Names intersect_names(const Names& first, const Names& second);
[[nodiscard]] Names compute_name_union(const Names& first, const Names& second);

/// The first item whose `name` member is `name`, or null.
template <class Items>
[[nodiscard]] auto find_by_name(Items& items, std::string_view name) -> decltype(&*items.begin()) {
    for (auto& item : items)
        if (item.name == name) return &item;
    return nullptr;
}

/// The `name` member of each item.
template <class Items>
[[nodiscard]] Names get_names(const Items& items) {
    Names names;
    for (const auto& item : items) names.emplace_back(item.name);
    return names;
}
}  // namespace progsig
