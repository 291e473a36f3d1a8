#include "stats/linear_algebra.hpp"

#include <cblas.h>

#include <algorithm>

#include "core/blas_threads.hpp"
#include "core/errors.hpp"
#include "stats/summary.hpp"

// LAPACK's Fortran interface; each trailing size_t is the length of a character argument.
extern "C" {
void dpotrf_(const char*, const int*, double*, const int*, int*, size_t);
void dpotrs_(const char*, const int*, const int*, const double*, const int*, double*, const int*, int*, size_t);
void dsyevr_(const char*, const char*, const char*, const int*, double*, const int*, const double*, const double*,
             const int*, const int*, const double*, int*, double*, double*, const int*, int*, double*, const int*, int*,
             const int*, int*, size_t, size_t, size_t);
void dgelsy_(const int*, const int*, const int*, double*, const int*, double*, const int*, int*, const double*, int*,
             double*, const int*, int*);
}

namespace progsig {
namespace {
CBLAS_TRANSPOSE to_blas_transpose(Transpose transpose) {
    return transpose == Transpose::yes ? CblasTrans : CblasNoTrans;
}

int get_leading_dimension(size_t row_count) {
    return static_cast<int>(std::max<size_t>(row_count, 1));
}

size_t get_op_row_count(const Matrix& a, Transpose transpose) {
    return transpose == Transpose::yes ? a.column_count() : a.row_count();
}

size_t get_op_column_count(const Matrix& a, Transpose transpose) {
    return transpose == Transpose::yes ? a.row_count() : a.column_count();
}
}  // namespace

template <class Real>
void gemm(Transpose transpose_a, Transpose transpose_b, size_t m, size_t n, size_t k, Real alpha, const Real* a,
          size_t lda, const Real* b, size_t ldb, Real beta, Real* c, size_t ldc) {
    const auto call_routine = [&](auto routine) {
        routine(CblasColMajor, to_blas_transpose(transpose_a), to_blas_transpose(transpose_b), m, n, k, alpha, a,
                get_leading_dimension(lda), b, get_leading_dimension(ldb), beta, c, get_leading_dimension(ldc));
    };
    const SerialBlasScope serial_blas;
    if constexpr (std::is_same_v<Real, float>)
        call_routine(cblas_sgemm);
    else
        call_routine(cblas_dgemm);
}
template void gemm(Transpose, Transpose, size_t, size_t, size_t, float, const float*, size_t, const float*, size_t,
                   float, float*, size_t);
template void gemm(Transpose, Transpose, size_t, size_t, size_t, double, const double*, size_t, const double*, size_t,
                   double, double*, size_t);

Matrix multiply_matrix(const Matrix& a, const Matrix& b, Transpose transpose_a, Transpose transpose_b) {
    Matrix c(get_op_row_count(a, transpose_a), get_op_column_count(b, transpose_b));
    gemm(transpose_a, transpose_b, c.row_count(), c.column_count(), get_op_column_count(a, transpose_a), 1.0,
         a.values().data(), a.row_count(), b.values().data(), b.row_count(), 0.0, c.values().data(), c.row_count());
    return c;
}

Vector multiply_matrix(const Matrix& a, Values x, Transpose transpose_a) {
    Vector product(get_op_row_count(a, transpose_a));
    const SerialBlasScope serial_blas;
    cblas_dgemv(CblasColMajor, to_blas_transpose(transpose_a), a.row_count(), a.column_count(), 1, a.values().data(),
                get_leading_dimension(a.row_count()), x.data(), 1, 0, product.data(), 1);
    return product;
}

void add_scaled_vector(std::span<double> target, double factor, Values source) {
    for (size_t i = 0; i < target.size(); ++i) target[i] += factor * source[i];
}

Matrix compute_gram_matrix(const Matrix& a, Transpose transpose) {
    const size_t size = get_op_column_count(a, transpose);
    Matrix c(size, size);
    const SerialBlasScope serial_blas;
    cblas_dsyrk(CblasColMajor, CblasLower, transpose == Transpose::yes ? CblasNoTrans : CblasTrans, size,
                get_op_row_count(a, transpose), 1, a.values().data(), get_leading_dimension(a.row_count()), 0,
                c.values().data(), get_leading_dimension(size));
    for (size_t j = 0; j < size; ++j)
        for (size_t i = 0; i < j; ++i) c(i, j) = c(j, i);
    return c;
}

std::optional<Cholesky> Cholesky::from_matrix(Matrix symmetric) {
    const int size = symmetric.row_count();
    const int leading_dimension = get_leading_dimension(size);
    int status = 0;
    const SerialBlasScope serial_blas;
    dpotrf_("L", &size, symmetric.values().data(), &leading_dimension, &status, 1);
    if (status != 0 || (size > 0 && !std::isfinite(symmetric.values().back()))) return std::nullopt;
    return Cholesky(std::move(symmetric));
}

Matrix Cholesky::solve(Matrix rhs) const {
    const int size = factor_.row_count();
    const int leading_dimension = get_leading_dimension(size);
    const int rhs_count = rhs.column_count();
    int status = 0;
    const SerialBlasScope serial_blas;
    dpotrs_("L", &size, &rhs_count, factor_.values().data(), &leading_dimension, rhs.values().data(),
            &leading_dimension, &status, 1);
    return rhs;
}

Vector Cholesky::solve(Values rhs) const {
    const Matrix solution = solve(Matrix(rhs.size(), 1, Vector(rhs.begin(), rhs.end())));
    return {solution.values().begin(), solution.values().end()};
}

Matrix Cholesky::compute_inverse() const {
    Matrix identity(factor_.row_count(), factor_.row_count());
    for (size_t j = 0; j < identity.row_count(); ++j) identity(j, j) = 1;
    return solve(std::move(identity));
}

EigenSystem compute_symmetric_eigensystem(Matrix symmetric, size_t count) {
    const int size = symmetric.row_count();
    count = std::min(count, symmetric.row_count());
    if (count == 0) return {};
    const int first_index = size - static_cast<int>(count) + 1;
    const double zero = 0;
    Vector values(size);
    Matrix vectors(size, count);
    const int work_size = 70 * size;
    const int integer_size = 10 * size;
    Vector work(work_size);
    std::vector<int> integer_work(integer_size);
    std::vector<int> support(2 * symmetric.row_count());
    int eigenvalue_count = 0;
    int status = 0;
    const SerialBlasScope serial_blas;
    dsyevr_("V", "I", "L", &size, symmetric.values().data(), &size, &zero, &zero, &first_index, &size, &zero,
            &eigenvalue_count, values.data(), vectors.values().data(), &size, support.data(), work.data(), &work_size,
            integer_work.data(), &integer_size, &status, 1, 1, 1);
    if (status != 0) throw FitError("the eigenvalues did not converge");

    Indices descending = make_index_range(count);
    std::reverse(descending.begin(), descending.end());
    EigenSystem system{select_elements(values, descending), vectors.select_columns(descending)};
    for (size_t j = 0; j < count; ++j)
        if (compute_sum(system.vectors.column(j)) < 0)
            for (double& entry : system.vectors.column(j)) entry = -entry;
    return system;
}

Matrix solve_least_squares(Matrix a, const Matrix& rhs) {
    const int row_count = a.row_count();
    const int column_count = a.column_count();
    const int rhs_count = rhs.column_count();
    const int leading_dimension = get_leading_dimension(row_count);
    const int padded_row_count = get_leading_dimension(std::max(row_count, column_count));
    Matrix solution = rhs;
    solution.append_rows(Matrix(padded_row_count - row_count, rhs_count));
    constexpr double rank_tolerance = 1e-10;  // reciprocal condition number below which columns count as dependent
    const int work_size = 70 * (column_count + rhs_count + 1);
    Vector work(work_size);
    std::vector<int> pivots(column_count);
    int rank = 0;
    int status = 0;
    const SerialBlasScope serial_blas;
    dgelsy_(&row_count, &column_count, &rhs_count, a.values().data(), &leading_dimension, solution.values().data(),
            &padded_row_count, pivots.data(), &rank_tolerance, &rank, work.data(), &work_size, &status);
    return solution.select_rows(make_index_range(column_count));
}
}  // namespace progsig
