#pragma once
#include <optional>

#include "core/matrix.hpp"

// The only wrapper of OpenBLAS and its LAPACK. Every call runs single-threaded on the calling thread.
namespace progsig {
enum class Transpose { no, yes };

/// c (m x n) = alpha op(a) op(b) + beta c on column-major blocks; op(a) is m x k, and ld* are the column strides.
template <class Real>  // float or double
void gemm(Transpose transpose_a, Transpose transpose_b, size_t m, size_t n, size_t k, Real alpha, const Real* a,
          size_t lda, const Real* b, size_t ldb, Real beta, Real* c, size_t ldc);

/// op(a) op(b).
[[nodiscard]] Matrix multiply_matrix(const Matrix& a, const Matrix& b, Transpose transpose_a = Transpose::no,
                                     Transpose transpose_b = Transpose::no);
/// op(a) x.
[[nodiscard]] Vector multiply_matrix(const Matrix& a, Values x, Transpose transpose_a = Transpose::no);
/// target += factor * source, over the length of target.
void add_scaled_vector(std::span<double> target, double factor, Values source);
/// a'a, or a a' when transposed, at half the cost of a general product.
[[nodiscard]] Matrix compute_gram_matrix(const Matrix& a, Transpose transpose = Transpose::no);

/// The factor L of a symmetric positive definite matrix L L'.
class Cholesky {
public:
    /// Reads the lower triangle. Empty if the matrix is not positive definite.
    [[nodiscard]] static std::optional<Cholesky> from_matrix(Matrix symmetric);
    [[nodiscard]] Vector solve(Values rhs) const;
    [[nodiscard]] Matrix solve(Matrix rhs) const;
    [[nodiscard]] Matrix compute_inverse() const;
    /// L is in the lower triangle; the upper one is not cleared.
    [[nodiscard]] const Matrix& factor() const { return factor_; }

private:
    explicit Cholesky(Matrix factor) : factor_(std::move(factor)) {}
    Matrix factor_;
};

struct EigenSystem {
    Vector values;   // descending
    Matrix vectors;  // one per column, of unit length, each with a non-negative sum
};
/// The `count` largest eigenvalues of a symmetric matrix (all by default).
[[nodiscard]] EigenSystem compute_symmetric_eigensystem(Matrix symmetric, size_t count = invalid_index);

/// Returns the b that minimises |a b - rhs|, column by column; the minimum-norm solution if a is rank-deficient.
[[nodiscard]] Matrix solve_least_squares(Matrix a, const Matrix& rhs);
}  // namespace progsig
