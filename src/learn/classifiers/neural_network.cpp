#include <algorithm>
#include <deque>
#include <ranges>

#include "core/random.hpp"
#include "learn/classifiers/classifier.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

// One hidden layer of logistic units and a logistic output (Ripley 1996). The loss is the cross-entropy summed over
// patients, plus decay times the sum of the squared weights, offsets included.
namespace progsig {
namespace {
/// The weights are packed: each unit's inputs, then the units' offsets, their outputs, and the intercept.
class NetworkLoss {
public:
    NetworkLoss(const LabelledSet& data, size_t unit_count, double decay)
        : data_(data),
          unit_count_(unit_count),
          input_weight_count_(unit_count * data.x.column_count()),
          decay_(decay),
          hidden_(data.x.row_count(), unit_count) {}

    [[nodiscard]] size_t size() const { return input_weight_count_ + 2 * unit_count_ + 1; }

    [[nodiscard]] NetworkScorer unpack_weights(const Vector& w) const {
        const auto offsets = w.begin() + input_weight_count_;
        return {NetworkScorer::Unit::logistic, Matrix(data_.x.column_count(), unit_count_, Vector(w.begin(), offsets)),
                Vector(offsets, offsets + unit_count_), Vector(offsets + unit_count_, w.end() - 1), w.back()};
    }

    double operator()(const Vector& w, Vector& gradient) {
        const size_t n = data_.x.row_count();
        const size_t p = data_.x.column_count();
        const double* x = data_.x.values().data();
        double* hidden = hidden_.values().data();
        gemm(Transpose::no, Transpose::no, n, unit_count_, p, 1.0, x, n, w.data(), p, 0.0, hidden, n);
        Vector output(n, w.back());
        for (size_t k = 0; k < unit_count_; ++k)
            for (size_t i = 0; i < n; ++i) {
                hidden_(i, k) = 1 / (1 + std::exp(-hidden_(i, k) - w[input_weight_count_ + k]));
                output[i] += w[input_weight_count_ + unit_count_ + k] * hidden_(i, k);
            }
        double loss = decay_ * compute_dot_product(w, w);
        for (size_t i = 0; i < n; ++i) {
            const double odds = std::exp(-std::abs(output[i]));
            loss += std::log(1 + odds) + std::max(output[i], 0.0) - data_.is_case[i] * output[i];
            output[i] = (output[i] > 0 ? 1 : odds) / (1 + odds) - data_.is_case[i];  // now the loss's derivative
        }
        for (size_t j = 0; j < w.size(); ++j) gradient[j] = 2 * decay_ * w[j];
        gradient.back() += compute_sum(output);
        for (size_t k = 0; k < unit_count_; ++k) {
            gradient[input_weight_count_ + unit_count_ + k] += compute_dot_product(output, hidden_.column(k));
            const double output_weight = w[input_weight_count_ + unit_count_ + k];
            for (size_t i = 0; i < n; ++i) hidden_(i, k) *= (1 - hidden_(i, k)) * output_weight * output[i];
            gradient[input_weight_count_ + k] += compute_sum(hidden_.column(k));
        }
        gemm(Transpose::yes, Transpose::no, p, unit_count_, n, 1.0, x, n, hidden, n, 1.0, gradient.data(), p);
        return loss;
    }

private:
    const LabelledSet& data_;
    size_t unit_count_;
    size_t input_weight_count_;
    double decay_;
    Matrix hidden_;
};

Vector compute_scaled_sum(Vector x, double factor, const Vector& y) {
    add_scaled_vector(x, factor, y);
    return x;
}

/// Limited-memory BFGS with backtracking (Nocedal 1980).
Vector minimise_network_loss(NetworkLoss& loss, Vector w) {
    constexpr size_t max_iteration_count = 100;
    constexpr size_t history_size = 8;
    struct CorrectionPair {
        Vector step;
        Vector gradient_change;
        double curvature = 0;
        double alpha = 0;
    };
    std::deque<CorrectionPair> history;  // the latest first
    Vector gradient(w.size());
    double value = loss(w, gradient);
    double scale = 1 / std::sqrt(1 + compute_dot_product(gradient, gradient));
    for (size_t iteration = 0; iteration < max_iteration_count; ++iteration) {
        Vector ascent_direction = gradient;
        for (CorrectionPair& pair : history) {
            pair.alpha = compute_dot_product(pair.step, ascent_direction) / pair.curvature;
            add_scaled_vector(ascent_direction, -pair.alpha, pair.gradient_change);
        }
        for (double& entry : ascent_direction) entry *= scale;
        for (const auto& pair : std::views::reverse(history)) {
            const double correction =
                pair.alpha - compute_dot_product(pair.gradient_change, ascent_direction) / pair.curvature;
            add_scaled_vector(ascent_direction, correction, pair.step);
        }
        const double slope = compute_dot_product(ascent_direction, gradient);
        Vector next;
        Vector next_gradient(w.size());
        for (double step_length = 1;; step_length /= 2) {
            if (!(step_length * slope > 1e-7 * value)) return w;
            next = compute_scaled_sum(w, -step_length, ascent_direction);
            if (const double next_value = loss(next, next_gradient); next_value <= value - 1e-4 * step_length * slope) {
                value = next_value;
                break;
            }
        }
        CorrectionPair pair{compute_scaled_sum(next, -1, w), compute_scaled_sum(next_gradient, -1, gradient)};
        pair.curvature = compute_dot_product(pair.step, pair.gradient_change);
        if (pair.curvature > 0) {
            scale = pair.curvature / compute_dot_product(pair.gradient_change, pair.gradient_change);
            history.push_front(std::move(pair));
            history.resize(std::min(history.size(), history_size));
        } else {
            history.clear();
            scale *= 2;
        }
        w = std::move(next);
        gradient = std::move(next_gradient);
    }
    return w;
}
}  // namespace

Fit fit_neural_network(const LabelledSet& data, const ClassifierOptions& options, const LearnOptions& learn) {
    const auto train_network = [&](const LabelledSet& subset, double decay) -> Scorer {
        NetworkLoss loss(subset, options.network_unit_count, decay);
        Random random(learn.seed, "neural network");
        Vector start(loss.size());
        const size_t input_weight_count = options.network_unit_count * subset.x.column_count();
        for (size_t j = 0; j < start.size(); ++j)
            start[j] = random.draw_normal() / (j < input_weight_count ? std::sqrt(subset.x.column_count()) : 1);
        return loss.unpack_weights(minimise_network_loss(loss, std::move(start)));
    };
    return make_classifier_fit(
        train_network(data, tune_classifier(data, options.network_decay, learn.seed, train_network)),
        data.x.column_count());
}
}  // namespace progsig
