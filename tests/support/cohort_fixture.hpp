#pragma once
#include "cohort/cohorts.hpp"
#include "core/errors.hpp"
#include "support/data.hpp"

namespace progsig::testing {
/// Loads a cohort from small temporary files through the study file settings.
struct CohortFiles {
    TemporaryDirectory temp_directory;
    Results results;

    std::vector<Cohort> load_from_settings(const std::string& keys, std::uint64_t seed = 1) {
        results = {};
        Settings settings =
            Settings::parse_toml("name = 'C'\nrole = 'train'\n" + keys, temp_directory.get_path("study.toml"));
        const CohortConfig config(settings, seed);
        settings.reject_unknown_keys();
        return config.load_cohorts(results);
    }
    Cohort load_from_tables(const std::string& expression, const std::string& clinical, const std::string& keys) {
        temp_directory.write_file("e.tsv", expression);
        temp_directory.write_file("c.tsv", clinical);
        return load_from_settings("expression = 'e.tsv'\nclinical = 'c.tsv'\n" + keys).front();
    }
    [[nodiscard]] std::string format_notes() const {
        std::string text;
        for (const Results::Note& note : results.notes) text += (note.is_warning ? "warning: " : "") + note.text + '\n';
        return text;
    }
    /// Returns the reason recorded for a sample or gene in the table `excluded`; empty if it is not excluded.
    [[nodiscard]] std::string get_exclusion_reason(const std::string& name) const {
        const Table rows = results.table("excluded").filter_rows("name", name);
        return rows.row_count() == 0 ? "" : rows.get_string(0, "reason");
    }
};
}  // namespace progsig::testing
