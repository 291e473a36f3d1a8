#include "cli/notes.hpp"

#include "core/format.hpp"
#include "core/text.hpp"
#include "results/tables/study.hpp"

namespace progsig {
void show_warnings(const Results& results) {
    for (const Results::Note& note : results.notes)
        if (note.is_warning) log_warning(note.text);
}

void show_notes(const Results& results) {
    for (const Results::Note& note : results.notes)
        if (!note.is_warning) log_message(note.text);
    if (const Table* excluded = results.find_table(schema::excluded))
        for (const std::string& kind : excluded->get_unique_strings(schema::excluded.kind)) {
            const Table rows = excluded->filter_rows(schema::excluded.kind, kind);
            log_message(format_text("Left out or changed: {}, such as {} ({}).",
                                    format_count(rows.get_unique_strings(schema::excluded.name).size(), kind),
                                    rows.get_string(0, schema::excluded.name),
                                    rows.get_string(0, schema::excluded.reason)));
        }
    show_warnings(results);
}
}  // namespace progsig
