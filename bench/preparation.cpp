// bench_preparation METHOD: times one method on 20,000 genes x 200 deterministic samples, on one thread.
#include <print>

#include "measure.hpp"
#include "omics/combat.hpp"
#include "omics/differential.hpp"
#include "omics/normalise.hpp"
#include "omics/rank_aggregation.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// As in peers/preparation.R.
Assay make_bench_counts() {
    Assay counts{.values = Matrix(200, 20'000), .scale = Scale::counts};
    for (size_t g = 1; g <= counts.values.column_count(); ++g)
        for (size_t i = 1; i <= counts.values.row_count(); ++i)
            counts.values(i - 1, g - 1) =
                std::floor(std::exp2(2 + 9 * std::pow(std::sin(g), 2) + 1.5 * std::sin(g * i * i * 0.37 + i)));
    return counts;
}

double compute_mean_square(Values x) {
    return compute_dot_product(x, x) / x.size();
}

void time_preparation(std::string_view method) {
    const Assay counts = make_bench_counts();
    const Assay log_counts = to_log2_scale(counts);
    Contrast contrast;
    Indices batch;
    for (size_t i = 0; i < counts.values.row_count(); ++i) {
        contrast.group.push_back(i % 2 == 0 ? 1 : 0);
        if (method == "paired") contrast.block.push_back(i / 2);
        batch.push_back(i / 50);
    }
    std::vector<ChangeList> lists(6);
    for (size_t l = 0; l < lists.size(); ++l)
        for (size_t g = 1; g <= counts.values.column_count(); ++g) {
            lists[l].features.push_back(std::to_string(g));
            lists[l].change.push_back(std::sin(g * (l + 1) * (l + 1) * 0.37) + 2 * std::cos(g));
        }
    const auto run_method = [&] {
        if (method == "tmm") return compute_mean_square(compute_tmm_factors(counts.values));
        if (method == "quantile") return compute_mean_square(quantile_normalise(log_counts.values).values());
        if (method == "combat") return compute_mean_square(apply_combat(log_counts.values, batch).values());
        if (method == "trend" || method == "paired")
            return compute_mean_square(test_differential_expression(log_counts, contrast).t);
        if (method == "voom") return compute_mean_square(test_differential_expression(counts, contrast).t);
        if (method != "ranks")
            throw std::invalid_argument("the methods are tmm, quantile, combat, trend, paired, voom and ranks");
        Vector p;
        for (const AggregatedFeature& feature : aggregate_ranks(lists)) p.push_back(feature.p_up);
        return compute_mean_square(p);
    };
    double result = 0;
    bench::measure_cpu_time([&] { result = run_method(); });
    std::print("answer\tmean square {:.7g}\n", result);
}
}  // namespace
}  // namespace progsig

int main(int argc, char** argv) try {
    progsig::time_preparation(argc == 2 ? argv[1] : "");
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
