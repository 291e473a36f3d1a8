#include "run/result_files.hpp"

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "io/output.hpp"
#include "report/report.hpp"

namespace progsig {
std::vector<OutputFile> make_table_files(const Results& results) {
    return parallel_map(results.tables.size(), [&](size_t i) {
        return OutputFile{"tables/" + results.tables[i].name + ".tsv", table_text(results.tables[i].table)};
    });
}

std::vector<OutputFile> make_report_files(const Results& results) {
    std::vector<OutputFile> files = make_table_files(results);
    for (ReportFile& file : render_report(results)) files.push_back({std::move(file.path), std::move(file.bytes)});
    return files;
}

void write_report(const OutputDirectory& output, const Results& results, const std::vector<OutputFile>& extra_files) {
    std::vector<OutputFile> files = make_report_files(results);
    append(files, extra_files);
    write_output_directory(output, files);
    log_message("Report: " + output.path + "/report.html");
}
}  // namespace progsig
