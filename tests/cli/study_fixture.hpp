#pragma once
#include <filesystem>
#include <map>

#include "io/text_table.hpp"
#include "support/program.hpp"

namespace progsig::testing {
/// A temporary directory that runs commands and checks their exit codes.
struct StudyDirectory : TemporaryDirectory {
    ProgramResult run_command(const Names& arguments) const {
        ProgramResult result = run_program(*this, arguments);
        EXPECT_EQ(result.exit_code, 0) << result.error_output;
        return result;
    }
    /// Runs a command that must exit with code 2, and returns its error message.
    [[nodiscard]] std::string run_rejected_command(const Names& arguments) const {
        const ProgramResult result = run_program(*this, arguments);
        EXPECT_EQ(result.exit_code, 2) << result.error_output;
        return result.error_output;
    }
    /// Simulates a study into sim/ and writes sim/`name`, its study file with `settings` appended.
    void write_simulated_study(Names options, const std::string& name, const std::string& settings) const {
        options.insert(options.begin(), {"simulate", "-o", "sim"});
        run_command(options);
        write_file("sim/" + name, read_file_text(get_path("sim/study.toml")) + settings);
    }
    [[nodiscard]] TextColumn read_column(const std::string& file, const char* name) const {
        const TextTable table = read_text_table(get_path(file));
        const TextColumn* match = table.find_column(name);
        if (match == nullptr) throw std::runtime_error(file + " has no column " + name);
        return *match;
    }
    /// Returns the contents of every file under `directory`, keyed by relative path.
    [[nodiscard]] std::map<std::string, std::string> read_files(const std::string& directory) const {
        std::map<std::string, std::string> contents;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(get_path(directory)))
            if (entry.is_regular_file())
                contents[entry.path().lexically_relative(get_path(directory))] = read_file_text(entry.path());
        return contents;
    }
    /// Returns the relative paths of the files that differ between two directories.
    [[nodiscard]] Names find_differing_files(const std::string& first, const std::string& second) const {
        auto first_files = read_files(first);
        Names names;
        for (const auto& [name, bytes] : read_files(second))
            if (const auto node = first_files.extract(name); !node || node.mapped() != bytes) names.push_back(name);
        for (const auto& entry : first_files) names.push_back(entry.first);
        return names;
    }
};
}  // namespace progsig::testing
