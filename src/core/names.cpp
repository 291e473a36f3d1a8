#include "core/names.hpp"

namespace progsig {
NameIndex::NameIndex(const Names& names) {
    indices_.reserve(names.size());
    for (size_t i = 0; i < names.size(); ++i) indices_.emplace(names[i], i);
}

size_t NameIndex::find(std::string_view name) const {
    const auto match = indices_.find(name);
    return match == indices_.end() ? invalid_index : match->second;
}

Indices NameIndex::find_each(const Names& requested) const {
    Indices indices;
    indices.reserve(requested.size());
    for (const std::string& name : requested) indices.push_back(find(name));
    return indices;
}

Indices NameIndex::find_present(const Names& requested) const {
    Indices indices = find_each(requested);
    std::erase(indices, invalid_index);
    return indices;
}

Names intersect_names(const Names& first, const Names& second) {
    const NameIndex first_index(first);
    const NameIndex second_index(second);
    return select_elements(first, find_indices(first.size(), [&](size_t i) {
                               return first_index.find(first[i]) == i && second_index.contains(first[i]);
                           }));
}

Names compute_name_union(const Names& first, const Names& second) {
    Names combined = first;
    append(combined, second);
    return intersect_names(combined, combined);
}
}  // namespace progsig
