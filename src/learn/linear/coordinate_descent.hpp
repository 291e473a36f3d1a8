#pragma once
#include "core/matrix.hpp"

namespace progsig {
/// The per-lane parameters of a coordinate descent; one entry per lane.
struct LanePenalties {
    Vector curvature;  // c
    Vector lasso;      // l1
    Vector ridge;      // l2
};

/// In each lane, maximises g's - c s'Hs / 2 - l1 |b + s|_1 - l2 |b + s|^2 / 2 over the step s by cyclic coordinate
/// descent (Friedman, Hastie and Tibshirani 2010), leaving b + s in `coefficients` and g - c H s in `gradient`.
/// Both are lanes x features, with a lane count divisible by 4. Only the leading features that H covers are updated;
/// the first `unpenalised_count` have no penalty. Stops when a sweep gains less than about `tolerance` in every lane.
void run_coordinate_descent(const Matrix& hessian, size_t unpenalised_count, const LanePenalties& penalties,
                            double tolerance, Matrix& coefficients, Matrix& gradient);
}  // namespace progsig
