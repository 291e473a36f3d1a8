// Compares model selection rules by leave-one-cohort-out C-index. Each cohort of each set is in turn the test cohort;
// the largest remaining cohort is used for training and the others for validation.
//   bench_held_out COHORTS_DIRECTORY [RULE...]     the first rule is the baseline
#include <algorithm>
#include <filesystem>
#include <map>
#include <print>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "io/text_table.hpp"
#include "scoring/scoring.hpp"
#include "study/spec/study.hpp"
#include "survival/concordance.hpp"
#include "training/survival_model.hpp"

using namespace progsig;

namespace {
const std::map<std::string, std::string> held_out_rules = {
    {"best-validation", "choose = 'best-validation'"},
    {"best-pooled", "choose = 'best-pooled'"},
    {"pooled", "choose = 'pooled'\ngrid = []"},
    {"panel-20", "choose = 'pooled'\ngrid = []\nmax_genes = 20"},
};

/// Loads every NAME.clin.tsv in `directory`; its second and third columns are the time and the event.
std::vector<Cohort> load_benchmark_cohorts(const std::filesystem::path& directory) {
    std::vector<std::filesystem::path> paths(std::filesystem::directory_iterator(directory), {});
    std::sort(paths.begin(), paths.end());
    std::vector<Cohort> cohorts;
    for (const std::filesystem::path& path : paths) {
        if (!path.string().ends_with(".clin.tsv")) continue;
        CohortSource source{.name = path.stem().stem(), .clinical = {path.string()}};
        source.expression.files = {(directory / (source.name + ".expr.tsv.gz")).string()};
        const Names columns = get_names(read_text_table(path.string()).columns);
        source.outcome = {.time = columns[1], .event = columns[2]};
        Results notes;
        cohorts.push_back(load_cohort(source, notes));
    }
    return cohorts;
}

/// The candidates are the genes common to all cohorts, so that no rule is evaluated with missing features.
Accuracy compute_held_out_c_index(std::vector<Cohort> cohorts, size_t test_index, const std::string& rule) {
    Names genes = cohorts[test_index].assays.front().tumours.features;
    const Cohort test_cohort = cohorts[test_index];
    cohorts.erase(cohorts.begin() + test_index);
    for (Cohort& cohort : cohorts) cohort.role = Role::validate;
    std::ranges::max_element(cohorts, {}, [](const Cohort& cohort) { return cohort.patients.size(); })->role =
        Role::train;

    Settings settings = Settings::parse_toml(held_out_rules.at(rule), rule);
    const ModelConfig config = read_model_config(settings, {}, 1);
    const Dataset data = add_features(make_outcome_dataset(cohorts, config.data), cohorts, config.data, &genes);
    const TrainingPipeline pipeline{config, data};
    const ModelSelectionResult selection = select_model(pipeline, false);
    Results notes;
    const ScoredCohort scored = score_cohort(
        make_base_signature(pipeline, selection.get_saved_model(), selection.get_saved_fit()), test_cohort, notes, 1);
    return compute_concordance(scored.score, scored.cohort.endpoints.front().survival);
}

/// A weighted mean of independent estimates.
struct MeanEstimate {
    double value = 0;
    double variance = 0;

    void add(double weight, const NormalEstimate& part) {
        value += weight * part.value;
        variance += std::pow(weight * part.standard_error, 2);
    }
    [[nodiscard]] NormalEstimate get_estimate() const { return {value, std::sqrt(variance)}; }
};

void print_held_out_row(const std::string& set, const std::string& rule, double c_index, const NormalEstimate& gain) {
    std::print("{}\t{}\t{:.3f}\t{:+.3f}\t{:+.3f}\t{:+.3f}\n", set, rule, c_index, gain.value, gain.get_lower_limit(),
               gain.get_upper_limit());
    std::fflush(stdout);
}
}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2) throw InputError("usage: bench_held_out COHORTS_DIRECTORY [RULE...]");
    const Names rules =
        argc > 2 ? Names(argv + 2, argv + argc) : Names{"best-validation", "best-pooled", "pooled", "panel-20"};
    const Names sets = {"glioma", "ovarian", "melanoma-ici", "irls-example", "crc"};
    Vector overall_c_index(rules.size());
    std::vector<MeanEstimate> overall_gain(rules.size());
    std::print("set\trule\tc_index\tgain\tlower\tupper\n");
    for (const std::string& set : sets) {
        const std::vector<Cohort> cohorts = load_benchmark_cohorts(std::filesystem::path(argv[1]) / set);
        Vector weights;
        weights.reserve(cohorts.size());
        for (const Cohort& cohort : cohorts) weights.push_back(cohort.endpoints.front().survival.event_count());
        std::vector<Accuracy> baseline;
        for (size_t r = 0; r < rules.size(); ++r) {
            double c_index = 0;
            MeanEstimate gain;
            for (size_t test_index = 0; test_index < cohorts.size(); ++test_index) {
                const Accuracy accuracy = compute_held_out_c_index(cohorts, test_index, rules[r]);
                if (r == 0) baseline.push_back(accuracy);
                c_index += weights[test_index] / compute_sum(weights) * accuracy.value;
                gain.add(weights[test_index] / compute_sum(weights),
                         compute_paired_difference(accuracy, baseline[test_index]));
            }
            print_held_out_row(set, rules[r], c_index, gain.get_estimate());
            overall_c_index[r] += c_index / sets.size();
            overall_gain[r].add(1.0 / sets.size(), gain.get_estimate());
        }
    }
    for (size_t r = 0; r < rules.size(); ++r)
        print_held_out_row("mean", rules[r], overall_c_index[r], overall_gain[r].get_estimate());
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
