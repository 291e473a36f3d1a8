#include "support/resources.hpp"

#include <cstdlib>
#include <filesystem>

namespace progsig::testing {
void link_mirrored_resources(const TemporaryDirectory& temporary_directory) {
    std::filesystem::create_directory_symlink(get_data_path("resources/mirror"), temporary_directory.get_path("home"));
}

ScopedResourceHome::ScopedResourceHome(const std::string& directory) {
    if (const char* value = std::getenv("PROGSIG_HOME")) previous_value_ = value;
    setenv("PROGSIG_HOME", directory.c_str(), 1);
}

ScopedResourceHome::~ScopedResourceHome() {
    if (previous_value_)
        setenv("PROGSIG_HOME", previous_value_->c_str(), 1);
    else
        unsetenv("PROGSIG_HOME");
}
}  // namespace progsig::testing
