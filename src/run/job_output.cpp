#include "run/job_output.hpp"

#include <algorithm>
#include <filesystem>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "io/model_file.hpp"
#include "run/result_files.hpp"

namespace progsig {
namespace {
constexpr const char* cache_file_name = ".progsig-work";

/// Returns the resolved settings, which form a valid study file, preceded by the checksum of every input.
std::string format_resolved_study(const StudySpec& study) {
    std::string text =
        format_text("# Every setting of a run of progsig {}. The SHA-256 of its inputs:\n", get_version());
    for (size_t i = 0; i < study.inputs.size(); ++i) {
        std::string path = study.inputs[i].label();
        std::replace(path.begin(), path.end(), '\n', ' ');
        text += format_text("# {}  {}\n", study.checksums[i], path);
    }
    return text + "\n" + study.resolved_toml + "\n";
}

std::vector<OutputFile> make_job_files(const StudySpec& study, const PipelineResult& trained, Job job) {
    std::vector<OutputFile> files = job == Job::run && trained.failure.empty() ? make_report_files(trained.last.results)
                                                                               : make_table_files(trained.last.results);
    if (trained.failure.empty()) files.push_back({"model.json", format_model(trained.last.signature)});
    for (size_t m = 0; m < trained.earlier_signatures.size(); ++m)
        files.push_back({format_text("model{}.json", m + 1), format_model(trained.earlier_signatures[m])});
    files.push_back({"study.resolved.toml", format_resolved_study(study)});
    return files;
}
}  // namespace

void open_job_output(const OutputDirectory& output, Job job, Cache& cache) {
    Names planned_paths = {"model.json", "study.resolved.toml", "tables/cohorts.tsv", "tables/scores.tsv",
                           "tables/performance.tsv"};
    if (job == Job::run) append(planned_paths, Names{"report.html", "methods.md"});
    check_output_directory(output, planned_paths);
    cache.load_previous_run(output.path + "/" + cache_file_name);
}

void write_job_output(const OutputDirectory& output, Job job, const StudySpec& study, const PipelineResult& trained,
                      const Cache& cache) {
    if (!trained.failure.empty() && std::filesystem::exists(output.path + "/model.json"))
        throw InputError(
            "{}\n{} holds a completed run, which was not overwritten. Use another output directory to save this run's "
            "earlier models.",
            trained.failure, output.path);
    std::vector<OutputFile> files;
    std::string cache_bytes;
    parallel_for(2, [&](size_t task) {
        if (task == 0)
            files = make_job_files(study, trained, job);
        else
            cache_bytes = cache.serialise_run();
    });
    files.push_back({cache_file_name, std::move(cache_bytes)});
    write_output_directory(output, files);
    if (cache.hit_count() > 0) log_message(format_text("Reused {}.", format_count(cache.hit_count(), "cached result")));
}
}  // namespace progsig
