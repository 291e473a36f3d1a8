#include <gmock/gmock.h>

#include "results/exclusion.hpp"
#include "results/tables/study.hpp"
#include "results/tables/training.hpp"
#include "results/tables/validation.hpp"

namespace progsig::testing {
namespace {
using ::testing::ElementsAre;

template <class... Cells>
constexpr bool is_frequency_row =
    requires(TypedTable<schema::selection_frequency_columns> table, Cells... cells) { table.add_row({cells...}); };
static_assert(is_frequency_row<std::string, double, bool>);
static_assert(!is_frequency_row<std::string, double>);
static_assert(!is_frequency_row<double, double, bool>);
static_assert(!is_frequency_row<std::string, const char*, bool>);
static_assert(!is_frequency_row<std::string, double, double>);

template <class ColumnType>
constexpr bool is_numeric_column = requires(Table table, ColumnType column) { table.numbers(column); };
static_assert(is_numeric_column<decltype(schema::performance.c_index)>);
static_assert(!is_numeric_column<decltype(schema::performance.estimate)>);

TEST(Schema, TypedTableHasDeclaredColumnsAndReadsBack) {
    TypedTable table(schema::selection_frequency);
    table.add_row({"TP53", 0.25, true});
    table.add_row({"KRAS", {}, false});
    EXPECT_THAT(table.column_names(), ElementsAre("feature", "frequency", "in_signature"));
    EXPECT_EQ(table.get_number(0, schema::selection_frequency.frequency), 0.25);
    EXPECT_EQ(table.get_string(1, schema::selection_frequency.frequency), "NA");
    EXPECT_FALSE(table.get_flag(1, schema::selection_frequency.in_signature));
    EXPECT_THAT(table.filter_rows(schema::selection_frequency.in_signature).get_strings("feature"),
                ElementsAre("TP53"));
    EXPECT_EQ(schema::binary_auc.case_.name, "case");
}

TEST(Schema, AddTableRequiresFixedColumnsInOrder) {
    Results results;
    EXPECT_THROW(results.add_table(schema::facts, Table(Names{"key"})), std::logic_error);
    EXPECT_THROW(results.add_table(schema::facts, Table(Names{"value", "key"})), std::logic_error);
    results.add_table(schema::facts, Table(schema::facts, {"extra"}).prepend_column(column::step, "a"));
    EXPECT_THAT(results.table("facts").column_names(), ElementsAre("step", "key", "value", "extra"));
}

TEST(Schema, FindsSchemaByNameWithOptionalModelPrefix) {
    EXPECT_EQ(find_schema("models"), &schema::models);
    EXPECT_EQ(find_schema(format_model_prefix(12) + "models"), &schema::models);
    ASSERT_NE(find_schema("cells_epic"), nullptr);
    EXPECT_EQ(find_schema("cells_epic")->get_name(), "cells_");
    for (const char* name : {"", "model", "model1", "model_models", "model1_", "unknown"})
        EXPECT_EQ(find_schema(name), nullptr) << name;
}

TEST(Exclusion, CountsOnlyMeasuredSamplesRemovedFromCohort) {
    Results results;
    add_exclusion(results, "A", "S1", {ExclusionReason::fails_condition, "age > 18"});
    add_exclusion(results, "A", "S2", {ExclusionReason::missing_outcome, "kept no record"});
    add_exclusion(results, "A", "S3", {ExclusionReason::not_measured});
    add_exclusion(results, "A", "S4", {ExclusionReason::missing_endpoint, "pfs: no time"});
    add_exclusion(results, "A", "TP53", {ExclusionReason::dropped_gene, "constant"});
    add_exclusion(results, "A", "S5", {ExclusionReason::imputed_value, "age"});
    EXPECT_EQ(results.excluded_sample_count, 2);
    const Table& excluded = results.table(schema::excluded);
    EXPECT_THAT(excluded.get_strings(schema::excluded.kind),
                ElementsAre("sample", "sample", "sample", "sample", "gene", "value"));
    EXPECT_EQ(excluded.get_string(0, schema::excluded.reason), "does not meet 'age > 18'");

    Results merged = results;
    merged.merge(results);
    EXPECT_EQ(merged.excluded_sample_count, 4);
}

TEST(Exclusion, CategoryOmitsRetainedSampleName) {
    const Exclusion exclusion{ExclusionReason::repeated_sample, "S1"};
    EXPECT_EQ(exclusion.to_string(), "the patient has another sample, which is kept: S1");
    EXPECT_EQ(exclusion.format_category(), "the patient has another sample");
}
}  // namespace
}  // namespace progsig::testing
