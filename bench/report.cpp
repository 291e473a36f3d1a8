// Times report rendering from the tables of a finished run: bench_report RUN_DIRECTORY [OUTPUT_DIRECTORY]
#include "report/report.hpp"

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <print>

#include "core/text.hpp"
#include "io/cell_parsing.hpp"

namespace {
using namespace progsig;
namespace fs = std::filesystem;

Table read_result_table(const fs::path& path) {
    std::ifstream file(path);
    std::string line;
    std::getline(file, line);
    Table table(split_string(line, '\t'));
    while (std::getline(file, line)) {
        std::vector<Cell> cells;
        for (const std::string& text : split_string(line, '\t')) {
            const auto number = text == "NA" || is_numeric_text(text) ? parse_number(text) : std::nullopt;
            cells.push_back(number ? Cell(*number) : Cell(text));
        }
        table.add_row(std::move(cells));
    }
    return table;
}

void time_report(const fs::path& run_directory, const fs::path& output_directory) {
    Results results;
    for (const auto& entry : fs::directory_iterator(run_directory / "tables"))
        results.add_table(entry.path().stem(), read_result_table(entry.path()));
    const std::clock_t start = std::clock();
    const std::vector<ReportFile> files = render_report(results);
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    const auto figure_count =
        std::count_if(files.begin(), files.end(), [](const auto& f) { return f.path.ends_with(".svg"); });
    std::print("{} figures as SVG and PDF in {:.2f} CPU s; the page has {:.1f} MB\n", figure_count, seconds,
               files.front().bytes.size() / 1e6);
    if (output_directory.empty()) return;
    fs::create_directories(output_directory / "figures");
    for (const ReportFile& file : files) std::ofstream(output_directory / file.path, std::ios::binary) << file.bytes;
}
}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2) throw std::runtime_error("usage: bench_report RUN_DIRECTORY [OUTPUT_DIRECTORY]");
    time_report(argv[1], argc > 2 ? argv[2] : "");
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
