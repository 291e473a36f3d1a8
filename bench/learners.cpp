// bench_learners DIRECTORY MODEL...: tunes and fits each model on DIRECTORY/train and scores DIRECTORY/val1, val2, ...,
// on one thread. The environment variable BENCH_AVX2 limits the SIMD kernels to AVX2.
#include <hwy/targets.h>

#include <cstdlib>
#include <print>

#include "cohorts.hpp"
#include "learn/grid.hpp"
#include "measure.hpp"
#include "survival/concordance.hpp"

namespace progsig {
namespace {
void time_learners(const std::string& directory, const Names& names) {
    const TrainingSet train = bench::read_cohort(directory + "/train");
    const std::vector<TrainingSet> validation_cohorts = bench::read_validation_cohorts(directory);
    const std::vector<ModelSpec> models = expand_model_names(names);
    if (std::getenv("BENCH_AVX2") != nullptr) hwy::DisableTargets(HWY_AVX2 - 1);  // better targets have lower bits
    Vector c_indices;
    bench::measure_cpu_time([&] {
        c_indices.clear();
        for (const FitResult& fit : fit_grid(train, models, {}).fits)
            for (const TrainingSet& validation_cohort : validation_cohorts)
                if (fit)
                    c_indices.push_back(
                        ConcordanceCounter(validation_cohort.y)
                            .compute_c_index(
                                compute_scores(fit->scorer, validation_cohort.x.select_columns(fit->feature_indices))));
    });
    std::print("answer\tC {:.3f}\n", compute_mean(c_indices));
}
}  // namespace
}  // namespace progsig

int main(int argc, char** argv) try {
    if (argc < 3) throw std::invalid_argument("usage: bench_learners DIRECTORY MODEL...");
    progsig::time_learners(argv[1], {argv + 2, argv + argc});
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
