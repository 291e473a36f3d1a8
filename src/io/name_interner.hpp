#pragma once
#include <unordered_map>
#include "core/types.hpp"

namespace progsig {
/// Assigns each name an index, in order of first appearance.
class NameInterner {
public:
    size_t intern_name(const std::string& name) {
        const auto [entry, inserted] = indices_.try_emplace(name, names_.size());
        if (inserted) names_.push_back(name);
        return entry->second;
    }
    [[nodiscard]] const Names& names() const { return names_; }

private:
    Names names_;
    std::unordered_map<std::string, size_t> indices_;
};
}  // namespace progsig
