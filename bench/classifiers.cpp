// bench_classifiers DIRECTORY CLASSIFIER: times one single-threaded fit to the event indicator of DIRECTORY/train.
// Only the lasso is tuned, because only its reference implementation includes tuning.
#include <print>

#include "cohorts.hpp"
#include "learn/classifiers/classifier.hpp"
#include "measure.hpp"
#include "stats/roc.hpp"

namespace progsig {
namespace {
void time_classifier(const std::string& directory, const std::string& name) {
    const Classifier* classifier = find_by_name(get_classifiers(), name);
    if (classifier == nullptr) throw std::invalid_argument("unknown classifier: " + name);
    const TrainingSet train = bench::read_cohort(directory + "/train");
    const LabelledSet data{train.x, {train.y.event.begin(), train.y.event.end()}};
    Fit fit;
    bench::measure_cpu_time(
        [&] { fit = classifier->fit(data, {.tree_gain = {0.01}, .svm_cost = {1}, .network_decay = {1}}, {}); }, 9);
    Vector aucs;
    for (const TrainingSet& validation_cohort : bench::read_validation_cohorts(directory))
        aucs.push_back(compute_auc(compute_scores(fit.scorer, validation_cohort.x),
                                   Vector(validation_cohort.y.event.begin(), validation_cohort.y.event.end()))
                           .value);
    std::print("answer\tAUC {:.3f}\n", compute_mean(aucs));
}
}  // namespace
}  // namespace progsig

int main(int argc, char** argv) try {
    if (argc != 3) throw std::invalid_argument("usage: bench_classifiers DIRECTORY CLASSIFIER");
    progsig::time_classifier(argv[1], argv[2]);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
