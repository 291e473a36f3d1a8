#include "learn/linear/design.hpp"

#include <algorithm>
#include <numeric>

#include "core/errors.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
void CentredDesign::standardise_columns(double factor) {
    for (size_t j = 0; j < x.column_count(); ++j) {
        divisor[j] = factor * sd[j];
        const double scale = 1 / divisor[j];
        for (double& value : x.column(j)) value *= scale;
    }
}

Vector CentredDesign::to_original_coefficients(Values coefficients) const {
    Vector original(original_column_count);
    for (size_t j = 0; j < column_indices.size(); ++j) original[column_indices[j]] = coefficients[j] / divisor[j];
    return original;
}

CentredDesign make_centred_design(const Matrix& x, const Indices& stratum, size_t covariate_count) {
    std::vector<Indices> members(stratum.empty() ? 1 : std::ranges::max(stratum) + 1);
    for (size_t i = 0; i < x.row_count(); ++i) members[stratum.empty() ? 0 : stratum[i]].push_back(i);

    CentredDesign design{.original_column_count = x.column_count()};
    Vector values;
    values.reserve(x.values().size());
    Vector centred(x.row_count());
    for (size_t j = 0; j < x.column_count(); ++j) {
        const Values column = x.column(j);
        bool is_varying = false;
        for (const Indices& row_indices : members) {
            double total = 0;
            for (const size_t i : row_indices) total += column[i];
            const double mean = total / static_cast<double>(std::max<size_t>(row_indices.size(), 1));
            for (const size_t i : row_indices) centred[i] = column[i] - mean;
            is_varying = is_varying || std::ranges::any_of(
                                           row_indices, [&](size_t i) { return column[i] != column[row_indices[0]]; });
        }
        if (!is_varying) continue;
        append(values, centred);
        design.column_indices.push_back(j);
        design.sd.push_back(compute_standard_deviation(column));
        if (j < covariate_count) ++design.covariate_count;
    }
    design.x = Matrix(x.row_count(), design.column_indices.size(), std::move(values));
    design.divisor.assign(design.column_indices.size(), 1);
    if (design.gene_count() == 0) throw FitError("no gene varies between the patients");
    return design;
}

CentredDesign make_centred_design(const TrainingSet& data) {
    if (data.y.event_count() < 2) throw FitError("there are fewer than two events");
    return make_centred_design(data.x, data.y.stratum, data.covariate_count);
}

Folds make_tuning_folds(const Survival& y, const LearnOptions& options) {
    return make_folds(y, options.fold_count, Random(options.seed, "tuning folds"));
}

Matrix compute_principal_axes(const Matrix& x, size_t count) {
    const bool is_wide = x.column_count() > x.row_count();
    const EigenSystem system =
        compute_symmetric_eigensystem(compute_gram_matrix(x, is_wide ? Transpose::yes : Transpose::no), count);
    const Indices selected_indices =
        find_indices(system.values.size(), [&](size_t k) { return system.values[k] > 1e-11 * system.values[0]; });
    if (!is_wide) return system.vectors.select_columns(selected_indices);
    Matrix axes = multiply_matrix(x, system.vectors.select_columns(selected_indices), Transpose::yes);
    for (const size_t k : selected_indices)
        for (double& entry : axes.column(k)) entry /= std::sqrt(system.values[k]);
    return axes;
}

Vector solve_in_row_space(const Matrix& x, const std::function<Vector(const Matrix&)>& solve) {
    if (x.column_count() <= x.row_count()) return solve(x);
    const Matrix axes = compute_principal_axes(x);
    return multiply_matrix(axes, solve(multiply_matrix(x, axes)));
}

Indices make_index_interval(size_t first, size_t end) {
    Indices range(end - first);
    std::iota(range.begin(), range.end(), first);
    return range;
}

Matrix concatenate_columns(const Matrix& left, const Matrix& right) {
    Vector values;
    values.reserve(left.values().size() + right.values().size());
    append(values, left.values());
    append(values, right.values());
    return {std::max(left.row_count(), right.row_count()), left.column_count() + right.column_count(),
            std::move(values)};
}

TuningCurve make_tuning_curve(std::string_view parameter, Values values, Values errors, Values standard_errors,
                              Values feature_counts, size_t selected_index) {
    TuningCurve curve{.parameter = std::string(parameter), .selected_index = selected_index};
    for (size_t k = 0; k < errors.size(); ++k)
        curve.add_point(values[k], errors[k], standard_errors.empty() ? missing : standard_errors[k],
                        feature_counts[k]);
    return curve;
}

size_t count_selected_genes(Values coefficients, size_t covariate_count) {
    return std::ranges::count_if(coefficients.subspan(covariate_count), [](double value) { return value != 0; });
}
}  // namespace progsig
