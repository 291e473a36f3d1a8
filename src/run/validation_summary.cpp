#include "run/validation_summary.hpp"

#include <array>
#include <utility>

#include "core/format.hpp"
#include "results/tables/study.hpp"

namespace progsig {
namespace {
constexpr double verdict_significance_level = 0.025;
/// An upper confidence limit below this rules out useful discrimination.
constexpr double min_useful_c_index = 0.56;

enum class Verdict { yes, no, unclear, not_tested };
constexpr std::array verdict_names{"yes", "no", "unclear", "not tested"};

struct Assessment {
    Verdict verdict;
    std::string detail;
};

Verdict choose_verdict(bool is_confirmed, bool is_refuted) {
    if (is_confirmed) return Verdict::yes;
    return is_refuted ? Verdict::no : Verdict::unclear;
}

Assessment assess_out_of_sample_discrimination(const PerformanceEstimate& estimate) {
    return {choose_verdict(estimate.lower > 0.5, estimate.upper < min_useful_c_index),
            format_text(
                "The C-index to expect is {:.3f} (95% CI {:.3f} to {:.3f}), where 0.5 is a coin toss. It rests on {}.",
                estimate.value, estimate.lower, estimate.upper, estimate.description)};
}

Assessment assess_null_test(const PermutationTest* test, std::string_view comparator) {
    if (test == nullptr) return {Verdict::not_tested, "This run made no such comparison."};
    return {choose_verdict(test->p <= verdict_significance_level, test->p >= 0.25),
            format_text("It reaches {:.3f}. {} reach {:.3f} on average ({}; p = {:.2g} from {} draws).", test->observed,
                        comparator, test->null_mean, test->description, test->p, test->draw_count)};
}

Assessment assess_permutation_tests(const StudySummary& summary) {
    const PermutationTest* refits = summary.find_permutation_test(NullModel::permuted_refits);
    // The smallest attainable p-value, 1 / (permutations + 1), must not exceed the significance level.
    if (refits != nullptr && 1.0 / (refits->draw_count + 1) <= verdict_significance_level)
        return assess_null_test(refits, "Refits on shuffled outcomes");
    return assess_null_test(summary.find_permutation_test(NullModel::permuted_outcomes), "Shuffled outcomes");
}

Assessment assess_added_value_over_stage(const StudySummary& summary) {
    if (!summary.added_value_over_stage)
        return {Verdict::not_tested, "No cohort with held-out scores has a trait named stage."};
    const AddedValue& added = *summary.added_value_over_stage;
    // Selection cohorts are optimistically biased, so they count only if the model also discriminates out of sample.
    const bool is_biased = added.basis == Basis::selection;
    const bool is_reliable =
        !is_biased || assess_out_of_sample_discrimination(summary.expected_c_index).verdict == Verdict::yes;
    return {choose_verdict(added.lower > 1 && is_reliable, added.hazard_ratio <= 1),
            format_text("Adjusted for stage, the hazard ratio per standard deviation of the score is {:.2f} (95% CI "
                        "{:.2f} to {:.2f}). The C-index is {:.3f} with stage alone and {:.3f} with both.{}",
                        added.hazard_ratio, added.lower, added.upper, added.variable_c_index, added.combined_c_index,
                        is_biased ? " These cohorts helped to choose the model, which flatters it a little." : "")};
}
}  // namespace

Table make_verdict_table(const StudySummary& summary) {
    TypedTable table(schema::verdict);
    const auto add_answer = [&](const char* question, const Assessment& assessment) {
        table.add_row({question, verdict_names.at(std::to_underlying(assessment.verdict)), assessment.detail});
    };
    add_answer("Does it hold in new patients?", assess_out_of_sample_discrimination(summary.expected_c_index));
    add_answer("Does it beat chance?", assess_permutation_tests(summary));
    add_answer("Does it beat random genes?",
               assess_null_test(summary.find_permutation_test(NullModel::random_genes), "Random genes"));
    add_answer("Does it add to stage?", assess_added_value_over_stage(summary));
    return table;
}
}  // namespace progsig
