#include "run/job.hpp"

#include "core/format.hpp"
#include "core/text.hpp"
#include "results/tables/study.hpp"
#include "run/stages.hpp"

namespace progsig {
Study read_study(const InputSource& input, std::optional<size_t> seed, std::span<const InputBinding> bindings) {
    Settings settings = read_study_settings(input);
    for (const InputBinding& binding : bindings) settings.bind_input(binding);
    return {std::make_shared<const StudySpec>(read_study_spec(settings, seed))};
}

TrainedStudy run_job(const Study& study, Job job) {
    return run_job_stages(*study.spec, {job});
}

std::string job_summary(const TrainedStudy& trained) {
    if (!trained.failure.empty()) return "The last model was not fitted: " + trained.failure;
    const auto& [signature, results, summary] = trained.last;
    std::string text =
        format_text("Saved model: {}, with {}.", signature.model, format_count(signature.features.size(), "feature"));
    if (signature.outcome == Signature::Outcome::binary)
        return text + "\nAUC: " + format_cohort_aucs(summary.classifier_aucs) + ".";
    const PerformanceEstimate& expected = summary.expected_c_index;
    text += format_text("\nC-index to expect in new patients: {:.3f} (95% CI {:.3f} to {:.3f}), from {}.",
                        expected.value, expected.lower, expected.upper, expected.description);
    if (const Table* verdict = results.find_table(schema::verdict))
        for (size_t row = 0; row < verdict->row_count(); ++row)
            text += format_text("\n{:<32}{}", verdict->get_string(row, schema::verdict.question),
                                verdict->get_string(row, schema::verdict.answer));
    return text;
}
}  // namespace progsig
