#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "results/tables/validation.hpp"
#include "stats/count_tests.hpp"
#include "stats/summary.hpp"
#include "validation/group_tests.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
using BaselineRows = std::vector<std::vector<Cell>>;

/// Returns the variables in `names`, then the main endpoint's event and time.
std::vector<ClinicalVariable> collect_baseline_variables(const EvaluationCohort& cohort, const Names& names) {
    std::vector<ClinicalVariable> variables;
    for (const std::string& name : names)
        if (const ClinicalVariable* variable = find_by_name(cohort.variables, name)) variables.push_back(*variable);
    if (const Endpoint* main_endpoint = cohort.source->cohort.find_endpoint()) {
        const Survival survival = main_endpoint->survival.select_rows(cohort.patient_indices);
        ClinicalVariable event{"outcome", Vector(cohort.size(), missing), {"censored", "event"}};
        for (const size_t i : find_observed_indices(survival.time)) event.values[i] = survival.event[i];
        variables.push_back(std::move(event));
        variables.push_back({"years followed", survival.time});
    }
    return variables;
}

std::string format_numeric_summary(const Vector& values, ValidateOptions::TestFamily test_family) {
    if (values.empty()) return "";
    const auto format_value = [](double x) {
        return std::abs(x) < 100 ? format_text("{:.3g}", x) : format_text("{:.0f}", x);
    };
    if (values.size() == 1) return format_value(values.front());
    if (test_family == ValidateOptions::TestFamily::parametric)
        return format_text("{} ({})", format_value(compute_mean(values)),
                           format_value(compute_standard_deviation(values)));
    return format_text("{} ({} to {})", format_value(compute_median(values)),
                       format_value(compute_quantile(values, 0.25)), format_value(compute_quantile(values, 0.75)));
}

TestResult summarise_numbers(const std::vector<ClinicalVariable>& column_variables,
                             ValidateOptions::TestFamily test_family, BaselineRows& rows) {
    std::vector<Vector> groups;
    groups.reserve(column_variables.size());
    rows.push_back({test_family == ValidateOptions::TestFamily::ranks ? "median (quartiles)" : "mean (SD)"});
    for (const ClinicalVariable& column_variable : column_variables) {
        groups.push_back(column_variable.levels.empty() ? remove_missing_values(column_variable.values) : Vector{});
        rows.back().emplace_back(format_numeric_summary(groups.back(), test_family));
    }
    return compare_group_values(std::move(groups), test_family);
}

TestResult summarise_levels(const std::vector<ClinicalVariable>& column_variables, BaselineRows& rows) {
    Names levels;
    for (const ClinicalVariable& column_variable : column_variables)
        levels = column_variable.levels.size() > levels.size() ? compute_name_union(column_variable.levels, levels)
                                                               : compute_name_union(levels, column_variable.levels);
    Matrix counts(levels.size(), column_variables.size());
    for (size_t s = 0; s < column_variables.size(); ++s) {
        if (column_variables[s].levels.empty()) continue;
        const Indices level_indices = NameIndex(levels).find_each(column_variables[s].levels);
        for (const double value : remove_missing_values(column_variables[s].values))
            ++counts(level_indices[static_cast<size_t>(value)], s);
    }
    for (size_t level = 0; level < levels.size(); ++level) {
        if (compute_sum(counts.copy_row(level)) == 0) continue;
        rows.push_back({levels[level]});
        for (size_t s = 0; s < column_variables.size(); ++s) {
            const double total = compute_sum(counts.column(s));
            rows.back().emplace_back(
                total > 0 ? format_text("{:.0f} ({:.1f}%)", counts(level, s), 100 * counts(level, s) / total) : "");
        }
    }
    return run_contingency_test(counts);
}

/// `column_variables` holds the variable's values for the patients of each table column.
void add_baseline_rows(Table& table, const std::string& name, const std::vector<ClinicalVariable>& column_variables,
                       ValidateOptions::TestFamily test_family) {
    const auto has_observed_values = [&](bool numeric) {
        return std::any_of(column_variables.begin(), column_variables.end(),
                           [&](const ClinicalVariable& column_variable) {
                               return column_variable.levels.empty() == numeric &&
                                      !find_observed_indices(column_variable.values).empty();
                           });
    };
    BaselineRows rows;
    TestResult result;
    if (has_observed_values(true)) result = summarise_numbers(column_variables, test_family, rows);
    if (has_observed_values(false)) result = summarise_levels(column_variables, rows);
    if (rows.empty()) return;
    std::vector<Cell> missing_row{"missing"};
    size_t total_missing_count = 0;
    for (const ClinicalVariable& column_variable : column_variables) {
        const size_t missing_count =
            column_variable.values.size() - find_observed_indices(column_variable.values).size();
        missing_row.emplace_back(std::to_string(missing_count));
        total_missing_count += missing_count;
    }
    if (total_missing_count > 0) rows.push_back(std::move(missing_row));
    for (std::vector<Cell>& row : rows) {
        row.insert(row.begin(), name);
        row.emplace_back(std::isnan(result.p) ? "" : result.test);
        row.emplace_back(result.p);
        row.emplace_back();  // fdr
        table.add_row(std::move(row));
        result = {};
    }
}

void add_baseline_variables(Table& table, const std::vector<EvaluationCohort>& columns,
                            const ValidationContext& context) {
    std::vector<std::vector<ClinicalVariable>> variables;
    variables.reserve(columns.size());
    for (const EvaluationCohort& column : columns)
        variables.push_back(collect_baseline_variables(column, context.variable_names));
    for (const std::string& name : compute_name_union(context.variable_names, {"outcome", "years followed"})) {
        std::vector<ClinicalVariable> column_variables;
        column_variables.reserve(columns.size());
        for (size_t c = 0; c < columns.size(); ++c) {
            const ClinicalVariable* variable = find_by_name(variables[c], name);
            column_variables.push_back(
                variable != nullptr ? *variable : ClinicalVariable{name, Vector(columns[c].size(), missing)});
        }
        add_baseline_rows(table, name, column_variables, context.options.tests);
    }
}
}  // namespace

Results tabulate_baseline(const ValidationContext& context) {
    Names cohort_columns;
    for (const EvaluationCohort& cohort : context.cohorts)
        cohort_columns.push_back(format_text("{} (n = {})", cohort.get_name(), cohort.size()));
    Names columns = get_column_names(schema::baseline.get_columns());
    columns.insert_range(std::ranges::find(columns, schema::baseline.test.name), cohort_columns);
    Table by_cohort(std::move(columns));
    add_baseline_variables(by_cohort, context.cohorts, context);
    Results results;
    results.add_table(schema::baseline, fill_fdr_column(by_cohort, {}));

    for (const EvaluationCohort& cohort : context.cohorts) {
        const auto select_risk_group = [&](double level) {
            return cohort.select_patients(
                find_indices(cohort.size(), [&](size_t i) { return cohort.group[i] == level; }));
        };
        Table by_group(get_column_names(schema::baseline_groups.get_columns().subspan(1)));  // `cohort` is prepended
        add_baseline_variables(by_group, {select_risk_group(0), select_risk_group(1)}, context);
        results.add_table(schema::baseline_groups,
                          fill_fdr_column(by_group, {}).prepend_column(column::cohort, cohort.get_name()));
    }
    return results;
}
}  // namespace progsig
