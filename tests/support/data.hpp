#pragma once
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/types.hpp"

/// Skips the test unless the real data sets are available.
#define NEEDS_REAL_DATA()                              \
    if (::progsig::testing::get_data_path("").empty()) \
    GTEST_SKIP() << "PROGSIG_DATA is not set, so there is no real data"

/// Expects `statement` to throw `Type` with a message that contains `part`.
#define EXPECT_ERROR(statement, Type, part) \
    EXPECT_THAT([&] { (void)(statement); }, ::testing::ThrowsMessage<Type>(::testing::HasSubstr(part)))

namespace progsig::testing {
/// Returns the absolute path of a file under PROGSIG_DATA; empty if that variable is not set.
[[nodiscard]] std::string get_data_path(const std::string& relative_path);

/// Succeeds if the lengths are equal and each value is within `tolerance` of the expected one, or both are NaN.
[[nodiscard]] ::testing::AssertionResult are_all_near(Values actual, const Vector& expected, double tolerance);

[[nodiscard]] std::string read_file_text(const std::string& path);

/// A new temporary directory, which the destructor removes.
class TemporaryDirectory {
public:
    TemporaryDirectory();
    ~TemporaryDirectory();
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    [[nodiscard]] std::string get_path(const std::string& name = {}) const { return directory_ + "/" + name; }
    /// Returns the file's path.
    std::string write_file(const std::string& name, std::string_view text) const;

private:
    std::string directory_;
};
}  // namespace progsig::testing
