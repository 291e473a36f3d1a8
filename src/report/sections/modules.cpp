#include <algorithm>
#include <map>

#include "core/format.hpp"
#include "report/charts/charts.hpp"
#include "report/charts/dendrogram.hpp"
#include "report/charts/heat_map.hpp"
#include "report/step_figures.hpp"
#include "results/tables/discovery.hpp"

namespace progsig {
namespace {
/// Modules are named after these colours.
Colour get_module_colour(const std::string& name) {
    static const std::map<std::string, std::uint32_t> colours_by_name{
        {"grey", 0xbebebe},      {"turquoise", 0x40e0d0},      {"blue", 0x0000ff},       {"brown", 0xa52a2a},
        {"yellow", 0xffff00},    {"green", 0x00ff00},          {"red", 0xff0000},        {"black", 0x000000},
        {"pink", 0xffc0cb},      {"magenta", 0xff00ff},        {"purple", 0xa020f0},     {"greenyellow", 0xadff2f},
        {"tan", 0xd2b48c},       {"salmon", 0xfa8072},         {"cyan", 0x00ffff},       {"midnightblue", 0x191970},
        {"lightcyan", 0xe0ffff}, {"grey60", 0x999999},         {"lightgreen", 0x90ee90}, {"lightyellow", 0xffffe0},
        {"royalblue", 0x4169e1}, {"darkred", 0x8b0000},        {"darkgreen", 0x006400},  {"darkturquoise", 0x00ced1},
        {"darkgrey", 0xa9a9a9},  {"orange", 0xffa500},         {"darkorange", 0xff8c00}, {"white", 0xffffff},
        {"skyblue", 0x87ceeb},   {"saddlebrown", 0x8b4513},    {"steelblue", 0x4682b4},  {"paleturquoise", 0xafeeee},
        {"violet", 0xee82ee},    {"darkolivegreen", 0x556b2f}, {"darkmagenta", 0x8b008b}};
    const auto match = colours_by_name.find(name);
    return match != colours_by_name.end()
               ? Colour{match->second}
               : get_series_colour(std::stoul(name.substr(name.find_first_of("123456789"))) % 30);
}

Drawing draw_soft_threshold_diagnostics(const Results& results) {
    const Table& fits = results.table(schema::module_powers);
    const Vector power = fits.numbers(schema::module_powers.power);
    const Table selected_fit = fits.filter_rows(schema::module_powers.chosen);
    const auto plot_against_power = [&](Column<double> column, Axis y) {
        return Plot({.title = "Soft-threshold power", .integer_ticks = true}, std::move(y))
            .add_vertical_line(selected_fit.get_number(0, schema::module_powers.power))
            .add_points(power, fits.numbers(column), colours::dark_grey, 1.8)
            .add_points(selected_fit.numbers(schema::module_powers.power), selected_fit.numbers(column), colours::red,
                        2.6);
    };
    return arrange(
        {plot_against_power(schema::module_powers.r_squared, {.title = "Scale-free fit (signed R²)", .high = 1}),
         plot_against_power(schema::module_powers.mean_connectivity, {.title = "Mean connectivity", .log = true})},
        {.width = wide_column_width, .column_count = 2, .panel_letters = true});
}

Drawing draw_module_dendrogram(const Results& results) {
    const Table& tree = results.table(schema::module_tree);
    Vector merge_heights = tree.numbers(schema::module_tree.join);
    merge_heights.pop_back();
    const auto [min_height, max_height] = std::ranges::minmax(merge_heights);
    const double base_height = min_height - 0.05 * (max_height - min_height) - 1e-9;
    Plot plot({.hidden = true}, {"Height (1 − overlap)", base_height, max_height});
    plot.height = 130;
    plot.extra_margins.bottom = 28;
    const auto get_strip_colours = [&](ColumnSpec column) {
        std::vector<Colour> strip_colours;
        for (const std::string& name : tree.get_strings(column)) strip_colours.push_back(get_module_colour(name));
        return strip_colours;
    };
    const std::array strips{get_strip_colours(schema::module_tree.unmerged),
                            get_strip_colours(schema::module_tree.module)};
    plot.add_mark([merge_heights, base_height, strips](Drawing& drawing, const PlotFrame& frame) {
        draw_dendrogram(drawing, merge_heights, frame.area, false, base_height);
        for (size_t strip = 0; strip < strips.size(); ++strip) {
            const double top = frame.area.bottom + 3 + 12.0 * strip;
            draw_colour_strip(drawing, {frame.area.left, top, frame.area.right, top + 10}, strips[strip],
                              std::min<size_t>(2000, strips[strip].size()));
            drawing.draw_text({frame.area.left - 3, top + 5}, strip == 0 ? "Cut" : "Merged", {.align = Align::right});
        }
    });
    return arrange(plot, double_column_width);
}

Drawing draw_module_variable_heat_map(const Results& results) {
    const Table& cells = results.table(schema::module_traits);
    HeatMap map = make_heat_map(cells, schema::module_traits.module, schema::module_traits.trait,
                                schema::module_traits.r, {"Correlation", -1, 1, 0});
    map.show_significance(
        make_heat_map(cells, schema::module_traits.module, schema::module_traits.trait, schema::module_traits.fdr, {})
            .values,
        "", [](double r) { return format_fixed(r); });
    map.row_title = "Module";
    return arrange(map);
}

Drawing draw_eigengene_heat_map(const Results& results) {
    const HeatMap map =
        make_heat_map(results.table(schema::module_correlations), schema::module_correlations.module,
                      schema::module_correlations.other, schema::module_correlations.r, {"Correlation", -1, 1, 0});
    return map.row_names.size() < 2 ? Drawing() : arrange(map);
}

PROGSIG_COLUMNS(HubPoints, (number, mm, gs), (text, kind, label));

Drawing draw_module_hubs(const Results& results) {
    const Table& hub_criteria = results.table(schema::module_hubs);
    const Table genes =
        results.table(schema::modules)
            .filter_rows(schema::modules.module, hub_criteria.get_string(0, schema::module_hubs.module));
    TypedTable<HubPoints> points;
    for (size_t row = 0; row < genes.row_count(); ++row) {
        const bool is_hub = genes.get_flag(row, schema::modules.hub);
        points.add_row({std::abs(genes.get_number(row, schema::modules.mm)),
                        std::abs(genes.get_number(row, schema::modules.gs)), is_hub ? "hub" : "other",
                        is_hub ? genes.get_string(row, schema::modules.gene) : ""});
    }
    return arrange(
        make_scatter_chart(
            sort_rows_descending(points, points.numbers(HubPoints::gs)),
            {.x = HubPoints::mm,
             .y = HubPoints::gs,
             .group = HubPoints::kind,
             .label = HubPoints::label,
             .levels = {"other", "hub"},
             .max_labels = 5},
            {format_text("Membership of the {} module, |MM|", hub_criteria.get_string(0, schema::module_hubs.module)),
             0, 1},
            {format_text("|GS| for {}", hub_criteria.get_string(0, schema::module_hubs.trait)), 0, 1})
            .add_vertical_line(hub_criteria.get_number(0, schema::module_hubs.least_mm))
            .add_horizontal_line(hub_criteria.get_number(0, schema::module_hubs.least_gs)));
}

Table rank_module_hubs(const Table& genes) {
    const Table hubs = genes.filter_rows(schema::modules.hub);
    Vector sort_keys(hubs.row_count());
    for (size_t row = 0; row < hubs.row_count(); ++row)
        sort_keys[row] = std::abs(hubs.get_number(
            row, std::isnan(hubs.get_number(row, schema::modules.gs)) ? schema::modules.mm : schema::modules.gs));
    return sort_rows_descending(hubs, sort_keys);
}
}  // namespace

Section make_modules_section(const Results& results) {
    return {
        .id = "modules",
        .title = "Co-expression modules",
        .description = "Genes that rise and fall together, found by weighted correlation network analysis (WGCNA).",
        .figures = split_figures_by_step(
            results, schema::modules,
            {{"soft_threshold",
              "The fit to a scale-free network (a) and the mean connectivity (b) at each power; the chosen one is red.",
              {schema::module_powers},
              draw_soft_threshold_diagnostics},
             {"module_tree",
              "The genes' tree, with their modules after the cut and after merging. Grey genes are in none.",
              {schema::module_tree},
              draw_module_dendrogram},
             {"module_eigengenes",
              "Correlation between the modules' eigengenes.",
              {schema::module_correlations},
              draw_eigengene_heat_map},
             {"module_traits",
              "Correlation of each eigengene with each trait; bold marks an FDR below 0.05.",
              {schema::module_traits},
              draw_module_variable_heat_map},
             {"module_hubs",
              "Gene significance against module membership in the chosen module. Hubs lie beyond both dashed lines.",
              {schema::modules, schema::module_hubs},
              draw_module_hubs}}),
        .tables = {{.name = schema::module_sizes, .caption = "The modules", .max_rows = 40, .collapsed = true},
                   {.name = schema::modules,
                    .caption = "The strongest hubs",
                    .columns = {column::step, schema::modules.gene, schema::modules.module, schema::modules.mm,
                                schema::modules.gs},
                    .select_rows = rank_module_hubs}},
        .help =
            "An eigengene is a module's first principal component. Module membership (MM) is a gene's correlation with "
            "it, and gene significance (GS) the gene's correlation with the trait. A trait made from the same "
            "expression data, such as an immune cluster, is bound to correlate with some module.",
    };
}
}  // namespace progsig
