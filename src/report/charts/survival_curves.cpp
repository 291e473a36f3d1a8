#include "report/charts/survival_curves.hpp"

#include <algorithm>

#include "report/charts/charts.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
namespace {
constexpr double at_risk_pitch = 8;
constexpr double at_risk_name_width = 55;

struct RiskSet {
    std::string name;
    Colour colour;
    Vector time;
    Vector at_risk;

    /// Returns the number of patients followed to `time_point` or beyond.
    [[nodiscard]] double count_at_risk(double time_point) const {
        const auto next = std::lower_bound(time.begin(), time.end(), time_point - 1e-9);
        return next == time.end() ? 0 : at_risk[next - time.begin()];
    }
};

Plot::Mark make_censoring_marks(Vector time, Vector survival, Colour colour) {
    return [=, time = std::move(time), survival = std::move(survival)](Drawing& drawing, const PlotFrame& frame) {
        double last_x = -infinity;
        for (size_t i = 0; i < time.size(); ++i) {
            const Point point = frame.to_point(time[i], survival[i]);
            if (!frame.contains_point(point) || point.x - last_x < 0.7) continue;
            drawing.draw_line({point.x, point.y - 1.6}, {point.x, point.y + 1.6}, {colour, 0.4});
            last_x = point.x;
        }
    };
}

void add_numbers_at_risk(Plot& plot, const std::vector<RiskSet>& sets) {
    double clearance = 0;  // half the width of the widest count, which is centred under the axis origin
    double name_width = 0;
    for (const RiskSet& set : sets) {
        clearance = std::max(clearance,
                             measure_text_width(format_display_number(set.count_at_risk(0)), small_font_size) / 2 + 4);
        name_width = std::max(name_width, std::min(measure_text_width(set.name, small_font_size), at_risk_name_width));
    }
    plot.extra_margins = {.left = name_width + clearance, .bottom = (sets.size() + 1) * at_risk_pitch};
    plot.add_mark([=](Drawing& drawing, const PlotFrame& frame) {
        const Box& area = frame.area;
        double y = area.bottom + frame.x.compute_bottom_margins(area.width()).bottom + at_risk_pitch / 2;
        drawing.draw_text({area.left - clearance - name_width, y}, "Number at risk", {.bold = true});
        for (const RiskSet& set : sets) {
            y += at_risk_pitch;
            drawing.draw_text({area.left - clearance - name_width, y},
                              truncate_to_width(set.name, at_risk_name_width, small_font_size), {.colour = set.colour});
            for (const Tick& tick : frame.x.compute_horizontal_ticks(area.width()))
                drawing.draw_text({frame.to_point(tick.value, 0).x, y},
                                  format_display_number(set.count_at_risk(tick.value)), {.align = Align::centre});
        }
    });
}
}  // namespace

std::string get_evaluated_endpoint_name(const Results& results, const Table& rows) {
    const Table* endpoints = results.find_table(schema::judged_endpoints);
    const Table cohort_endpoints =
        endpoints == nullptr ? Table() : filter_matching_rows(*endpoints, rows, {column::cohort});
    return format_endpoint_name(
        cohort_endpoints.row_count() == 0 ? "" : cohort_endpoints.get_string(0, schema::judged_endpoints.endpoint));
}

Plot make_kaplan_meier_chart(const Table& curves, const Table& contrast, const std::string& axis_title,
                             const std::string& legend_title) {
    Plot plot({.title = "Time (years)", .low = 0}, {.title = axis_title, .low = 0, .high = 1.02});
    plot.aspect = 0.8;
    plot.min_width = 115;
    const RowGroups groups(curves, schema::kaplan_meier.group, {"low", "high"});
    const std::vector<Colour> group_colours = assign_level_colours(groups.levels);
    std::vector<RiskSet> sets;
    for (size_t g = 0; g < group_colours.size(); ++g) {
        const Table rows = curves.select_rows(groups.row_indices[g]);
        if (rows.row_count() == 0) continue;
        const auto prepend_start_value = [&](Column<double> column, double start) {
            Vector values{start};
            append(values, rows.numbers(column));
            return values;
        };
        const Vector time = prepend_start_value(schema::kaplan_meier.years, 0);
        const Vector survival = prepend_start_value(schema::kaplan_meier.survival, 1);
        plot.add_band(time, prepend_start_value(schema::kaplan_meier.lower, 1),
                      prepend_start_value(schema::kaplan_meier.upper, 1), group_colours[g], true);
        plot.add_steps(time, survival, {group_colours[g], 1});
        const Vector censored = prepend_start_value(schema::kaplan_meier.censored, 0);
        const Indices censored_indices = find_indices(censored.size(), [&](size_t i) { return censored[i] > 0; });
        plot.add_mark(make_censoring_marks(select_elements(time, censored_indices),
                                           select_elements(survival, censored_indices), group_colours[g]));
        sets.push_back({groups.levels[g], group_colours[g], rows.numbers(schema::kaplan_meier.years),
                        rows.numbers(schema::kaplan_meier.at_risk)});
    }
    plot.legend.add(groups.levels, group_colours, Symbol::line, legend_title);
    if (!sets.empty()) add_numbers_at_risk(plot, sets);
    if (contrast.row_count() == 0) return plot;
    if (const double ratio = contrast.get_number(0, schema::risk_groups.hazard_ratio); !std::isnan(ratio))
        plot.add_note("HR " + format_estimate_with_interval(ratio, contrast.get_number(0, schema::risk_groups.lower),
                                                            contrast.get_number(0, schema::risk_groups.upper)));
    if (const double p = contrast.get_number(0, schema::risk_groups.p); !std::isnan(p))
        plot.add_note(format_p_label(p, "Log-rank p"));
    return plot;
}

Plot make_incidence_chart(const Table& curves) {
    Plot plot =
        make_line_chart(curves,
                        {.x = schema::cumulative_incidence.years,
                         .y = schema::cumulative_incidence.incidence,
                         .group = schema::cumulative_incidence.group,
                         .lower = schema::cumulative_incidence.lower,
                         .upper = schema::cumulative_incidence.upper,
                         .steps = true},
                        {.title = "Time (years)", .low = 0}, {.title = "Cumulative incidence", .low = 0, .high = 1});
    plot.min_width = 115;
    for (Legend::Group& keys : plot.legend.groups) keys.title = "Risk group";
    const RowGroups groups(curves, schema::cumulative_incidence.group);
    const std::vector<Colour> group_colours = assign_level_colours(groups.levels);
    std::vector<RiskSet> sets(group_colours.size());
    for (size_t g = 0; g < sets.size(); ++g)
        sets[g] = {groups.levels[g], group_colours[g],
                   select_elements(curves.numbers(schema::cumulative_incidence.years), groups.row_indices[g]),
                   select_elements(curves.numbers(schema::cumulative_incidence.at_risk), groups.row_indices[g])};
    add_numbers_at_risk(plot, sets);
    return plot;
}
}  // namespace progsig
