#pragma once
#include "interpret/inference.hpp"
#include "io/text_table.hpp"

namespace progsig {
struct EventCoding {
    Vector events;                 // per row: 1, 0 or `missing`
    std::string description;       // "Dead means an event, Alive none"
    bool is_conventional = false;  // 1 is the event only because the column's name suggests it
};
/// Decides which values of `column` are events: from `event_values`, a coding in its name, its words, or its agreement
/// with other columns of `clinical`. Throws InputError if these conflict or do not settle it.
[[nodiscard]] Inference<EventCoding> infer_event_coding(const TextTable& clinical, const TextColumn& column,
                                                        const Names& event_values);

/// Throws InputError if stage or metastasis in `clinical` contradicts a coding that the user did not give.
/// `times` has one value per row, or `missing`.
void validate_event_direction(const TextTable& clinical, const TextColumn& column, const Inference<EventCoding>& coding,
                              Values times);
}  // namespace progsig
