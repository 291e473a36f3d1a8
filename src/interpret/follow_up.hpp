#pragma once
#include "interpret/event_coding.hpp"

namespace progsig {
struct FollowUp {
    Vector times;             // per row, in the unit of the time column; may be `missing`
    std::string description;  // the quoted names of the columns used
    Names warnings;
};
/// Reads `time`. If it applies to one status only, as `days_to_death` does, the other status takes its times from the
/// complementary columns. Throws InputError if the times that remain missing depend strongly on the status.
[[nodiscard]] Inference<FollowUp> infer_follow_up(const TextTable& clinical, const TextColumn& time, Values events);

struct VisitColumns {
    std::string time;
    std::string event;
    Names event_values;
};
/// The row that gives each patient's outcome in `columns`; `invalid_index` if the rows contradict each other.
struct VisitSelection {
    Names columns;
    Indices rows;
};
/// Resolves each patient's rows to the first event, or else the last contact, for each of `outcomes` in `table` and for
/// the outcomes that it detects. A column is in at most one selection.
[[nodiscard]] std::vector<VisitSelection> select_visits(const TextTable& table,
                                                        const std::vector<Indices>& rows_by_patient,
                                                        std::vector<VisitColumns> outcomes);
}  // namespace progsig
