#pragma once
#include "core/input_source.hpp"
#include "core/results.hpp"
#include "learn/signature.hpp"
#include "results/summary.hpp"

// Runs a whole study, from its cohorts to its results.
namespace progsig {
struct StudySpec;

/// A parsed and validated study file, whose data have not been loaded yet. Copies are cheap.
struct Study {
    std::shared_ptr<const StudySpec> spec;  // opaque
};

/// Reads a study file (docs/study-file.md). Relative paths are resolved against its directory; for FileContents,
/// against that of its label. `seed` overrides the file's seed. `bindings` supply inputs from memory, and a bound
/// matrix must outlive the jobs. Throws InputError, with the line and key, for an invalid setting or a missing file.
[[nodiscard]] Study read_study(const InputSource& input, std::optional<size_t> seed = {},
                               std::span<const InputBinding> bindings = {});

enum class Job {
    train,  // up to the saved model
    run,    // then validate, describe and report
};

struct StudyModel {
    Signature signature;
    Results results;  // also those of the discovery steps, and of earlier models under the prefix "modelN_"
    StudySummary summary;
};

struct TrainedStudy {
    StudyModel last;
    std::vector<Signature> earlier_signatures;  // of the [[model]] tables before the last
    /// The error of a step or model after the first model, or empty. If set, `last` has only the results up to there.
    std::string failure;
};

/// Runs the job in memory, and writes nothing. Throws InputError if an input is invalid or no model can be fitted,
/// and Interrupted if its ExecutionContext is stopped.
[[nodiscard]] TrainedStudy run_job(const Study& study, Job job);

/// Returns a summary for the terminal: the saved model, its estimated out-of-sample C-index, and any verdict.
[[nodiscard]] std::string job_summary(const TrainedStudy& trained);

/// Loads all inputs and reports how they were interpreted, what would be excluded and what would be fitted.
/// Throws InputError if an input is invalid.
[[nodiscard]] std::string check_study(const Study& study);
}  // namespace progsig
