#pragma once
#include <optional>

#include "core/execution_context.hpp"

namespace progsig::testing {
/// Returns function(), called in a context of at most `thread_count` threads.
template <class Function>
[[nodiscard]] auto call_with_threads(std::size_t thread_count, const Function& function) {
    std::optional<decltype(function())> result;
    ExecutionContext({.thread_count = thread_count}).run([&] { result.emplace(function()); });
    return std::move(result).value();
}
}  // namespace progsig::testing
