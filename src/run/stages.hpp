#pragma once
#include "io/output_directory.hpp"
#include "run/job.hpp"
#include "study/spec/study.hpp"

namespace progsig {
class Cache;

struct JobRequest {
    Job job = Job::train;
    /// If set, the job reuses the cache in this directory and replaces its results. A job with a `failure` is written
    /// too, unless the directory holds a completed run; then it throws InputError.
    std::optional<OutputDirectory> output;
    /// The cache of a shard or of a merge. With a shard's, the job may throw ShardFinished.
    Cache* cache = nullptr;
};

/// The only orchestration of a job: every front end calls this.
[[nodiscard]] TrainedStudy run_job_stages(const StudySpec& study, const JobRequest& request);
}  // namespace progsig
