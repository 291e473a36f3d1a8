#pragma once
#include <optional>

#include "support/data.hpp"

namespace progsig::testing {
/// Makes every mirrored resource available to run_program(temporary_directory, ...). Call after NEEDS_REAL_DATA().
void link_mirrored_resources(const TemporaryDirectory& temporary_directory);

/// Sets PROGSIG_HOME of this process to `directory` (by default, the mirror) for the object's lifetime.
class ScopedResourceHome {
public:
    explicit ScopedResourceHome(const std::string& directory = get_data_path("resources/mirror"));
    ~ScopedResourceHome();
    ScopedResourceHome(const ScopedResourceHome&) = delete;
    ScopedResourceHome& operator=(const ScopedResourceHome&) = delete;

private:
    std::optional<std::string> previous_value_;
};
}  // namespace progsig::testing
