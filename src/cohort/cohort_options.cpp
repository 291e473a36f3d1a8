// Cohort options for the study file and the command line.
#include "cohort/cohorts.hpp"
#include "core/text.hpp"

namespace progsig {
namespace {
/// Accepts `mirna = "file"`, or a table with `file` and assay-specific options.
AssaySource read_additional_assay(Settings& cohort, const std::string& name) {
    AssaySource source{name};
    source.preparation.log2 = name == "mirna";
    if (!cohort.has_table(name)) {
        cohort.add_file_list(name, source.files, "A further assay");
        return source;
    }
    Settings assay_settings = cohort.declare_table(name);
    assay_settings.add_file_list("file", source.files, "The assay's file or directory");
    source.declare_options(assay_settings);
    return source;
}
}  // namespace

void AssaySource::declare_options(Options& options) {
    input.declare_options(options);
    progsig::declare_options(options, preparation);
    options.add_string("batch", batch, "A clinical column of batches, whose effects ComBat removes");
}

void EndpointSource::declare_options(Options& options) {
    options.add_string("time", time, "The column of follow-up times");
    options.add_string("event", event, "The column that says whether the event happened");
    options.add_choice("time_unit", time_unit, {"from-name", "days", "weeks", "months", "years"},
                       "The unit of the times");
    options.add_string_list("event_value", event_values,
                            "The values that mean an event, where the coding does not say");
}

void CohortSource::declare_options(Options& options) {
    options.add_file_list("expression", expression.files, "The matrix; several are merged, with ComBat");
    options.add_file_list("clinical", clinical, "The clinical table; several are joined by id");
    options.add_string("clinical_sheet", clinical_sheet, "The sheet or R object that holds the clinical table");
    options.add_string("id", id, "The clinical column that names the samples (default: the one that matches)");
    outcome.declare_options(options);
    options.add_number("min_days", min_days, "Leave out patients with less follow-up than this", {0, infinity});
    options.add_string_list("traits", clinical_variables,
                            "Clinical columns to use, as COLUMN or NAME=COLUMN (default: age, sex, stage, grade)");
    options.add_string_list("keep", row_conditions, "Conditions that a patient must meet, such as 'stage == III|IV'");
    options.add_string("patient", patient, "The clinical column that names each sample's patient");
    options.add_string("tissue", tissue, "The clinical column that tells tumours from normal samples");
    options.add_string_list("normal_value", normal_values, "The values of that column that mean a normal sample");
    expression.declare_options(options);
}

CohortConfig::CohortConfig(Settings& settings, std::uint64_t seed) : seed_(seed) {
    source_.name.clear();
    settings.add_string("name", source_.name, "The cohort's name in tables and figures");
    settings.add_choice("role", source_.role, {"train", "validate", "test"}, "What the cohort is used for");
    source_.declare_options(settings);
    for (const char* assay : {"mirna", "methylation", "mutations"})
        source_.additional_assays.push_back(read_additional_assay(settings, assay));
    settings.add_string_list("biotype_assays", source_.biotype_assays,
                             "Biotypes whose genes also become an assay of their own");
    progsig::declare_options(settings, source_.burden);
    settings.add_number("split", source_.split, "The share of patients that trains; the others test", {0.05, 0.95});
    settings.add_string("split_by", source_.split_by, "A trait to balance the split on, besides the event");
    for (Settings& table : settings.declare_tables("endpoint")) {
        EndpointSource& endpoint = source_.additional_outcomes.emplace_back();
        table.add_string("name", endpoint.name, "The endpoint's name, such as pfs");
        endpoint.declare_options(table);
        table.require_key("time");
        table.require_key("event");
    }
    settings.require_key("name");
    settings.require_key("role");
    if (trim_whitespace(source_.name).empty()) settings.throw_key_error("name", "a cohort needs a name.");
    if (settings.has_key("event")) settings.require_key("time");
    if (settings.has_key("time")) settings.require_key("event");
    if (!std::isnan(source_.split) && source_.role != Role::train)
        settings.throw_key_error("split", "only a train cohort can be split.");
}
}  // namespace progsig
