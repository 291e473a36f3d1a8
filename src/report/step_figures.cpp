#include "report/step_figures.hpp"

#include "core/format.hpp"
#include "results/schema.hpp"

namespace progsig {
std::vector<Figure> split_figures_by_step(const Results& results, const TableSchema& table,
                                          std::vector<Figure> figures) {
    const Table* step_table = results.find_table(table);
    if (step_table == nullptr || !step_table->has_column(column::step) ||
        step_table->get_unique_strings(column::step).size() == 1)
        return figures;
    std::vector<Figure> step_figures;
    for (const std::string& step : step_table->get_unique_strings(column::step))
        for (const Figure& figure : figures) {
            const auto draw_figure = [step, figure](const Results& all_results) {
                Results step_results;
                for (const std::string& name : figure.tables) {
                    step_results.add_table(name, all_results.table(name).filter_rows(column::step, step));
                    if (step_results.find_table(name) == nullptr) return Drawing();
                }
                return figure.draw(step_results);
            };
            step_figures.push_back({format_text("{}_{}", figure.name, step),
                                    format_text("Step {}. {}", step, figure.caption), figure.tables, draw_figure});
        }
    return step_figures;
}
}  // namespace progsig
