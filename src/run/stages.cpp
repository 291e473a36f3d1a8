#include "run/stages.hpp"

#include <array>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "io/checksum.hpp"
#include "results/tables/study.hpp"
#include "run/job_output.hpp"
#include "run/pipeline.hpp"
#include "run/validation_summary.hpp"

namespace progsig {
namespace {
struct JobState {
    StudySpec study;
    JobRequest request;
    Cache directory_cache;  // for a request with an output directory and no cache of its own
    StudyCohorts cohorts;
    PipelineResult trained;
};

void open_output_stage(JobState& state) {
    JobRequest& request = state.request;
    if (request.output) {
        append(request.output->input_paths, list_input_paths(state.study.inputs));
        if (request.cache == nullptr) request.cache = &state.directory_cache;
        open_job_output(*request.output, request.job, *request.cache);
    }
    if (request.cache == nullptr) return;
    hash_study_inputs(state.study);
    std::string keys;
    for (const auto& [section, key] : state.study.cache_keys) keys += section + key;
    request.cache->begin_job(compute_sha256(keys));
}

void load_cohorts_stage(JobState& state) {
    state.cohorts = load_study_cohorts(state.study);
}

void train_models_stage(JobState& state) {
    const AnalysisLevel level = state.request.job == Job::run ? AnalysisLevel::full : AnalysisLevel::model;
    state.trained = train_study(state.study, std::move(state.cohorts), level, state.request.cache);
}

void validate_and_describe_stage(JobState& state) {
    const StudySpec& study = state.study;
    TrainedModel& model = state.trained.last;
    log_message("Validating, and describing the risk groups");
    const CacheKey validation_key =
        state.trained.cache_key.derive_key("validation" + study.cache_keys.at("[validate]"));
    ValidationResults validation;
    Results description;
    parallel_for(2, [&](size_t task) {
        if (task == 0)
            validation = validation_key.get_or_compute(
                [&] { return validate_scores(model.cohorts, &model.signature, study.validation, study.seed); });
        else
            description = describe_scored_cohorts(model.cohorts, study.description, study.seed, model.results);
    });
    model.results.merge(validation.results);
    model.results.merge(description);
    model.summary.added_value_over_stage = validation.added_value_over_stage;
}

void summarise_stage(JobState& state) {
    TrainedModel& model = state.trained.last;
    model.results.add_table(schema::verdict, make_verdict_table(model.summary));
    model.results.add_table(schema::tripod, make_tripod_table(model.results, model.summary));
}

void write_output_stage(JobState& state) {
    const JobRequest& request = state.request;
    if (request.output) write_job_output(*request.output, request.job, state.study, state.trained, *request.cache);
}

struct JobStage {
    void (*run)(JobState&);
    bool is_survival_analysis = false;  // only in Job::run, and only if the last model was fitted and predicts survival
};
constexpr std::array job_stages{
    JobStage{open_output_stage},                  //
    JobStage{load_cohorts_stage},                 //
    JobStage{train_models_stage},                 //
    JobStage{validate_and_describe_stage, true},  //
    JobStage{summarise_stage, true},              //
    JobStage{write_output_stage},
};
}  // namespace

TrainedStudy run_job_stages(const StudySpec& study, const JobRequest& request) {
    JobState state{study, request};
    PipelineResult& trained = state.trained;
    for (const JobStage& stage : job_stages)
        if (!stage.is_survival_analysis || (request.job == Job::run && trained.failure.empty() &&
                                            trained.last.signature.outcome == Signature::Outcome::survival))
            stage.run(state);
    return {{std::move(trained.last.signature), std::move(trained.last.results), std::move(trained.last.summary)},
            std::move(trained.earlier_signatures),
            std::move(trained.failure)};
}
}  // namespace progsig
