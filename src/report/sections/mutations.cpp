#include <algorithm>

#include "core/names.hpp"
#include "report/charts/charts.hpp"
#include "report/section.hpp"
#include "results/tables/study.hpp"

namespace progsig {
namespace {
/// The table lists every sample under each gene, in the order to draw.
Drawing draw_oncoplot(const Results& results, const Table& cells) {
    const Names genes = cells.get_unique_strings(schema::oncoplot.gene);
    const Names effects = cells.get_strings(schema::oncoplot.effect);
    const size_t sample_count = cells.row_count() / genes.size();
    const double half_width = sample_count > 80 ? 0.5 : 0.44;
    const Axis x_axis{.low = -0.5, .high = sample_count - 0.5, .hidden = true};
    Plot grid(x_axis, {.categories = genes});
    grid.x_axis.title = std::to_string(sample_count) + " tumours";
    grid.min_width = std::clamp(2.0 * sample_count, 100.0, 330.0);
    grid.category_notes_title = "Mutated";
    for (size_t g = 0; g < genes.size(); ++g) {
        grid.add_rectangle({-0.5, g - 0.42}, {sample_count - 0.5, g + 0.42}, colours::light_grey.make_tint(0.6));
        const std::span row(effects.data() + g * sample_count, sample_count);
        grid.category_notes.push_back(format_fixed(100 - 100.0 * std::ranges::count(row, "none") / sample_count, 0) +
                                      "%");
    }
    const std::vector<LegendKey> effect_keys{{"missense", colours::green},     {"nonsense", colours::red},
                                             {"frameshift", colours::blue},    {"in-frame indel", colours::sky},
                                             {"splice site", colours::orange}, {"start or stop lost", colours::purple},
                                             {"several", colours::black}};
    for (const LegendKey& effect_key : effect_keys) {
        const Indices rows = find_indices(effects.size(), [&](size_t k) { return effects[k] == effect_key.label; });
        if (!rows.empty()) grid.legend.add(effect_key);
        for (const size_t k : rows) {
            const size_t g = k / sample_count;
            grid.add_rectangle({k % sample_count - half_width, g - 0.42}, {k % sample_count + half_width, g + 0.42},
                               effect_key.colour);
        }
    }

    const Table burdens = filter_matching_rows(results.table(schema::tmb), cells, {column::cohort});
    const Names sequenced_samples = burdens.get_strings(schema::tmb.sample);
    const NameIndex sample_index(sequenced_samples);
    constexpr double min_tmb = 0.1;
    Plot bars(x_axis, {.title = "TMB per Mb", .low = min_tmb, .log = true});
    bars.height = 45;
    bars.min_width = grid.min_width;
    for (size_t i = 0; i < sample_count; ++i) {
        const double tmb = std::max(
            burdens.get_number(sample_index.find(cells.get_string(i, schema::oncoplot.sample)), schema::tmb.tmb),
            min_tmb);
        bars.add_rectangle({i - half_width, min_tmb}, {i + half_width, tmb}, colours::dark_grey);
    }
    return arrange({bars, grid}, {.column_count = 1, .row_gap = 2});
}

Drawing draw_burden_curves(const Results& results) {
    return arrange(make_facet_panels(results.table(schema::tmb), column::cohort, [](const Table& rows) {
        const Table sorted = sort_rows_ascending(rows, rows.numbers(schema::tmb.tmb));
        return make_scatter_chart(
            add_computed_column(sorted, PlotColumns::rank, [](size_t i) { return Cell(i + 1); }),
            {.x = PlotColumns::rank, .y = schema::tmb.tmb, .group = schema::tmb.tmb_class, .levels = {"low", "high"}},
            {.title = "Tumours in order of burden", .integer_ticks = true}, {.title = "Mutations per Mb", .log = true});
    }));
}
}  // namespace

Section make_mutations_section(const Results& results) {
    Section section{
        .id = "mutations",
        .title = "Mutations",
        .description = "Tumour mutational burden (TMB) and the genes that are most often mutated.",
        .figures = {{"tmb",
                     "Burden of each sequenced tumour that has a mutation, by class.",
                     {schema::tmb},
                     draw_burden_curves}},
        .tables = {{.name = schema::mutated_genes,
                    .caption = "The most often mutated genes",
                    .max_rows = 20,
                    .collapsed = true}},
        .help =
            "Long genes such as TTN collect mutations by chance, most of all in tumours with a high burden, so a "
            "high share does not make a gene a driver."};
    add_figure_series(
        section, results,
        {"oncoplot",
         "non-synonymous mutations of the most often mutated genes, a column for each tumour, under its burden.",
         {schema::oncoplot, schema::tmb},
         draw_oncoplot});
    return section;
}
}  // namespace progsig
