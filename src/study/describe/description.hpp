#pragma once
#include "core/errors.hpp"
#include "results/tables/description.hpp"
#include "study/describe/describe.hpp"

// State and helpers shared by the analyses of the describe stage.
namespace progsig {
/// A scored cohort with the expression of its tumours.
struct DescribedCohort {
    const ScoredCohort& scored;
    TumourExpression tumours;
    bool has_mirna_features = false;  // gene-based references do not apply to miRNAs

    [[nodiscard]] const std::string& name() const { return scored.cohort.name; }
    [[nodiscard]] const Transcriptome& expression() const { return tumours.expression(); }
};

/// A method's measures for a cohort's samples.
struct SampleMeasurements {
    const ScoredCohort* scored;
    Assay values;
    Assay diagnostics;
};

class DescriptionContext {
public:
    DescriptionContext(std::span<const ScoredCohort> scored_cohorts, const DescribeOptions& settings,
                       std::uint64_t random_seed, const Results& load_results);

    std::span<const ScoredCohort> scored;
    std::vector<DescribedCohort> cohorts;  // those that have the assay
    const DescribeOptions& options;
    std::uint64_t seed;
    Names signature_genes;  // most important first
    Results results;
    // Stored by one analysis for a later one; empty if it did not run.
    std::vector<SampleMeasurements> marker_expression;
    std::vector<SampleMeasurements> tide_scores;
    Names top_factors;

    /// Runs `work`, and records "ok" or the Error that it threw in the table `analyses`. An empty `cohort` means all.
    bool try_analysis(const std::string& analysis, const std::string& cohort, const std::function<void()>& work);
    /// Runs `prepare`, which is recorded only if it fails, and then `work` in each cohort with expression. A miRNA
    /// cohort is skipped unless `has_user_reference`, since the user's reference may be of miRNAs too.
    void run_for_each_cohort(const std::string& analysis, const std::function<void()>& prepare,
                             const std::function<void(const DescribedCohort&)>& work, bool has_user_reference = false);
    /// The method's measures in each cohort where it runs. Its notes go into the report's `section`.
    [[nodiscard]] std::vector<SampleMeasurements> apply_method(const SampleMethod& method, const char* section);
};

/// Returns `names` without the keyword "none".
[[nodiscard]] Names remove_none_keyword(Names names);
/// Given one value for each of `names`, returns one for each of `requested`; missing for an unknown name.
[[nodiscard]] Vector lookup_values_by_name(const Names& requested, const Names& names, Values values);
/// Given one value per patient of the cohort, returns one for each of `samples`.
[[nodiscard]] Vector align_to_samples(const ScoredCohort& scored, Values patient_values, const Names& samples);
/// Returns log2 expression, matching genes by any synonym; an unmeasured gene is a missing column.
[[nodiscard]] Assay extract_gene_expression(const Transcriptome& expression, const Names& genes);

/// Returns schema::MeasureValues. The measures must be the same in every cohort.
[[nodiscard]] Table make_measure_values_table(const std::vector<SampleMeasurements>& cohorts);
/// Returns schema::MeasureTests.
[[nodiscard]] Table make_measure_tests_table(const std::string& method, const std::vector<SampleMeasurements>& cohorts);
/// Compares `variable`, which has a value for each of `samples`, between the risk groups. Leaves `fdr` NA.
void add_level_comparison(const TypedSchema<schema::LevelCounts>& counts_schema,
                          const TypedSchema<schema::LevelTests>& tests_schema, const ScoredCohort& scored,
                          const ClinicalVariable& variable, const Names& samples, Results& results);
/// Applies fill_fdr_column() to a table of the results, if it is there.
void add_fdr_within(const TableSchema& table, std::initializer_list<ColumnSpec> family, Results& results);
}  // namespace progsig
