#include <algorithm>

#include "core/names.hpp"
#include "core/text.hpp"
#include "report/charts/cohort_panels.hpp"
#include "report/charts/heat_map.hpp"
#include "report/charts/model_charts.hpp"
#include "report/section.hpp"
#include "results/summary.hpp"
#include "results/tables/training.hpp"

namespace progsig {
namespace {
/// Rows are models in rank order; the last column is the mean C-index used for ranking.
HeatMap make_grid_heat_map(const Results& results) {
    Table models = filter_numeric_rows(results.table(schema::models), schema::models.c_index);
    models = add_computed_column(models, PlotColumns::label, [&](size_t i) {
        return models.get_string(i, column::cohort) + " (" + models.get_string(i, schema::models.role) + ")";
    });
    models = add_computed_column(models, PlotColumns::fitted, [&](size_t i) {
        return models.get_string(i, column::basis) == get_basis_name(Basis::training) ? 1 : 0;
    });
    const Table ranked = sort_rows_ascending(results.table(schema::ranking),
                                             results.table(schema::ranking).numbers(schema::ranking.rank));
    const Names order =
        intersect_names(ranked.get_strings(schema::ranking.model), models.get_strings(schema::models.model));
    HeatMap map = make_heat_map(models, schema::models.model, PlotColumns::label, schema::models.c_index,
                                {.title = "C-index", .low = 0.3, .high = 0.8, .centre = 0.5}, order);
    Vector means(map.row_names.size(), missing);
    const NameIndex model_index(map.row_names);
    for (size_t i = 0; i < ranked.row_count(); ++i) {
        const size_t row_index = model_index.find(ranked.get_string(i, schema::ranking.model));
        if (row_index == invalid_index) continue;
        means[row_index] = ranked.get_number(i, schema::ranking.mean_c);
        if (ranked.get_flag(i, schema::ranking.saved)) map.bold_row_indices.push_back(row_index);
    }
    map.values.append_column(means);
    map.column_names.emplace_back("Mean for ranking");
    map.format_cell =
        [values = map.values,
         is_training =
             make_heat_map(models, schema::models.model, PlotColumns::label, PlotColumns::fitted, {}, order).values](
            size_t i, size_t j) {
            const std::string text = format_fixed(values(i, j), 3);
            return j == is_training.column_count() ? HeatCellText{text, true}
                                                   : HeatCellText{is_training(i, j) == 1 ? "(" + text + ")" : text};
        };
    return map;
}

Panel make_grid_panel(const HeatMap& full_map, size_t first, size_t end, double row_height) {
    HeatMap partial_map = full_map;
    const Indices row_indices = find_indices(end, [&](size_t i) { return i >= first; });
    partial_map.values = full_map.values.select_rows(row_indices);
    partial_map.row_names = select_elements(full_map.row_names, row_indices);
    partial_map.bold_row_indices.clear();
    for (const size_t row : full_map.bold_row_indices)
        if (row >= first && row < end) partial_map.bold_row_indices.push_back(row - first);
    partial_map.height = row_indices.size() * row_height;
    partial_map.format_cell = [&](size_t row, size_t column) { return full_map.format_cell(first + row, column); };
    return partial_map;
}

Drawing draw_model_grid(const Results& results) {
    if (filter_numeric_rows(results.table(schema::models), schema::models.c_index).row_count() == 0) return {};
    const HeatMap map = make_grid_heat_map(results);
    const size_t model_count = map.row_names.size();
    // A grid of over 40 models is split into two panels if they fit side by side, else compressed onto one page.
    if (model_count <= 40) return arrange(make_grid_panel(map, 0, model_count, 10));
    if (map.column_names.size() > 8)
        return arrange(make_grid_panel(map, 0, model_count, std::clamp(600.0 / model_count, 6.2, 8.0)));
    const size_t split_index = (model_count + 1) / 2;
    return arrange({make_grid_panel(map, 0, split_index, 7.6), make_grid_panel(map, split_index, model_count, 7.6)},
                   {double_column_width, 2});
}

PROGSIG_COLUMNS(RankedModels, (number, rank), (text, model), (number, mean_c), (text, remarks));

Table format_ranking_table(const Table& ranking) {
    const Table ranked = sort_rows_ascending(ranking, ranking.numbers(schema::ranking.rank));
    TypedTable<RankedModels> visible_rows;
    for (size_t row = 0; row < ranked.row_count(); ++row) {
        Names remarks;
        if (ranked.get_flag(row, schema::ranking.saved)) remarks.emplace_back("saved");
        if (ranked.get_flag(row, schema::ranking.near_best)) remarks.emplace_back("near the grid's best");
        if (const std::string duplicate_of = ranked.get_string(row, schema::ranking.same_as); duplicate_of != "NA")
            remarks.push_back("same as " + duplicate_of);
        visible_rows.add_row({ranked.get_number(row, schema::ranking.rank),
                              ranked.get_string(row, schema::ranking.model),
                              ranked.get_number(row, schema::ranking.mean_c), join_strings(remarks, "; ")});
    }
    return visible_rows;
}

Table select_failed_models(const Table& models) {
    const RowGroups groups(models, schema::models.model);
    Indices row_indices;
    for (const Indices& model_rows : groups.row_indices)
        if (models.get_string(model_rows.front(), schema::models.status) != "ok")
            row_indices.push_back(model_rows.front());
    return models.select_rows(row_indices);
}

Plot make_lasso_path_chart(const Results& results) {
    const Table& path = results.table(schema::lasso_path);
    const RowGroups penalties(path, schema::lasso_path.lambda);
    const RowGroups features(path, schema::lasso_path.feature);
    const Vector coefficients = path.numbers(schema::lasso_path.coefficient);
    Vector lambda;
    lambda.reserve(penalties.row_indices.size());
    for (const Indices& rows : penalties.row_indices)
        lambda.push_back(path.get_number(rows.front(), schema::lasso_path.lambda));
    Plot plot({.title = "Penalty λ", .log = true}, {"Coefficient"});
    plot.add_horizontal_line(0, {colours::light_grey, 0.5});
    for (size_t f = 0; f < features.row_indices.size(); ++f) {
        Vector coefficient_path(lambda.size());  // a feature without a row at some penalty is 0 there
        for (const size_t row : features.row_indices[f])
            coefficient_path[penalties.level_indices[row]] = coefficients[row];
        plot.add_line(lambda, coefficient_path, {get_series_colour(f % 15), 0.6});
    }
    for (const double selected_lambda : results.table(schema::lasso_tuning)
                                            .filter_rows(schema::lasso_tuning.chosen)
                                            .numbers(schema::lasso_tuning.lambda))
        plot.add_vertical_line(selected_lambda, selected_value_stroke);
    return plot;
}

std::string format_grid_caption(const Results& results) {
    std::string caption =
        "C-index of each model in each cohort, best first. The last column is the figure by which the models were "
        "ranked; the saved model is named in bold.";
    const Table* models = results.find_table(schema::models);
    if (models == nullptr) return caption;
    if (models->filter_rows(column::basis, get_basis_name(Basis::training)).row_count() > 0)
        caption += " Figures in brackets are from the patients that the model was fitted to.";
    if (models->filter_rows(schema::models.role, "train")
            .filter_rows(column::basis, get_basis_name(Basis::held_out))
            .row_count() > 0)
        caption += " A train cohort's figures without brackets are cross-validated.";
    if (models->filter_rows(schema::models.model, "pooled").filter_rows(schema::models.role, "validate").row_count() >
        0)
        caption +=
            " The model \"pooled\" is fitted to the train and validate cohorts together, so its figure for each "
            "validate cohort is from a refit without that cohort.";
    return caption;
}
}  // namespace

Section make_models_section(const Results& results) {
    return {
        .id = "models",
        .title = "Models",
        .figures =
            {{"c_index_heat_map", format_grid_caption(results), {schema::models, schema::ranking}, draw_model_grid},
             {"lasso",
              "The lasso. a, Each feature's coefficient as the penalty changes. b, Cross-validated error with "
              "one standard error either side. The dashed line is the chosen penalty.",
              {schema::lasso_path, schema::lasso_tuning},
              [](const Results& all_results) {
                  return arrange(
                      {make_lasso_path_chart(all_results),
                       make_penalty_chart(all_results.table(schema::lasso_tuning), schema::lasso_tuning.lambda)},
                      {.column_count = 2, .panel_letters = true});
              }}},
        .tables = {{.name = schema::ranking,
                    .caption = "The best models",
                    .max_rows = 10,
                    .select_rows = format_ranking_table},
                   {.name = schema::models,
                    .caption = "Models that could not be fitted",
                    .columns = {schema::models.model, schema::models.status},
                    .max_rows = 120,
                    .collapsed = true,
                    .select_rows = select_failed_models}},
        .help =
            "A C-index in a training cohort says how closely a model fits, and little about new patients: a forest "
            "can score 0.95 there and 0.60 elsewhere. Models marked as near the best cannot be told apart from it "
            "with these patients, so their order is largely chance.",
    };
}
}  // namespace progsig
