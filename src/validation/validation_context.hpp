#pragma once
#include "validation/estimate_table.hpp"
#include "validation/validate.hpp"

namespace progsig {
/// The shared input of all validation analyses.
struct ValidationContext {
    ValidateOptions options;  // with default variable lists resolved and horizons ascending
    const Signature* signature = nullptr;
    std::uint64_t seed = 0;
    Names variable_names;  // the clinical variables of all cohorts
    std::vector<EvaluationCohort> cohorts;
    std::vector<EvaluationCohort> cohorts_with_follow_up;  // `survival` is their main endpoint

    /// The assay that holds the signature's genes.
    [[nodiscard]] std::string_view get_assay_name() const;
    /// Returns the end time of curves and integrals: the last horizon within some cohort's follow-up, or else the
    /// first.
    [[nodiscard]] double get_last_horizon() const;
    /// Returns the number of top-ranked features of `cohort` that are evaluated individually.
    [[nodiscard]] size_t get_single_gene_count(const EvaluationCohort& cohort) const;
};

/// The report's section for notes of this stage.
inline constexpr const char* validation_section_id = "validation";

/// Throws InputError if an option names a clinical variable, level or mutated gene that no cohort has.
void check_variable_options(const std::vector<const Cohort*>& cohorts, const ValidateOptions& options);
/// Adds mutation status, dichotomises the requested variables, and resolves the default variable lists.
[[nodiscard]] Results prepare_clinical_variables(ValidationContext& context);

/// Returns the variables in `names` that are not constant in `cohort`.
[[nodiscard]] std::vector<ClinicalVariable> select_nonconstant_variables(const EvaluationCohort& cohort,
                                                                         const Names& names);
/// Converts a numeric variable to the two levels "<= CUT" and "> CUT".
[[nodiscard]] ClinicalVariable dichotomise_variable(const ClinicalVariable& variable, double cut_off);

/// Splits "age=65" into "age" and "65". Without "=", `value` is empty.
struct VariableSetting {
    explicit VariableSetting(std::string_view text);
    std::string variable_name;
    std::string value;
};

/// Returns the pooled added value over the first variable whose name contains "stage", if it can be estimated.
[[nodiscard]] std::optional<AddedValue> estimate_added_value_over_stage(const ValidationContext& context);

/// Sets the column `fdr` from `p`: Benjamini-Hochberg, within rows that agree in `family_columns`.
[[nodiscard]] Table fill_fdr_column(Table table, std::initializer_list<ColumnSpec> family_columns);

/// The times at which a curve is drawn: 20 even steps up to the last horizon.
[[nodiscard]] inline Vector make_curve_times(double last_horizon) {
    Vector years(20);
    for (size_t k = 0; k < years.size(); ++k) years[k] = last_horizon * (k + 1) / years.size();
    return years;
}
}  // namespace progsig
