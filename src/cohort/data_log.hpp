#pragma once
#include "core/format.hpp"
#include "results/exclusion.hpp"

namespace progsig {
/// Records the diagnostics of one file or cohort in the report section "data" and the table `excluded`.
struct DataLog {
    Results& results;
    std::string label;

    void add_note(std::string_view text) const { results.add_note("data", format_text("{}: {}.", label, text)); }
    void add_warning(std::string_view text) const { results.add_warning("data", format_text("{}: {}.", label, text)); }
    void exclude_item(std::string_view name, const Exclusion& exclusion) const {
        add_exclusion(results, label, name, exclusion);
    }
    void add_messages(const Names& notes, const Names& warnings) const {
        for (const std::string& text : notes) add_note(text);
        for (const std::string& text : warnings) add_warning(text);
    }
};
}  // namespace progsig
