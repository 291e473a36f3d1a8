#pragma once
#include "study/spec/study.hpp"

namespace progsig {
struct StudyCohorts {
    std::vector<Cohort> development_cohorts;  // train and validate
    std::vector<Cohort> test_cohorts;
    Results results;
};
/// Checks that the steps' resources are installed, then reads, cleans and compares the cohorts.
[[nodiscard]] StudyCohorts load_study_cohorts(const StudySpec& study);
}  // namespace progsig
