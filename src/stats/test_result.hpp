#pragma once
#include "core/types.hpp"

namespace progsig {
/// A two-sided test and its effect size. Inputs have no missing values. Where a test is undefined (too few values, or
/// zero variance) its numbers are `missing`; nothing is thrown.
struct TestResult {
    std::string_view test;     // such as "Wilcoxon rank-sum"
    std::string_view measure;  // the name of the effect size, such as "rank-biserial r"
    double statistic = missing;
    double p = missing;
    double effect = missing;
    double lower = missing;  // the effect's 95% interval, if it has one
    double upper = missing;
};
}  // namespace progsig
