#include "stats/count_tests.hpp"

#include <algorithm>

#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
constexpr double log_probability_tolerance = 1e-7;  // log probabilities this close differ only by rounding

/// A table without its empty rows and columns.
struct CountTable {
    Matrix counts;
    Vector row_totals;
    Vector column_totals;

    explicit CountTable(const Matrix& raw_counts) {
        const auto select_nonempty = [](size_t margin_size, const auto& get_slice, Vector& totals) {
            Indices selected_indices =
                find_indices(margin_size, [&](size_t i) { return compute_sum(get_slice(i)) > 0; });
            for (const size_t i : selected_indices) totals.push_back(compute_sum(get_slice(i)));
            return selected_indices;
        };
        counts = raw_counts
                     .select_rows(select_nonempty(
                         raw_counts.row_count(), [&](size_t i) { return raw_counts.copy_row(i); }, row_totals))
                     .select_columns(select_nonempty(
                         raw_counts.column_count(), [&](size_t j) { return raw_counts.column(j); }, column_totals));
    }
    [[nodiscard]] double compute_total() const { return compute_sum(row_totals); }
    [[nodiscard]] double compute_expected_count(size_t i, size_t j) const {
        return row_totals[i] * column_totals[j] / compute_total();
    }
    [[nodiscard]] size_t get_min_dimension() const { return std::min(counts.row_count(), counts.column_count()); }
    [[nodiscard]] bool is_two_by_two() const { return counts.row_count() == 2 && counts.column_count() == 2; }
};

/// The distribution of the number of successes in `draw_count` draws without replacement.
struct Hypergeometric {
    size_t minimum;
    Vector log_probabilities;  // of minimum, minimum + 1, ...

    Hypergeometric(size_t success_count, size_t population_size, size_t draw_count)
        : minimum(draw_count - std::min(draw_count, population_size - success_count)) {
        const double failure_count = population_size - success_count;
        log_probabilities.push_back(compute_log_binomial(success_count, minimum) +
                                    compute_log_binomial(failure_count, draw_count - minimum) -
                                    compute_log_binomial(population_size, draw_count));
        for (size_t count = minimum; count < std::min(success_count, draw_count); ++count) {
            const double k = count;
            log_probabilities.push_back(
                log_probabilities.back() +
                std::log((success_count - k) * (draw_count - k) / ((k + 1) * (failure_count - draw_count + k + 1))));
        }
    }

    /// Returns the expectation of function(count) under the noncentral distribution with odds ratio exp(log_odds).
    template <class Function>
    [[nodiscard]] double compute_expectation(Function function, double log_odds = 0) const {
        double max_log_weight = -infinity;
        for (size_t k = 0; k < log_probabilities.size(); ++k)
            max_log_weight = std::max(max_log_weight, log_probabilities[k] + k * log_odds);
        double weighted = 0;
        double total = 0;
        for (size_t k = 0; k < log_probabilities.size(); ++k) {
            const double probability = std::exp(log_probabilities[k] + k * log_odds - max_log_weight);
            weighted += probability * function(minimum + k);
            total += probability;
        }
        return weighted / total;
    }

    /// Returns the odds ratio at which the expectation of an increasing function(count) equals `target`.
    template <class Function>
    [[nodiscard]] double solve_odds_ratio(Function function, double target) const {
        double log_odds = 0;
        for (int halving_count = 0; halving_count < 40; ++halving_count)
            log_odds += std::ldexp(compute_expectation(function, log_odds) < target ? 16 : -16, -halving_count);
        return std::exp(log_odds);
    }
};

TestResult run_fisher_2x2_test(const CountTable& table) {
    const Hypergeometric distribution(table.row_totals[0], table.compute_total(), table.column_totals[0]);
    const auto observed = static_cast<size_t>(table.counts(0, 0));
    const bool is_minimum = observed == distribution.minimum;
    const bool is_maximum = observed + 1 == distribution.minimum + distribution.log_probabilities.size();
    const double limit = distribution.log_probabilities[observed - distribution.minimum] + log_probability_tolerance;
    TestResult result{"Fisher", "odds ratio"};
    result.p = distribution.compute_expectation(
        [&](size_t k) { return distribution.log_probabilities[k - distribution.minimum] <= limit; });
    result.effect = is_minimum   ? 0
                    : is_maximum ? infinity
                                 : distribution.solve_odds_ratio([](size_t k) { return k; }, observed);
    result.lower = is_minimum ? 0 : distribution.solve_odds_ratio([&](size_t k) { return k >= observed; }, 0.025);
    result.upper = is_maximum ? infinity : distribution.solve_odds_ratio([&](size_t k) { return k > observed; }, 0.975);
    return result;
}

/// Enumerates every table with the given margins, cell by cell (Freeman and Halton 1951).
class TableEnumerator {
public:
    explicit TableEnumerator(const CountTable& table)
        : row_remainders_(table.row_totals.begin(), table.row_totals.end()),
          column_totals_(table.column_totals.begin(), table.column_totals.end()) {
        for (size_t k = 0; k <= table.compute_total(); ++k) log_factorial_.push_back(compute_log_gamma(k + 1.0));
        // The last column is determined by the others, so the largest is placed last.
        std::sort(column_totals_.begin(), column_totals_.end());
        double log_margin_term = -log_factorial_.back();
        for (const size_t total : row_remainders_) log_margin_term += log_factorial_[total];
        for (const size_t total : column_totals_) log_margin_term += log_factorial_[total];
        limit_ = log_margin_term + log_probability_tolerance;
        for (const double count : table.counts.values()) limit_ -= log_factorial_[static_cast<size_t>(count)];
        enumerate_cell(0, 0, column_totals_[0], log_margin_term);
    }
    [[nodiscard]] double get_p_value() const { return step_count_ < max_step_count ? std::min(p_, 1.0) : missing; }

private:
    static constexpr size_t max_step_count = 1'000'000;

    void enumerate_cell(size_t row, size_t column, size_t column_remainder, double log_probability) {
        if (++step_count_ >= max_step_count) return;
        if (column + 1 == column_totals_.size()) {
            for (const size_t row_remainder : row_remainders_) log_probability -= log_factorial_[row_remainder];
            if (log_probability <= limit_) p_ += std::exp(log_probability);
            return;
        }
        if (row == row_remainders_.size())
            return enumerate_cell(0, column + 1, column_totals_[column + 1], log_probability);
        size_t capacity_below = 0;
        for (size_t i = row + 1; i < row_remainders_.size(); ++i) capacity_below += row_remainders_[i];
        const size_t capacity = row_remainders_[row];
        for (size_t count = column_remainder - std::min(column_remainder, capacity_below);
             count <= std::min(column_remainder, capacity); ++count) {
            row_remainders_[row] = capacity - count;
            enumerate_cell(row + 1, column, column_remainder - count, log_probability - log_factorial_[count]);
        }
        row_remainders_[row] = capacity;
    }

    Indices row_remainders_;  // the unassigned part of each row total
    Indices column_totals_;
    Vector log_factorial_;
    double limit_ = 0;
    double p_ = 0;
    size_t step_count_ = 0;
};
}  // namespace

Matrix make_contingency_table(Values row_level, size_t row_count, Values column_level, size_t column_count) {
    Matrix counts(row_count, column_count);
    for (size_t i = 0; i < row_level.size(); ++i)
        if (!std::isnan(row_level[i]) && !std::isnan(column_level[i]))
            counts(static_cast<size_t>(row_level[i]), static_cast<size_t>(column_level[i])) += 1;
    return counts;
}

TestResult run_chi_squared_test(const Matrix& counts) {
    TestResult result{"chi-square", "Cramer's V"};
    const CountTable table(counts);
    if (table.get_min_dimension() < 2) return result;
    const double yates_correction = table.is_two_by_two() ? 0.5 : 0;
    double uncorrected_statistic = 0;
    result.statistic = 0;
    for (size_t j = 0; j < table.counts.column_count(); ++j)
        for (size_t i = 0; i < table.counts.row_count(); ++i) {
            const double expected = table.compute_expected_count(i, j);
            const double deviation = std::abs(table.counts(i, j) - expected);
            uncorrected_statistic += deviation * deviation / expected;
            result.statistic += std::pow(std::max(deviation - yates_correction, 0.0), 2) / expected;
        }
    result.p = compute_chi_squared_upper_p(result.statistic,
                                           (table.counts.row_count() - 1) * (table.counts.column_count() - 1));
    result.effect = std::sqrt(uncorrected_statistic / (table.compute_total() * (table.get_min_dimension() - 1)));
    return result;
}

TestResult run_fisher_test(const Matrix& counts) {
    const CountTable table(counts);
    if (table.is_two_by_two()) return run_fisher_2x2_test(table);
    if (table.get_min_dimension() < 2) return {"Fisher", "odds ratio"};
    return {"Fisher", "Cramer's V", missing, TableEnumerator(table).get_p_value(), run_chi_squared_test(counts).effect};
}

TestResult run_contingency_test(const Matrix& counts) {
    const CountTable table(counts);
    const auto find_minimum = [](const Vector& totals) { return *std::min_element(totals.begin(), totals.end()); };
    if (table.get_min_dimension() >= 2 &&
        find_minimum(table.row_totals) * find_minimum(table.column_totals) < 5 * table.compute_total()) {
        const TestResult exact = run_fisher_test(counts);
        if (!std::isnan(exact.p)) return exact;
    }
    return run_chi_squared_test(counts);
}

double compute_hypergeometric_upper_p(size_t observed_count, size_t success_count, size_t population_size,
                                      size_t draw_count) {
    return Hypergeometric(success_count, population_size, draw_count).compute_expectation([&](size_t k) {
        return k >= observed_count;
    });
}
}  // namespace progsig
