#pragma once
#include "core/cohort.hpp"
#include "omics/differential.hpp"

namespace progsig {
class Options;

/// Defines the case and control groups and the test design.
struct ComparisonDesign {
    std::string group_variable;       // a clinical variable; empty = tumours against normals
    Names cases;                      // its case levels; empty = all that are not controls, or the last of two
    Names controls;                   // empty = all that are not cases
    double case_threshold = missing;  // for a numeric variable, the minimum value of a case
    bool paired = false;              // tumours against the normals of the same patients
    std::string block_variable;       // a clinical variable within whose levels samples are compared
    double min_detected = 0;
    VarianceModel variance = VarianceModel::automatic;
};
void declare_options(Options& options, ComparisonDesign& comparison);
/// Declares only the keys `by`, `cases`, `controls` and `from`.
void declare_group_options(Options& options, ComparisonDesign& comparison);

/// The case and control samples of a cohort, with their contrast.
struct SampleGroups {
    Assay assay;  // only the samples of the two groups
    Contrast contrast;
    std::string case_label;  // display name
    std::string control_label;
};
[[nodiscard]] SampleGroups make_sample_groups(const Cohort& cohort, const std::string& assay,
                                              const ComparisonDesign& comparison);
}  // namespace progsig
