// Measures the bias and coverage of `expected` against the saved model's C-index in 4,000 new simulated patients.
//   bench_calibration RULE [STUDIES]     RULE is a value of `choose`
#include <print>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/parallel.hpp"
#include "scoring/scoring.hpp"
#include "study/simulate/simulate.hpp"
#include "survival/concordance.hpp"
#include "training/survival_model.hpp"

using namespace progsig;

namespace {
struct CalibrationCase {
    NormalEstimate expected;
    double true_c_index = missing;
};

/// A study that yields no model has no estimate and does not count as positive.
CalibrationCase simulate_calibration_case(SimulateOptions options, const std::string& rule, size_t seed) {
    options.cohort_sizes.push_back(4000);
    SimulatedStudy study = simulate_study(options, seed);
    const Cohort population = std::move(study.cohorts.back());
    study.cohorts.pop_back();
    Settings settings =
        Settings::parse_toml(format_text("choose = '{}'\n{}", rule, rule == "pooled" ? "grid = []" : ""), rule);
    const ModelConfig config = read_model_config(settings, {}, seed);
    const Dataset data =
        add_features(make_outcome_dataset(study.cohorts, config.data), study.cohorts, config.data, nullptr);
    const TrainingPipeline pipeline{config, data};
    try {
        const ModelSelectionResult selection = select_model(pipeline, false);
        Results notes;
        const ScoredCohort scored = score_cohort(
            make_base_signature(pipeline, selection.get_saved_model(), selection.get_saved_fit()), population, notes);
        return {selection.expected_c_index,
                ConcordanceCounter(population.endpoints.front().survival).compute_c_index(scored.score)};
    } catch (const InputError&) {
        return {};
    }
}
}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2) throw InputError("usage: bench_calibration RULE [STUDIES]");
    const size_t study_count = argc > 2 ? std::stoul(argv[2]) : 200;
    std::print("signal\tcohorts\tmodels\ttrue_c\tbias\tbias_se\tcoverage\tpositive\n");
    for (const Vector& patients : {Vector{200, 100, 100, 100}, Vector{200}})
        for (const size_t effect_count : {0, 5}) {
            const SimulateOptions options{.cohort_sizes = patients,
                                          .gene_count = 60,
                                          .block_count = 3,
                                          .effect_count = effect_count,
                                          .effect_size = 0.3};
            Vector true_c_indices;
            Vector errors;
            double covered_count = 0;
            double positive_count = 0;
            for (const auto& [expected, true_c_index] : parallel_map(
                     study_count, [&](size_t s) { return simulate_calibration_case(options, argv[1], s + 1); })) {
                if (std::isnan(true_c_index)) continue;
                true_c_indices.push_back(true_c_index);
                errors.push_back(expected.value - true_c_index);
                covered_count +=
                    expected.get_lower_limit() <= true_c_index && true_c_index <= expected.get_upper_limit() ? 1 : 0;
                positive_count += expected.get_lower_limit() > 0.5 ? 1 : 0;
            }
            std::print("{}\t{}\t{}\t{:.3f}\t{:+.4f}\t{:.4f}\t{:.3f}\t{:.3f}\n", effect_count > 0 ? "planted" : "noise",
                       patients.size(), true_c_indices.size(), compute_mean(true_c_indices), compute_mean(errors),
                       compute_standard_deviation(errors) / std::sqrt(errors.size()),
                       covered_count / true_c_indices.size(), positive_count / study_count);
            std::fflush(stdout);
        }
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
