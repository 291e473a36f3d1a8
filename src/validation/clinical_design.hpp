#pragma once
#include "validation/evaluation_cohort.hpp"
#include "validation/validate.hpp"

namespace progsig {
/// Encodes clinical variables as the columns of a design matrix. Levels are matched by name, so a design built in one
/// cohort can be applied to another.
class ClinicalDesign {
public:
    struct Term {
        enum Kind { numeric, trend, indicator };
        Kind kind = numeric;
        std::string variable_name;
        std::string level;      // "per unit", "per step", or the level of an indicator
        std::string reference;  // the reference level of an indicator
        Names levels;           // the variable's levels that are known to the design
    };

    /// A variable's reference is its first observed level. A constant variable has no term.
    ClinicalDesign(const std::vector<ClinicalVariable>& variables, ValidateOptions::OrdinalCoding ordinal_coding);

    [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
    /// Returns the variables that have a term.
    [[nodiscard]] Names get_variable_names() const;
    /// Returns the indices of one variable's terms.
    [[nodiscard]] Indices get_term_indices(std::string_view variable_name) const;
    /// Returns patients x terms, with NaN for a missing value or a level that is unknown to the design.
    [[nodiscard]] Matrix encode_variables(const std::vector<ClinicalVariable>& variables, size_t patient_count) const;

private:
    std::vector<Term> terms_;
};

/// Returns the patients with no missing value in `variable_names`.
[[nodiscard]] EvaluationCohort select_complete_cases(const EvaluationCohort& cohort, const Names& variable_names);
/// x times the weights, summed column by column so that equal rows give exactly equal values and count as ties.
[[nodiscard]] Vector sum_weighted_columns(const Matrix& x, Values weights);
/// Returns `x` with `column` appended.
[[nodiscard]] Matrix append_predictor(Matrix x, Values column);
}  // namespace progsig
