#pragma once
#include <optional>

#include "cohort/clean_assay.hpp"
#include "cohort/mutations.hpp"
#include "cohort/prepare.hpp"
#include "config/settings.hpp"
#include "core/cohort.hpp"
#include "io/clinical_columns.hpp"

namespace progsig {
/// The input and preparation options of one assay of a cohort.
struct AssaySource {
    std::string name = "expression";
    InputSources files;  // several files are merged with ComBat batch correction
    AssayInput input;
    PreparationOptions preparation;
    std::string batch;  // a clinical column

    void declare_options(Options& options);
};

struct EndpointSource {
    std::string name;  // if empty, derived from the time column's name
    std::string time;
    std::string event;
    TimeUnit time_unit = TimeUnit::from_name;
    Names event_values;

    void declare_options(Options& options);
};

/// The inputs and cleaning options of a cohort.
struct CohortSource {
    std::string name = "cohort";
    Role role = Role::train;
    AssaySource expression;
    std::vector<AssaySource> additional_assays;
    Names biotype_assays;   // one assay per biotype, from the matching genes of `expression`
    BurdenOptions burden;   // for an assay `mutations` of MAF files or burdens
    InputSources clinical;  // joined by ID; if empty, the expression file has the clinical columns
    std::string clinical_sheet;
    std::string id;
    std::string patient;
    std::string tissue;
    Names normal_values;
    EndpointSource outcome;  // none if `time` is empty
    std::vector<EndpointSource> additional_outcomes;
    /// If `time` and `event` are unset: true uses the table's only outcome or throws; false loads no outcome.
    bool needs_outcome = false;
    double min_days = 0;
    /// COLUMN, NAME=COLUMN, or either with its levels in order: "response=recist:SD|PD<CR|PR". If empty, age, sex,
    /// stage and grade are used where present.
    Names clinical_variables;
    Names additional_variables;  // columns that other options refer to; added to the variables above
    Names row_conditions;        // conditions such as "stage == III|IV" and "age >= 18"
    double split = missing;      // fraction of patients used for training
    std::string split_by;

    /// For a command that reads one cohort: --expression, --clinical, --time, --event and the rest.
    void declare_options(Options& options);
};

/// Reads, matches and cleans one cohort, without a split. Its patients are those with a tumour sample in the first
/// assay, with that assay's order and names; if there is a primary outcome, all of them have it. Adds the tables
/// `cohorts` and `excluded` to `results`, and notes on how the input was interpreted (section "data").
[[nodiscard]] Cohort load_cohort(const CohortSource& source, Results& results);

/// The validated settings of a [[cohort]] table, before any file is read.
class CohortConfig {
public:
    CohortConfig(Settings& settings, std::uint64_t seed);
    CohortConfig(CohortSource source, std::uint64_t seed) : source_(std::move(source)), seed_(seed) {}
    [[nodiscard]] const std::string& name() const { return source_.name; }
    [[nodiscard]] const CohortSource& source() const { return source_; }
    /// Like load_cohort, but a split yields two cohorts: NAME-train, with the configured role, and NAME-test.
    [[nodiscard]] std::vector<Cohort> load_cohorts(Results& results) const;

private:
    CohortSource source_;
    std::uint64_t seed_;
};

/// Returns the table `cohorts`.
[[nodiscard]] Table summarise_cohorts(std::span<const Cohort> cohorts);

/// Warns of inconsistencies between cohorts: outlying follow-up times, and miRNAs named as precursors in one cohort and
/// as mature forms in another.
void compare_cohorts(std::span<const Cohort> cohorts, Results& results);
}  // namespace progsig
