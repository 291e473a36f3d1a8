#include "validation/estimate_table.hpp"

#include "results/tables/validation.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace progsig {
namespace {
double transform_confidence_limit(EstimateSpec::Kind kind, double value) {
    if (kind == EstimateSpec::ratio) return std::exp(value);
    return kind == EstimateSpec::proportion ? std::clamp(value, 0.0, 1.0) : value;
}

bool is_poolable(const NormalEstimate& estimate) {
    return std::isfinite(estimate.value) && std::isfinite(estimate.standard_error);
}
}  // namespace

EstimateTable::EstimateTable(const TableSchema& table_schema, std::vector<EstimateSpec> measures)
    : schema_(&table_schema), measures_(std::move(measures)) {}

void EstimateTable::add_estimate(const EvaluationCohort& cohort, std::vector<Cell> keys, PatientCounts counts,
                                 const std::function<EstimateRow()>& estimate) {
    EstimateRow result;
    try {
        result = estimate();
    } catch (const FitError& error) {
        result.status = error.what();
    }
    result.estimates.resize(measures_.size());
    const auto is_missing_standard_error = [](const NormalEstimate& e) {
        return !std::isnan(e.value) && !is_poolable(e);
    };
    if (result.status == "ok" &&
        std::any_of(result.estimates.begin(), result.estimates.end(), is_missing_standard_error))
        result.status = "too few patients for an interval";
    rows_.push_back({cohort.get_name(), cohort.basis, std::move(keys), counts, std::move(result)});
}

void EstimateTable::append_rows(const EstimateTable& other) {
    progsig::append(rows_, other.rows_);
}

EstimateTable::Row EstimateTable::pool_rows(const Indices& row_indices) const {
    const Row& first = rows_[row_indices.front()];
    Row pooled{std::string(pooled_cohort_name), first.basis, first.keys, {0, 0}, {}};
    for (const size_t row_index : row_indices) {
        pooled.basis = combine_bases(pooled.basis, rows_[row_index].basis);
        pooled.counts.patient_count += rows_[row_index].counts.patient_count;
        pooled.counts.event_count += rows_[row_index].counts.event_count;
    }
    pooled.result.estimates.resize(measures_.size());
    for (size_t m = 0; m < measures_.size(); ++m) {
        const bool by_events =
            measures_[m].kind == EstimateSpec::proportion || measures_[m].kind == EstimateSpec::difference;
        std::vector<NormalEstimate> estimates;
        Vector events;
        for (const size_t row_index : row_indices) {
            const NormalEstimate& estimate = rows_[row_index].result.estimates[m];
            if (!is_poolable(estimate) || (!by_events && estimate.standard_error <= 0)) continue;
            estimates.push_back(estimate);
            events.push_back(rows_[row_index].counts.event_count);
        }
        if (estimates.empty()) continue;
        pooled.result.estimates[m] =
            by_events ? compute_weighted_mean(estimates, events) : fit_random_effects(estimates).pooled;
    }
    return pooled;
}

void EstimateTable::write_row(const Row& row, Table& table) const {
    std::vector<Cell> cells{row.cohort, get_basis_name(row.basis)};
    progsig::append(cells, row.keys);
    if (cells.size() != table.get_column_index(column::patients.name))
        throw std::logic_error(format_text("table '{}': a row has {} keys", schema_->get_name(), row.keys.size()));
    cells.emplace_back(row.counts.patient_count);
    cells.emplace_back(row.counts.event_count);
    cells.resize(table.column_names().size() - row.result.extras.size() - 1);
    progsig::append(cells, row.result.extras);
    cells.emplace_back(row.result.status);
    for (const auto& [measure, estimate] : std::views::zip(measures_, row.result.estimates)) {
        const size_t index = table.get_column_index(measure.value.name);
        cells.at(index) = measure.kind == EstimateSpec::ratio ? std::exp(estimate.value) : estimate.value;
        cells.at(index + 1) = transform_confidence_limit(measure.kind, estimate.get_lower_limit());
        cells.at(index + 2) = transform_confidence_limit(measure.kind, estimate.get_upper_limit());
        if (!measure.p.empty())
            cells.at(table.get_column_index(measure.p.name)) =
                std::isnan(row.result.p) ? estimate.get_p_value() : row.result.p;
    }
    table.add_row(std::move(cells));
}

std::vector<EstimateTable::Row> EstimateTable::compute_pooled_rows(size_t min_pooled_cohorts) const {
    std::unordered_map<std::string, size_t> pool_index_by_keys;
    std::vector<Indices> pools;
    for (size_t r = 0; r < rows_.size(); ++r) {
        const Row& row = rows_[r];
        if (row.basis == Basis::training || !is_poolable(row.result.estimates.front())) continue;
        std::string keys;
        for (const Cell& key : row.keys) keys.append(key.to_string()).push_back('\0');
        const size_t pool_index = pool_index_by_keys.try_emplace(keys, pools.size()).first->second;
        if (pool_index == pools.size()) pools.emplace_back();
        pools[pool_index].push_back(r);
    }
    std::vector<Row> pooled_rows;
    for (const Indices& row_indices : pools)
        if (row_indices.size() >= min_pooled_cohorts) pooled_rows.push_back(pool_rows(row_indices));
    return pooled_rows;
}

Table EstimateTable::to_table(size_t min_pooled_cohorts) const {
    Table table(*schema_);
    for (const Row& row : rows_) write_row(row, table);
    for (const Row& row : compute_pooled_rows(min_pooled_cohorts)) write_row(row, table);
    return table;
}

Basis combine_bases(Basis first, Basis second) {
    if (first == Basis::selection || second == Basis::selection) return Basis::selection;
    return first == second ? first : Basis::held_out;
}

std::vector<EstimateSpec> make_paired_estimate_specs() {
    constexpr const auto& paired = schema::score_against;
    return {{EstimateSpec::proportion, paired.score},
            {EstimateSpec::proportion, paired.other},
            {EstimateSpec::difference, paired.difference, paired.p}};
}

EstimateRow make_paired_estimate_row(const Accuracy& score_accuracy, const Accuracy& comparator_accuracy) {
    return {{to_normal_estimate(score_accuracy), to_normal_estimate(comparator_accuracy),
             compute_paired_difference(score_accuracy, comparator_accuracy)}};
}

void add_keyed_row(Table& table, const EvaluationCohort& cohort, const std::vector<Cell>& keys,
                   const std::vector<Cell>& values) {
    std::vector<Cell> cells{cohort.get_name(), get_basis_name(cohort.basis)};
    append(cells, keys);
    append(cells, values);
    table.add_row(std::move(cells));
}
}  // namespace progsig
