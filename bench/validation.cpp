// bench_validation METHOD: times one part of the validation stage on deterministic patient data, on one thread.
#include <print>

#include "core/format.hpp"
#include "io/output.hpp"
#include "measure.hpp"
#include "stats/summary.hpp"
#include "survival/concordance.hpp"
#include "survival/cut_point.hpp"
#include "survival/prediction_error.hpp"
#include "survival/time_roc.hpp"
#include "validation/published_signatures.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
/// As in peers/validation.R.
ScoredCohort make_bench_cohort(size_t patient_count, size_t gene_count, size_t cohort_number) {
    ScoredCohort scored{{format_text("C{}", cohort_number), Role::test}};
    Survival survival;
    Assay assay{.values = Matrix(patient_count, gene_count)};
    for (size_t g = 1; g <= gene_count; ++g) assay.features.push_back(format_text("G{}", g));
    for (size_t row = 0; row < patient_count; ++row) {
        const double i = row + 1 + 1000.0 * cohort_number;
        assay.samples.push_back(format_text("P{}", row));
        scored.score.push_back(std::sin(0.37 * i * i));
        survival.time.push_back(4 * std::exp(1.5 * std::sin(2.1 * i * i) - 0.6 * scored.score.back()));
        survival.event.push_back(row % 5 < 2 ? 1 : 0);
        for (size_t g = 1; g <= gene_count; ++g) assay.values(row, g - 1) = std::sin(i * i * (0.37 + 0.11 * g));
    }
    scored.cohort.patients = assay.samples;
    scored.cohort.endpoints = {{"os", survival}};
    scored.cohort.assays = {{"expression", assay}};
    scored.group = assign_risk_groups(scored.score, 0);
    return scored;
}

double time_published_signatures(const std::string& path) {
    std::string rows = "name\tgene\tcoefficient\n";
    for (size_t s = 0; s < 109; ++s)
        for (size_t g = 15 * s + 1; g <= 15 * s + 15; ++g) rows += format_text("S{}\tG{}\t{}\n", s, g, std::cos(g));
    write_file(path, rows);
    std::vector<ScoredCohort> cohorts;
    for (size_t cohort_number = 1; cohort_number <= 8; ++cohort_number)
        cohorts.push_back(make_bench_cohort(300, 2000, cohort_number));
    ValidationContext validation{{.signatures = path}};
    for (const ScoredCohort& scored : cohorts)
        validation.cohorts_with_follow_up.push_back(
            EvaluationCohort(scored).select_endpoint(scored.cohort.endpoints.front()));
    Results results;
    bench::measure_cpu_time([&] { results = compare_published_signatures(validation); });
    return compute_mean(results.table("published").filter_rows("cohort", "C1").numbers("difference"));
}

double time_statistic(std::string_view method) {
    const ScoredCohort scored = make_bench_cohort(20'000, 0, 0);
    const Survival& survival = scored.cohort.endpoints.front().survival;
    const auto run_method = [&] {
        if (method == "concordance") return compute_concordance(scored.score, survival).value;
        if (method == "cut-off") return find_optimal_cut_point(scored.score, survival).statistic;
        if (method != "auc" && method != "brier")
            throw std::invalid_argument("the methods are concordance, auc, brier, cut-off and published FILE");
        Vector survival_probabilities = scored.score;
        for (double& value : survival_probabilities) value = 0.8 - 0.1 * value;
        const Timeline timeline = make_pooled_timeline(survival);
        double total = 0;
        for (const double years : {1, 3, 5})
            total += (method == "auc" ? compute_time_dependent_auc(scored.score, Horizon(timeline, years))
                                      : compute_brier_score(survival_probabilities, Horizon(timeline, years)))
                         .value;
        return total / 3;
    };
    double result = 0;
    bench::measure_cpu_time([&] { result = run_method(); }, 21);
    return result;
}
}  // namespace
}  // namespace progsig

int main(int argc, char** argv) try {
    const std::string_view method = argc > 1 ? argv[1] : "";
    std::print("answer\t{:.6f}\n", method == "published" && argc == 3 ? progsig::time_published_signatures(argv[2])
                                                                      : progsig::time_statistic(method));
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
