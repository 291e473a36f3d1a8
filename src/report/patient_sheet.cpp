#include "report/patient_sheet.hpp"

#include "core/format.hpp"
#include "core/parallel.hpp"
#include "core/version.hpp"
#include "report/charts/charts.hpp"
#include "report/charts/model_charts.hpp"
#include "results/tables/commands.hpp"

namespace progsig {
namespace {
constexpr double sheet_width = 210 * millimetre;
constexpr double sheet_height = 297 * millimetre;
constexpr double sheet_margin = (sheet_width - double_column_width) / 2;
constexpr double sheet_font_size = 9;
constexpr size_t max_sheet_warnings = 4;

/// Fills a page from the top.
class SheetWriter {
public:
    Drawing page{sheet_width, sheet_height};

    void add_paragraph(std::string_view text, size_t max_lines, const TextStyle& style, double indent = 0) {
        for (const std::string& line :
             wrap_to_width(text, double_column_width - indent, style.size, max_lines, style.bold)) {
            page.draw_text({sheet_margin + indent, top_ + style.size * 0.65}, line, style);
            top_ += style.size * 1.3;
        }
        top_ += 4;
    }

    void add_heading(std::string_view text) {
        top_ += 10;
        add_paragraph(text, 1, {.size = 11, .bold = true});
        page.draw_line({sheet_margin, top_ - 3}, {sheet_width - sheet_margin, top_ - 3}, {colours::grey, 0.5});
        top_ += 3;
    }

    void add_banner(std::string_view text) {
        page.draw_rectangle({sheet_margin, top_, sheet_width - sheet_margin, top_ + 20},
                            colours::orange.make_tint(0.25));
        page.draw_text({sheet_width / 2, top_ + 10}, text, {sheet_font_size, Align::centre, true});
        top_ += 30;
    }

    void add_entry(std::string_view key, std::string_view value) {
        constexpr double key_width = 125;
        page.draw_text({sheet_margin, top_ + sheet_font_size * 0.65},
                       truncate_to_width(key, key_width - 5, sheet_font_size),
                       {.size = sheet_font_size, .colour = colours::dark_grey});
        add_paragraph(value, 2, {.size = sheet_font_size}, key_width);
        top_ -= 2;
    }

    struct KeyValue {
        std::string name;
        std::string value;
        Colour colour = colours::black;
    };
    /// Draws `items` side by side, in a large font.
    void add_key_values(const std::vector<KeyValue>& items) {
        const double pitch = double_column_width / std::max<size_t>(items.size(), 4);
        for (size_t i = 0; i < items.size(); ++i) {
            const double left = sheet_margin + i * pitch;
            page.draw_text({left, top_ + 6}, truncate_to_width(items[i].name, pitch - 5, sheet_font_size),
                           {.size = sheet_font_size, .colour = colours::dark_grey});
            page.draw_text({left, top_ + 24}, truncate_to_width(items[i].value, pitch - 5, 20, true),
                           {20, Align::left, true, items[i].colour});
        }
        top_ += 42;
    }

    void add_charts(const std::vector<Panel>& panels) {
        double height = 0;
        for (size_t i = 0; i < panels.size(); ++i) {
            const Drawing chart = arrange(panels[i], single_column_width);
            page.embed_drawing(chart, {sheet_margin + i * (double_column_width - single_column_width), top_});
            height = std::max(height, chart.height);
        }
        top_ += height;
    }

private:
    double top_ = 40;
};

/// Formats extreme values as "< 1%" and "> 99%", since 0% and 100% would overstate certainty.
std::string format_probability(double probability) {
    if (std::isnan(probability)) return "NA";
    if (probability > 0.99) return "> 99%";
    return probability < 0.01 ? "< 1%" : format_fixed(100 * probability, 0) + "%";
}

Table select_patient_rows(const Results& results, const TableSchema& table_schema, const std::string& sample) {
    const Table* table = results.find_table(table_schema);
    return table == nullptr ? Table() : table->filter_rows(column::sample, sample);
}

Plot make_patient_survival_chart(const Table& curve, Colour colour, const std::string& outcome) {
    Plot plot({.title = "Time (years)", .low = 0}, {.title = "Estimated chance of no event", .low = 0, .high = 1.02});
    plot.title = outcome;
    plot.height = 140;
    const Table horizon_rows = curve.filter_rows(schema::sheet_survival.listed);
    plot.add_line(curve.numbers(schema::sheet_survival.years), curve.numbers(schema::sheet_survival.typical),
                  {colours::dark_grey, 0.8, true})
        .add_line(curve.numbers(schema::sheet_survival.years), curve.numbers(schema::sheet_survival.survival),
                  {colour, 1.3})
        .add_points(horizon_rows.numbers(schema::sheet_survival.years),
                    horizon_rows.numbers(schema::sheet_survival.survival), colour, 2.2);
    plot.legend.add({"This patient", colour, Symbol::line});
    plot.legend.add({"Average score", colours::dark_grey, Symbol::dashed_line});
    return plot;
}

Plot make_patient_feature_chart(const Table& features) {
    const bool is_linear = filter_numeric_rows(features, schema::sheet_features.contribution).row_count() > 0;
    const Table sorted_features = select_top_rows_by_magnitude(
        features, is_linear ? schema::sheet_features.contribution : schema::sheet_features.value, features.row_count());
    Plot plot = is_linear ? make_weight_bar_chart(sorted_features, schema::sheet_features.contribution,
                                                  "Contribution to the score")
                          : make_bar_chart(sorted_features,
                                           {.category = schema::sheet_features.feature,
                                            .value = schema::sheet_features.value,
                                            .horizontal = true},
                                           {"Value as the model reads it"});
    plot.title = is_linear ? "Largest contributions" : "Most extreme features";
    plot.height = std::min(140.0, 20.0 * sorted_features.row_count());
    return plot;
}

Drawing draw_patient_sheet(const Results& results, size_t row) {
    const Table& patients = results.table(schema::sheet_patients);
    const std::string sample = patients.get_string(row, schema::sheet_patients.sample);
    const std::string group = patients.get_string(row, schema::sheet_patients.group);
    const Colour colour = assign_level_colours({group}).front();
    SheetWriter sheet;
    sheet.add_banner("For research use only. Not for diagnosis or for decisions about treatment.");
    sheet.add_paragraph("Sample " + sample, 1, {.size = 18, .bold = true});
    sheet.add_heading("Result");
    sheet.add_key_values(
        {{"Risk group", group, colour},
         {"Score (higher is worse)", format_fixed(patients.get_number(row, schema::sheet_patients.score), 3)},
         {"High risk above", format_fixed(patients.get_number(row, schema::sheet_patients.cut_off), 3),
          colours::dark_grey}});

    std::vector<Panel> charts;
    if (const Table curve = select_patient_rows(results, schema::sheet_survival, sample); curve.row_count() > 0) {
        const std::string outcome = format_endpoint_name(results.table(schema::sheet_facts)
                                                             .filter_rows(schema::sheet_facts.key, "Outcome")
                                                             .get_string(0, schema::sheet_facts.value));
        sheet.add_heading(outcome + " at");
        const Table horizon_rows = curve.filter_rows(schema::sheet_survival.listed);
        std::vector<SheetWriter::KeyValue> estimates;
        for (size_t i = 0; i < std::min<size_t>(horizon_rows.row_count(), 5); ++i)
            estimates.push_back({format_years(horizon_rows.get_number(i, schema::sheet_survival.years)),
                                 format_probability(horizon_rows.get_number(i, schema::sheet_survival.survival))});
        sheet.add_key_values(estimates);
        charts.push_back(make_patient_survival_chart(curve, colour, outcome));
    }
    if (const Table features = select_patient_rows(results, schema::sheet_features, sample); features.row_count() > 0)
        charts.push_back(make_patient_feature_chart(features));
    sheet.add_charts(charts);

    sheet.add_heading("The model");
    const Table& facts = results.table(schema::sheet_facts);
    for (size_t i = 0; i < facts.row_count(); ++i) {
        const std::string key = facts.get_string(i, schema::sheet_facts.key);
        const std::string value = facts.get_string(i, schema::sheet_facts.value);
        sheet.add_entry(
            key, key == "Outcome" && format_endpoint_name(value) != "Survival" ? format_endpoint_name(value) : value);
    }
    sheet.add_heading("Limits");
    sheet.add_paragraph(
        "The result rests on this sample's molecular data alone, and on patients who may differ from this one in "
        "stage, treatment and the way that samples were measured. A survival estimate is the share of patients with "
        "such a score who were free of the event at that time. It does not say what will happen to one person.",
        4, {.size = sheet_font_size});
    size_t warning_count = 0;
    for (const Results::Note& note : results.notes)
        if (note.is_warning && ++warning_count <= max_sheet_warnings)
            sheet.add_paragraph("Warning: " + note.text, 2, {.size = 8, .bold = true});
    sheet.page.draw_text({sheet_margin, sheet_height - 25}, format_text("progsig {}", get_version()),
                         {.size = body_font_size, .colour = colours::dark_grey});
    return std::move(sheet.page);
}
}  // namespace

std::vector<Drawing> draw_patient_sheets(const Results& results) {
    return parallel_map(results.table(schema::sheet_patients).row_count(),
                        [&](size_t row) { return draw_patient_sheet(results, row); });
}
}  // namespace progsig
