#include <algorithm>
#include <array>

#include "cohort/sample_sheet.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "interpret/follow_up.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
constexpr double days_per_year = 365.25;

const char* get_time_unit_name(TimeUnit unit) {
    return std::array{"", "days", "weeks", "months", "years"}.at(static_cast<size_t>(unit));
}

TimeUnit resolve_time_unit(const TextColumn& column, TimeUnit configured_unit, TimeUnit declared_unit, Values times,
                           Names& warnings) {
    const Vector observed = remove_missing_values(times);
    const double max_time = observed.empty() ? 0 : compute_quantile(observed, 1);
    if (configured_unit == TimeUnit::from_name && declared_unit == TimeUnit::from_name)
        throw InputError(
            "{}, column {}: its name does not give the unit of its times, whose maximum is {:g}. Set `time_unit` to "
            "\"days\", \"months\" or \"years\".",
            column.source, quote_cell(column.name), max_time);
    if (configured_unit != TimeUnit::from_name && declared_unit != TimeUnit::from_name &&
        configured_unit != declared_unit)
        warnings.push_back(format_text("{} is read in {}, as `time_unit` says, though the table says {}",
                                       quote_cell(column.name), get_time_unit_name(configured_unit),
                                       get_time_unit_name(declared_unit)));
    return configured_unit == TimeUnit::from_name ? declared_unit : configured_unit;
}

void validate_follow_up_times(const TextColumn& column, Values years, TimeUnit unit, Names& warnings) {
    const Vector observed = remove_missing_values(years);
    if (observed.empty()) return;
    const double max_time = compute_quantile(observed, 1);
    if (max_time > 80)
        column.throw_cell_error(
            std::find(years.begin(), years.end(), max_time) - years.begin(),
            format_text("in {} this is {:.0f} years of follow-up. Set `time_unit`, or correct the cell.",
                        get_time_unit_name(unit), max_time));
    if (max_time > 40 || (max_time < 0.75 && observed.size() >= 10))
        warnings.push_back(
            format_text("the longest follow-up is {:.2g} years. Are the times of {} really in {}? "
                        "`time_unit` sets their unit",
                        max_time, quote_cell(column.name), get_time_unit_name(unit)));
}
}  // namespace

ParsedEndpoint read_endpoint(const TextTable& clinical, const EndpointSource& source, double min_days) {
    const TextColumn& time = clinical.get_column(source.time);
    const TextColumn& event = clinical.get_column(source.event);
    if (&time == &event)
        throw InputError("{}: `time` and `event` name the same column, {}.", time.source, quote_cell(time.name));
    ParsedEndpoint parsed{{source.name.empty() ? parse_endpoint_from_name(time.name) : source.name},
                          Names(clinical.row_count())};
    if (parsed.endpoint.name.empty()) parsed.endpoint.name = "survival";
    Survival& survival = parsed.endpoint.survival;
    const Inference<EventCoding> coding = infer_event_coding(clinical, event, source.event_values);
    const Vector& events = coding.value.events;
    const Inference<FollowUp> follow_up = infer_follow_up(clinical, time, events);
    survival.time = follow_up.value.times;
    parsed.warnings = follow_up.value.warnings;
    const TimeUnit unit = resolve_time_unit(time, source.time_unit, find_declared_unit(clinical, time.name),
                                            survival.time, parsed.warnings);
    const double units_per_year =
        std::array{0.0, days_per_year, days_per_year / 7, 12.0, 1.0}.at(static_cast<size_t>(unit));
    for (double& value : survival.time) value /= units_per_year;
    validate_follow_up_times(time, survival.time, unit, parsed.warnings);

    // For times derived from other columns, this column gives the reason for each missing value.
    const TextColumn* reason_column = clinical.find_column(time.name + "_problem");
    for (size_t row = 0; row < clinical.row_count(); ++row) {
        std::string& reason = parsed.missing_reasons[row];
        const double years = survival.time[row];
        if (reason_column != nullptr && !reason_column->is_missing(row))
            reason = reason_column->cells[row];
        else if (std::isnan(years) || std::isnan(events[row]))
            reason = std::isnan(years) ? "no follow-up time" : "no event status";
        else if (years <= 0)
            reason = years < 0 ? "negative follow-up" : "no follow-up: the time is 0";
        else if (years < min_days / days_per_year)
            reason = format_text("less than {:g} days of follow-up", min_days);
        if (!reason.empty()) survival.time[row] = missing;
        survival.event.push_back(reason.empty() && events[row] == 1);
    }
    validate_event_direction(clinical, event, coding, survival.time);

    const std::string& name = parsed.endpoint.name;
    parsed.note = format_text("{} is {} in {} with {}, where {}", name, follow_up.value.description,
                              get_time_unit_name(unit), quote_cell(event.name), coding.value.description);
    const bool is_unit_set = source.time_unit != TimeUnit::from_name;
    parsed.inferences = {
        {name + " event",
         "event_value",
         {format_text("{}: {}", quote_cell(event.name), coding.value.description), coding.origin, coding.evidence}},
        {name + " time",
         "time",
         {follow_up.value.description, follow_up.origin,
          reason_column != nullptr ? "derived from the vital status and the times to death and last contact"
                                   : follow_up.evidence}},
        {name + " time unit",
         "time_unit",
         {get_time_unit_name(unit), is_unit_set ? Origin::user : Origin::name,
          is_unit_set ? "`time_unit` is set" : "the column's name or a unit column states it"}}};
    return parsed;
}
}  // namespace progsig
