#pragma once
#include "learn/folds.hpp"
#include "learn/learner.hpp"

// Preprocessing and postprocessing shared by the linear learners.
namespace progsig {
/// The columns that vary within a stratum, centred within each stratum.
struct CentredDesign {
    Matrix x;                          // patients x varying columns
    Indices column_indices;            // their indices in the training set, ascending
    Vector sd;                         // of each original column, with n - 1 in the denominator
    Vector divisor;                    // the divisor applied to each column
    size_t covariate_count = 0;        // the number of leading clinical columns
    size_t original_column_count = 0;  // the number of columns in the training set

    [[nodiscard]] size_t gene_count() const { return x.column_count() - covariate_count; }
    /// Divides each column by `factor` times its sd; `to_original_coefficients` undoes that.
    void standardise_columns(double factor = 1);
    /// Converts coefficients of these columns to coefficients of the training set's columns.
    [[nodiscard]] Vector to_original_coefficients(Values coefficients) const;
};

/// Throws FitError if no gene varies. `stratum` may be empty.
[[nodiscard]] CentredDesign make_centred_design(const Matrix& x, const Indices& stratum, size_t covariate_count);
/// Overload that also throws FitError if there are fewer than two events.
[[nodiscard]] CentredDesign make_centred_design(const TrainingSet& data);

/// The folds in which every linear learner is tuned.
[[nodiscard]] Folds make_tuning_folds(const Survival& y, const LearnOptions& options);

/// Orthonormal directions, features x at most `count`, by descending variance in x; none has zero variance.
/// A fit with a ridge penalty lies in their span, which has no more dimensions than there are rows.
[[nodiscard]] Matrix compute_principal_axes(const Matrix& x, size_t count = invalid_index);
/// Returns solve(x), the weights of such a fit, computed on the principal axes if x has more columns than rows.
[[nodiscard]] Vector solve_in_row_space(const Matrix& x, const std::function<Vector(const Matrix&)>& solve);

/// first, first + 1, ..., end - 1.
[[nodiscard]] Indices make_index_interval(size_t first, size_t end);
/// The columns of `left`, then those of `right`.
[[nodiscard]] Matrix concatenate_columns(const Matrix& left, const Matrix& right);

/// Has a point for each of `errors`. `standard_errors` may be empty.
[[nodiscard]] TuningCurve make_tuning_curve(std::string_view parameter, Values values, Values errors,
                                            Values standard_errors, Values feature_counts, size_t selected_index);

/// The number of non-zero coefficients after the first `covariate_count`.
[[nodiscard]] size_t count_selected_genes(Values coefficients, size_t covariate_count);
}  // namespace progsig
