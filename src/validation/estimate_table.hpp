#pragma once
#include <functional>

#include "results/schema.hpp"
#include "stats/meta_analysis.hpp"
#include "validation/evaluation_cohort.hpp"

namespace progsig {
/// One estimate of a row: its scale, pooling method and columns.
struct EstimateSpec {
    enum Kind {
        proportion,  // between 0 and 1; pooled as the mean weighted by events
        difference,  // pooled likewise
        ratio,       // estimated as its log; pooled by random effects
        slope        // pooled by random effects
    };
    Kind kind;
    Column<double> value;  // followed in the schema by its lower and upper confidence limits
    Column<double> p;      // empty if it has no test
};

struct EstimateRow {
    std::vector<NormalEstimate> estimates;  // one per measure
    std::vector<Cell> extras;               // one per extra column; NA in a pooled row
    double p = missing;                     // if set, replaces the Wald p-value
    std::string status = "ok";              // or the reason why an estimate is missing
};

struct PatientCounts {
    size_t patient_count = 0;
    size_t event_count = 0;

    PatientCounts(size_t total, size_t with_event) : patient_count(total), event_count(with_event) {}
    PatientCounts(const EvaluationCohort& cohort)
        : patient_count(cohort.size()), event_count(cohort.survival.event_count()) {}
};

/// Estimates by cohort, for a schema with the columns
///     cohort, basis, KEYS..., patients, events, MEASURES..., EXTRAS..., status
/// and then, for each set of keys, a row "pooled" over the cohorts whose basis is not `training`. Its basis is given by
/// combine_bases(). Intervals are 95%.
class EstimateTable {
public:
    struct Row {
        std::string cohort;
        Basis basis;
        std::vector<Cell> keys;
        PatientCounts counts;
        EstimateRow result;
    };

    /// `table_schema` must outlive this object.
    EstimateTable(const TableSchema& table_schema, std::vector<EstimateSpec> measures);

    /// If `estimate` throws FitError, the row is NA and has the reason as its status.
    void add_estimate(const EvaluationCohort& cohort, std::vector<Cell> keys, PatientCounts counts,
                      const std::function<EstimateRow()>& estimate);
    /// Adds the rows of a table of the same columns.
    void append_rows(const EstimateTable& other);
    /// A pooled row needs at least `min_pooled_cohorts` cohorts with an estimate.
    [[nodiscard]] std::vector<Row> compute_pooled_rows(size_t min_pooled_cohorts) const;
    [[nodiscard]] Table to_table(size_t min_pooled_cohorts = 2) const;

private:
    [[nodiscard]] Row pool_rows(const Indices& row_indices) const;
    void write_row(const Row& row, Table& table) const;

    const TableSchema* schema_;
    std::vector<EstimateSpec> measures_;
    std::vector<Row> rows_;
};

[[nodiscard]] inline NormalEstimate to_normal_estimate(const Accuracy& accuracy) {
    return {accuracy.value, accuracy.standard_error};
}

/// Returns the basis of an estimate pooled over two bases: the more biased one, `selection` being the most biased.
[[nodiscard]] Basis combine_bases(Basis first, Basis second);

/// The score's accuracy, a comparator's in the same patients, and their difference (score - comparator).
[[nodiscard]] std::vector<EstimateSpec> make_paired_estimate_specs();
[[nodiscard]] EstimateRow make_paired_estimate_row(const Accuracy& score_accuracy, const Accuracy& comparator_accuracy);

/// Adds a row of the cohort's name, its basis and `cells`.
template <class Columns, class... Cells>
void add_cohort_row(TypedTable<Columns>& table, const EvaluationCohort& cohort, Cells&&... cells) {
    table.add_row({cohort.get_name(), get_basis_name(cohort.basis), std::forward<Cells>(cells)...});
}
/// The same for tables that differ in their key columns, such as the Kaplan-Meier curves of subgroups and of genes.
void add_keyed_row(Table& table, const EvaluationCohort& cohort, const std::vector<Cell>& keys,
                   const std::vector<Cell>& values);
}  // namespace progsig
