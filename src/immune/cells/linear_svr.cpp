#include "immune/cells/linear_svr.hpp"

#include "stats/hinge_fit.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// With z = (w, b, epsilon), each row gives a hinge for each side of the tube: a_k = (+-x_i, +-1, 1), with the target
/// +-y_i. The n upper sides come first.
class SvrHingeProblem final : public HingeProblem {
public:
    SvrHingeProblem(const Matrix& design, Values y, double nu)
        : design_(design), n_(design.row_count()), d_(design.column_count()), scaled_(n_, d_) {
        penalised_count = d_ - 1;
        costs.resize(d_);
        costs.push_back(nu * n_);
        append(targets, y);
        for (const double value : y) targets.push_back(-value);
        initial_multiplier = nu / 2;
    }

    [[nodiscard]] Vector compute_margins(Values z) const override {
        const Vector fitted = multiply_matrix(design_, z.first(d_));
        Vector sides(2 * n_, z[d_]);
        add_scaled_vector({sides.data(), n_}, 1, fitted);
        add_scaled_vector({sides.data() + n_, n_}, -1, fitted);
        return sides;
    }

    [[nodiscard]] Vector multiply_transposed(Values v) const override {
        Vector difference(n_);
        for (size_t i = 0; i < n_; ++i) difference[i] = v[i] - v[n_ + i];
        Vector gathered = multiply_matrix(design_, difference, Transpose::yes);
        gathered.push_back(compute_sum(v));
        return gathered;
    }

    [[nodiscard]] Matrix compute_weighted_gram(Values weights) override {
        for (size_t j = 0; j < d_; ++j)
            for (size_t i = 0; i < n_; ++i) scaled_(i, j) = design_(i, j) * (weights[i] + weights[n_ + i]);
        Matrix normal(d_ + 1, d_ + 1);
        gemm(Transpose::yes, Transpose::no, d_, d_, n_, 1.0, design_.values().data(), n_, scaled_.values().data(), n_,
             0.0, normal.values().data(), d_ + 1);
        const Vector last_row = multiply_transposed(weights);
        for (size_t j = 0; j <= d_; ++j) normal(d_, j) = last_row[j];
        return normal;
    }

private:
    const Matrix& design_;
    size_t n_;
    size_t d_;
    Matrix scaled_;
};
}  // namespace

LinearSvr::LinearSvr(Matrix x) : design_(std::move(x)) {
    design_.append_column(Vector(design_.row_count(), 1));
}

SvrFit LinearSvr::fit(Values y, double nu) const {
    SvrHingeProblem problem(design_, y, nu);
    const Vector z = minimise_hinge_loss(problem);
    return {Vector(z.begin(), z.end() - 2), z[z.size() - 2], z.back()};
}
}  // namespace progsig
