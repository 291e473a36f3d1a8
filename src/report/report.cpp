#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "report/assembly.hpp"
#include "report/file_names.hpp"
#include "report/html.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
struct RenderedFigure {
    const Section* section = nullptr;
    const Figure* figure = nullptr;
    std::string file_stem;  // without directory or extension
    std::string svg;
    std::string pdf;
    std::string error_message;
    Names texts_without_font;
    double width = 0;
    bool embedded = true;
};

Names find_texts_without_font(const Drawing& drawing) {
    Names texts;
    for (const Drawing::Shape& shape : drawing.shapes)
        if (const auto* text = std::get_if<Drawing::Text>(&shape))
            for (const FontRun& run : split_font_runs(text->text))
                if (run.font.empty()) texts.push_back(run.text);
    return texts;
}

/// Runs `work` and returns its exception message, if any, so that a rendering error does not abort the run.
std::string capture_error_message(const std::function<void()>& work) {
    try {
        work();
        return {};
    } catch (const Interrupted&) {
        throw;
    } catch (const std::exception& error) {
        return error.what();
    }
}

std::vector<RenderedFigure> render_figures(const Results& results, const std::vector<Section>& sections) {
    std::vector<RenderedFigure> rendered;
    Names file_stems;
    for (const Section& section : sections)
        for (const Figure& figure : section.figures)
            if (has_required_tables(figure, results))
                rendered.push_back(
                    {&section, &figure, file_stems.emplace_back(make_figure_file_name(figure.name, file_stems))});
    parallel_for(rendered.size(), [&](size_t i) {
        RenderedFigure& item = rendered[i];
        item.error_message = capture_error_message([&] {
            Drawing drawing = item.figure->draw(results);
            replace_colours(drawing, get_report_fact(results, "high_colour"), get_report_fact(results, "low_colour"));
            if (drawing.shapes.empty()) return;
            item.width = drawing.width;
            item.texts_without_font = find_texts_without_font(drawing);
            item.pdf = render_pdf(drawing);
            item.svg = render_svg(drawing);
        });
    });
    std::erase_if(rendered, [](const RenderedFigure& item) { return item.svg.empty() && item.error_message.empty(); });
    return rendered;
}

void limit_embedded_figures(size_t max_bytes, std::vector<RenderedFigure>& figures) {
    Vector sizes;
    for (const RenderedFigure& figure : figures) sizes.push_back(figure.svg.size());
    double total = 0;
    for (const size_t i : argsort_ascending(sizes)) figures[i].embedded = (total += sizes[i]) <= max_bytes;
}

std::string render_figure_html(const RenderedFigure& item, size_t number) {
    constexpr double pixels_per_point = 1.85;  // 6 pt in print is 11 px on screen
    Names links;
    for (const std::string& name : item.figure->tables) links.push_back(render_table_link(name));
    return format_text(
        "<figure id=\"figure-{0}\" style=\"--width:{1:.0f}px\">\n{2}<figcaption><b>Figure {3}.</b> {4} "
        "<span class=\"source\"><a href=\"figures/{0}.svg\">SVG</a> · <a href=\"figures/{0}.pdf\">PDF</a> · "
        "data: {5}</span></figcaption>\n</figure>\n",
        item.file_stem, item.width * pixels_per_point,
        item.embedded ? item.svg
                      : render_notice_html("This figure is too large for the page. Open it by its links.", false),
        number, escape_markup(item.figure->caption), join_strings(links));
}

std::string render_html_or_warning(std::string_view description, const std::function<std::string()>& render) {
    std::string html;
    const std::string error_message = capture_error_message([&] { html = render(); });
    return error_message.empty()
               ? html
               : render_notice_html(format_text("The {} could not be shown: {}", description, error_message), true);
}

std::string render_matching_notes(const Results& results,
                                  const std::function<bool(const std::string& section)>& matches_section) {
    return render_notes_html(select_elements(results.notes, find_indices(results.notes.size(), [&](size_t i) {
                                                 return matches_section(results.notes[i].section);
                                             })));
}

std::string render_figures_html(const Section& section, const std::vector<RenderedFigure>& figures,
                                size_t& figure_count) {
    std::string html;
    for (const bool collapsed : {false, true}) {
        std::string part;
        size_t rendered_count = 0;
        for (const RenderedFigure& item : figures) {
            if (item.section != &section || item.figure->collapsed != collapsed) continue;
            if (item.error_message.empty()) {
                part += render_figure_html(item, ++figure_count);
                ++rendered_count;
            } else {
                html += render_notice_html(
                    format_text("The figure {} could not be drawn: {}", item.file_stem, item.error_message), true);
            }
        }
        html += collapsed && rendered_count > 0 ? format_text("<details><summary>{}</summary>\n{}</details>\n",
                                                              format_count(rendered_count, "further figure"), part)
                                                : part;
    }
    return html;
}

/// Returns an empty string if `results` has no content for `section`.
std::string render_section_html(const Results& results, const Section& section,
                                const std::vector<RenderedFigure>& figures, size_t& figure_count) {
    std::string html = section.id == "verdict"
                           ? render_html_or_warning("verdict", [&] { return render_validation_summary_html(results); })
                           : "";
    html += render_matching_notes(results, [&](const std::string& id) { return id == section.id; });
    html += render_figures_html(section, figures, figure_count);
    for (const TableExcerpt& excerpt : section.tables)
        if (const Table* table = results.find_table(excerpt.name))
            html += render_html_or_warning("table " + excerpt.name, [&] { return render_table_html(*table, excerpt); });
    if (html.empty()) return {};
    if (!section.description.empty()) html = format_text("<p>{}</p>\n{}", escape_markup(section.description), html);
    if (!section.help.empty())
        html += format_text("<details><summary>How to read this</summary><p>{}</p></details>\n",
                            escape_markup(section.help));
    return html;
}

std::string render_font_warning_html(const std::vector<RenderedFigure>& figures) {
    Names texts;
    for (const RenderedFigure& item : figures) texts = compute_name_union(texts, item.texts_without_font);
    if (texts.empty()) return {};
    return render_notice_html(
        format_text("No installed font has {}, so the PDF figures show boxes there. Install one that has, "
                    "such as a Noto Sans, and run again.",
                    format_truncated_list(texts)),
        true);
}

std::string render_table_index_html(const Results& results) {
    std::string html;
    for (const Results::NamedTable& entry : results.tables)
        html += format_text("<li>{} <span class=\"source\">{}</span>\n", render_table_link(entry.name),
                            format_count(entry.table.row_count(), "row"));
    return html.empty() ? html : "<ul class=\"files\">\n" + html + "</ul>\n";
}
}  // namespace

std::vector<ReportFile> assemble_report(const Results& results, const std::vector<Section>& sections,
                                        size_t max_embedded_bytes) {
    std::vector<RenderedFigure> figures = render_figures(results, sections);
    limit_embedded_figures(max_embedded_bytes, figures);

    std::vector<PagePart> parts;
    parts.reserve(sections.size() + 3);
    size_t figure_count = 0;
    for (const Section& section : sections)
        parts.push_back({section.id, section.title, render_section_html(results, section, figures, figure_count)});
    parts.push_back({"notes", "Other notes",
                     render_font_warning_html(figures) + render_matching_notes(results, [&](const std::string& id) {
                         return std::none_of(sections.begin(), sections.end(),
                                             [&](const Section& section) { return section.id == id; });
                     })});
    if (!results.methods.empty()) parts.push_back({"methods", "Methods", render_methods_html(results)});
    parts.push_back({"tables", "All tables", render_table_index_html(results)});
    std::erase_if(parts, [](const PagePart& part) { return part.body.empty(); });

    std::vector<ReportFile> files{{"report.html", render_page_html(results, parts)}};
    if (!results.methods.empty()) files.push_back({"methods.md", render_methods_markdown(results)});
    for (RenderedFigure& item : figures) {
        if (!item.error_message.empty()) continue;
        files.push_back({"figures/" + item.file_stem + ".svg", std::move(item.svg)});
        files.push_back({"figures/" + item.file_stem + ".pdf", std::move(item.pdf)});
    }
    return files;
}

bool has_required_tables(const Figure& figure, const Results& results) {
    return std::all_of(figure.tables.begin(), figure.tables.end(),
                       [&](const std::string& name) { return results.find_table(name) != nullptr; });
}

std::vector<Section> make_all_sections(const Results& results) {
    std::vector<Section> sections = make_report_sections(results);
    const std::vector<Section> earlier = make_earlier_model_sections(results);
    const auto screen =
        std::find_if(sections.begin(), sections.end(), [](const Section& s) { return s.id == "screen"; });
    sections.insert(screen, earlier.begin(), earlier.end());
    return sections;
}

std::vector<ReportFile> render_report(const Results& results) {
    return assemble_report(results, make_all_sections(results));
}
}  // namespace progsig
