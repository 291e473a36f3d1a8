#pragma once
#include "io/output_directory.hpp"
#include "run/job.hpp"
#include "run/pipeline.hpp"

// The output directory of a job.
namespace progsig {
/// Checks before the computation that the job can write to `output`, and loads the previous run's cache from there.
void open_job_output(const OutputDirectory& output, Job job, Cache& cache);

/// Writes the models, the tables, the resolved study, the cache and, for Job::run, the report with its figures.
/// Throws InputError if `trained` has a failure and `output` holds a completed run.
void write_job_output(const OutputDirectory& output, Job job, const StudySpec& study, const PipelineResult& trained,
                      const Cache& cache);
}  // namespace progsig
