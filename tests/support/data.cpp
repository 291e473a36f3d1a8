#include "support/data.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace progsig::testing {
std::string get_data_path(const std::string& relative_path) {
    const char* directory = std::getenv("PROGSIG_DATA");
    if (directory == nullptr || *directory == '\0') return {};
    return (std::filesystem::absolute(directory) / relative_path).string();
}

::testing::AssertionResult are_all_near(Values actual, const Vector& expected, double tolerance) {
    if (actual.size() != expected.size())
        return ::testing::AssertionFailure()
               << actual.size() << " values where " << expected.size() << " were expected";
    for (size_t i = 0; i < actual.size(); ++i) {
        const bool same = actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]));
        if (!same && !(std::abs(actual[i] - expected[i]) <= tolerance))
            return ::testing::AssertionFailure()
                   << "value " << i << " is " << actual[i] << ", expected " << expected[i];
    }
    return ::testing::AssertionSuccess();
}

std::string read_file_text(const std::string& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path);
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

TemporaryDirectory::TemporaryDirectory()
    : directory_((std::filesystem::temp_directory_path() / "progsig-test-XXXXXX").string()) {
    if (mkdtemp(directory_.data()) == nullptr) throw std::runtime_error("cannot create a temporary directory");
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(directory_, ignored);
}

std::string TemporaryDirectory::write_file(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories(std::filesystem::path(get_path(name)).parent_path());
    std::ofstream(get_path(name), std::ios::binary) << text;
    return get_path(name);
}
}  // namespace progsig::testing
