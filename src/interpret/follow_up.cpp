#include "interpret/follow_up.hpp"

#include <algorithm>
#include <array>

#include "config/settings.hpp"
#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "interpret/clinical_values.hpp"
#include "io/clinical_columns.hpp"
#include "io/clinical_terms.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// The row-wise maximum of some time columns.
struct LatestTimes {
    Names columns;
    Vector times;
};

LatestTimes read_latest_times(const TextTable& table, TimeRole role, TimeUnit unit) {
    LatestTimes latest{{}, Vector(table.row_count(), missing)};
    for (const TextColumn& column : table.columns) {
        if (classify_time_name(column.name) != role || parse_unit_from_name(column.name) != unit) continue;
        latest.columns.push_back(column.name);
        const Vector times = parse_numeric_cells(column);
        for (size_t row = 0; row < times.size(); ++row) latest.times[row] = std::fmax(latest.times[row], times[row]);
    }
    return latest;
}

/// The patients without a positive time, by status (0 or 1).
struct MissingTimes {
    std::array<size_t, 2> missing_counts{};
    std::array<size_t, 2> patient_counts{};
    double z = 0;  // of the association with the status

    MissingTimes(Values times, Values events) {
        Vector statuses;
        Vector is_missing;
        for (size_t row = 0; row < times.size(); ++row) {
            if (std::isnan(events[row])) continue;
            statuses.push_back(events[row]);
            is_missing.push_back(times[row] > 0 ? 0 : 1);
            ++patient_counts.at(events[row] == 1);
            missing_counts.at(events[row] == 1) += is_missing.back() == 1;
        }
        if (statuses.size() > 2) z = compute_pearson_correlation(statuses, is_missing) * std::sqrt(statuses.size());
    }
    [[nodiscard]] double get_fraction(size_t status) const {
        return static_cast<double>(missing_counts.at(status)) / std::max<size_t>(patient_counts.at(status), 1);
    }
    [[nodiscard]] bool differs_by(double min_difference) const {
        return std::abs(z) >= 3 && std::abs(get_fraction(1) - get_fraction(0)) >= min_difference;
    }
    [[nodiscard]] std::string format_counts() const {
        return format_text("{} of {} censored patients and {} of {} with the event have no follow-up time",
                           missing_counts[0], patient_counts[0], missing_counts[1], patient_counts[1]);
    }
};
constexpr double max_missing_difference = 0.25;

/// Gives the patients whose status is `status` the times of `other`, where it has one.
void merge_times(Inference<FollowUp>& follow_up, Values events, double status, const LatestTimes& other) {
    size_t changed_count = 0;
    for (size_t row = 0; row < events.size(); ++row) {
        double& time = follow_up.value.times[row];
        if (events[row] != status || !(other.times[row] > 0) || time >= other.times[row]) continue;
        time = other.times[row];
        ++changed_count;
    }
    if (changed_count == 0) return;
    Names names = other.columns;
    for (std::string& name : names) name = quote_cell(name);
    follow_up.value.description += " or " + join_strings(names, " or ");
    follow_up.origin = Origin::values;
    follow_up.evidence =
        format_text("{} {} a later or their only time in {}", format_count(changed_count, "patient"),
                    status == 1 ? "with the event have" : "without the event have", join_strings(names));
}

size_t select_visit(const Indices& rows, Values times, Values events, bool is_terminal) {
    size_t first_event = invalid_index;
    size_t last_visit = invalid_index;
    for (const size_t row : rows) {
        if (std::isnan(events[row])) continue;
        if (std::isnan(times[row])) {
            if (events[row] == 1 && first_event == invalid_index) first_event = row;
            continue;
        }
        if (events[row] == 1 && (first_event == invalid_index || !(times[first_event] <= times[row])))
            first_event = row;
        if (last_visit == invalid_index || times[row] > times[last_visit]) last_visit = row;
    }
    if (first_event == invalid_index) return last_visit;
    return is_terminal && last_visit != invalid_index && times[last_visit] > times[first_event] ? invalid_index
                                                                                                : first_event;
}

/// Returns no events if the coding is not settled; reading the outcome reports that.
Vector read_visit_events(const TextTable& table, const TextColumn& column, const Names& event_values) {
    try {
        return infer_event_coding(table, column, event_values).value.events;
    } catch (const InputError&) {
        return {};
    }
}
}  // namespace

Inference<FollowUp> infer_follow_up(const TextTable& clinical, const TextColumn& time, Values events) {
    Inference<FollowUp> follow_up{
        {clear_missing_words(time).parse_numbers(), quote_cell(time.name)}, Origin::name, "one column has the times"};
    const TimeRole role = classify_time_name(time.name);
    const TimeUnit unit = parse_unit_from_name(time.name);
    const MissingTimes initial(follow_up.value.times, events);
    if (role == TimeRole::last_contact) {
        // A complete column such as `followup_months` already ends at the death, unless it is named as the last visit.
        const LatestTimes death = read_latest_times(clinical, TimeRole::death, unit);
        const MissingTimes without_death(death.times, events);
        if (without_death.get_fraction(1) <= 0.2 && without_death.get_fraction(0) >= 0.9 &&
            (initial.get_fraction(1) > initial.get_fraction(0) || contains_name("last", tokenise_field(time.name))))
            merge_times(follow_up, events, 1, death);
    } else if (role != TimeRole::none && initial.get_fraction(0) >= 0.9) {
        merge_times(follow_up, events, 0, read_latest_times(clinical, TimeRole::last_contact, unit));
        if (role == TimeRole::recurrence)
            merge_times(follow_up, events, 0, read_latest_times(clinical, TimeRole::death, unit));
    }

    // A derived outcome has no event where it has no time, so its status is that of the source column.
    Vector statuses(events.begin(), events.end());
    const TextColumn* vital_status =
        clinical.find_column(time.name + "_problem") != nullptr ? find_vital_status_column(clinical) : nullptr;
    if (vital_status != nullptr) std::ranges::transform(vital_status->cells, statuses.begin(), parse_event_code);
    const MissingTimes remaining(follow_up.value.times, statuses);
    if (remaining.differs_by(max_missing_difference))
        throw InputError(
            "{}, column {}: {}, and leaving them out would bias every estimate. {} To leave them out regardless, set "
            "keep = {}",
            time.source, quote_cell(time.name), remaining.format_counts(),
            vital_status != nullptr ? "Add the table that has their times to `clinical`; in a GDC download it is "
                                      "follow_up.tsv."
                                    : "Set `time` to a column with the time of the event or of the last contact.",
            format_toml_string(time.name + " > 0"));
    if (remaining.differs_by(0.1))
        follow_up.value.warnings.push_back(
            format_text("in {}, {}, which biases the estimates", quote_cell(time.name), remaining.format_counts()));
    return follow_up;
}

std::vector<VisitSelection> select_visits(const TextTable& table, const std::vector<Indices>& rows_by_patient,
                                          std::vector<VisitColumns> outcomes) {
    std::vector<VisitSelection> selections;
    Names selected_columns;
    const auto add_selection = [&](const Names& columns, Values times, Values events, bool is_terminal) {
        VisitSelection& selection = selections.emplace_back();
        for (const std::string& column : columns)
            if (!contains_name(column, selected_columns)) selection.columns.push_back(column);
        append(selected_columns, columns);
        selection.rows.reserve(rows_by_patient.size());
        for (const Indices& rows : rows_by_patient)
            selection.rows.push_back(select_visit(rows, times, events, is_terminal));
    };
    const TextColumn* vital_status = find_vital_status_column(table);
    const Vector deaths = vital_status == nullptr ? Vector() : read_visit_events(table, *vital_status, {});
    for (const TimeUnit unit : {TimeUnit::days, TimeUnit::weeks, TimeUnit::months, TimeUnit::years}) {
        const LatestTimes death = read_latest_times(table, TimeRole::death, unit);
        LatestTimes visit = read_latest_times(table, TimeRole::last_contact, unit);
        if (deaths.empty() || death.columns.empty() || visit.columns.empty()) continue;
        for (size_t row = 0; row < deaths.size(); ++row)
            if (deaths[row] == 1) visit.times[row] = death.times[row];
        append(visit.columns, death.columns);
        visit.columns.push_back(vital_status->name);
        add_selection(visit.columns, visit.times, deaths, true);
    }
    for (const OutcomeColumns& detected : detect_outcome_columns(table))
        outcomes.push_back({detected.time, detected.event});
    for (const VisitColumns& outcome : outcomes) {
        if (outcome.time.empty() || outcome.event.empty()) continue;
        const TextColumn* time = table.find_column(outcome.time);
        const TextColumn* event = table.find_column(outcome.event);
        if (time == nullptr || event == nullptr || contains_name(time->name, selected_columns)) continue;
        const Vector events = read_visit_events(table, *event, outcome.event_values);
        const bool is_terminal = event == vital_status || has_term("death", tokenise_field(event->name)) ||
                                 is_one_of(parse_endpoint_from_name(time->name), {"os", "dss", "css"});
        if (!events.empty()) add_selection({time->name, event->name}, parse_numeric_cells(*time), events, is_terminal);
    }
    return selections;
}
}  // namespace progsig
