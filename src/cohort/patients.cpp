#include <map>

#include "cohort/cohort_builder.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// Tracks which tumour samples of a sheet remain included, and counts the exclusion reasons.
class TumourFilter {
public:
    TumourFilter(const SampleSheet& sheet, const DataLog& log)
        : sheet_(sheet),
          log_(log),
          row_indices_(find_indices(sheet.samples.size(), [&](size_t i) { return !sheet.is_normal[i]; })) {
        if (row_indices_.empty())
            throw InputError("{}: every sample is normal tissue; there are no tumour samples.", log.label);
    }

    [[nodiscard]] const Indices& row_indices() const { return row_indices_; }
    [[nodiscard]] TextTable select_clinical_rows() const { return sheet_.clinical.select_rows(row_indices_); }

    /// `exclusions` has one entry per remaining row.
    void exclude_samples(const Exclusions& exclusions) {
        row_indices_ = select_elements(row_indices_, find_indices(row_indices_.size(), [&](size_t k) {
                                           if (!exclusions[k]) return true;
                                           log_.exclude_item(sheet_.samples[row_indices_[k]], *exclusions[k]);
                                           ++reason_counts_[exclusions[k]->format_category()];
                                           return false;
                                       }));
        if (row_indices_.empty()) throw InputError("{}: no patient is left: {}.", log_.label, format_reason_counts());
    }

    [[nodiscard]] std::string format_reason_counts() const {
        Names parts;
        for (const auto& [reason, count] : reason_counts_) parts.push_back(format_text("{} ({})", reason, count));
        return join_strings(parts, "; ");
    }

private:
    const SampleSheet& sheet_;
    const DataLog& log_;
    Indices row_indices_;
    std::map<std::string, size_t> reason_counts_;
};

EndpointSource resolve_primary_outcome(const TextTable& clinical, const CohortSource& source) {
    EndpointSource outcome = source.outcome;
    if (outcome.time.empty() == outcome.event.empty() && (!outcome.time.empty() || !source.needs_outcome))
        return outcome;
    const std::vector<OutcomeColumns> detected = detect_outcome_columns(clinical);
    if (detected.size() != 1 || outcome.time != outcome.event) {
        Names pairs;
        for (const OutcomeColumns& pair : detected) pairs.push_back(format_text("{} with {}", pair.time, pair.event));
        throw InputError("{}: specify the outcome columns as `time` and `event`. It has {}.", clinical.source,
                         format_truncated_list(pairs.empty() ? get_names(clinical.columns) : pairs, 12));
    }
    outcome.time = detected.front().time;
    outcome.event = detected.front().event;
    return outcome;
}

void record_inferences(const std::vector<PendingInference>& inferences, const DataLog& log) {
    for (const auto& [decision, key, inference] : inferences)
        record_inference(log.results, log.label, decision, key, inference);
}

void add_endpoint(Cohort& cohort, ParsedEndpoint parsed, const DataLog& log) {
    const Endpoint& endpoint = parsed.endpoint;
    if (cohort.find_endpoint(endpoint.name) != nullptr)
        throw InputError("{}: two endpoints are named '{}'. Give one another `name`.", cohort.name, endpoint.name);
    for (size_t i = 0; i < parsed.missing_reasons.size(); ++i)
        if (!parsed.missing_reasons[i].empty())
            log.exclude_item(cohort.patients[i], {ExclusionReason::missing_endpoint,
                                                  format_text("{}: {}", endpoint.name, parsed.missing_reasons[i])});
    log.add_messages({format_text("{}: {} in {}", parsed.note, format_count(endpoint.survival.event_count(), "event"),
                                  format_count(remove_missing_values(endpoint.survival.time).size(), "patient"))},
                     parsed.warnings);
    record_inferences(parsed.inferences, log);
    if (endpoint.survival.event_count() == 0)
        log.add_warning(format_text("no patient has an event in {}", endpoint.name));
    cohort.endpoints.push_back(std::move(parsed.endpoint));
}

void add_clinical_variables(Cohort& cohort, const TextTable& clinical, const CohortSource& source, const DataLog& log) {
    cohort.clinical_variables = read_clinical_variables(clinical, source.clinical_variables, log);
    for (const std::string& name : source.additional_variables)
        if (cohort.find_clinical_variable(name) == nullptr)
            append(cohort.clinical_variables, read_clinical_variables(clinical, {name}, log));
    Names descriptions;
    for (const ClinicalVariable& variable : cohort.clinical_variables)
        descriptions.push_back(format_text(
            "{} ({})", variable.name, variable.levels.empty() ? "a number" : format_truncated_list(variable.levels)));
    if (!descriptions.empty()) log.add_note("the traits are " + join_strings(descriptions));
}
}  // namespace

CohortBuilder select_patients(const SampleSheet& sheet, const CohortSource& source, const DataLog& log) {
    log.add_messages(sheet.notes, sheet.warnings);
    record_inferences(sheet.inferences, log);
    for (const std::string& id : sheet.unmeasured_patients) log.exclude_item(id, {ExclusionReason::not_measured});

    TumourFilter filter(sheet, log);
    filter.exclude_samples(select_elements(sheet.exclusions, filter.row_indices()));
    for (const std::string& condition : source.row_conditions)
        filter.exclude_samples(
            evaluate_row_condition(condition, filter.select_clinical_rows(), source.clinical_variables));
    std::vector<EndpointSource> outcomes = source.additional_outcomes;
    if (EndpointSource primary = resolve_primary_outcome(sheet.clinical, source); !primary.time.empty()) {
        outcomes.insert(outcomes.begin(), std::move(primary));
        Exclusions unlisted;
        for (const size_t row : filter.row_indices())
            unlisted.push_back(sheet.is_listed[row] ? std::nullopt
                                                    : std::optional(Exclusion{ExclusionReason::not_in_clinical_table}));
        filter.exclude_samples(unlisted);
    }
    std::vector<ParsedEndpoint> endpoints;
    if (!outcomes.empty()) {
        ParsedEndpoint& primary =
            endpoints.emplace_back(read_endpoint(filter.select_clinical_rows(), outcomes[0], source.min_days));
        Names& reasons = primary.missing_reasons;
        Exclusions without_outcome;
        without_outcome.reserve(reasons.size());
        for (const std::string& reason : reasons)
            without_outcome.push_back(
                reason.empty() ? std::nullopt : std::optional(Exclusion{ExclusionReason::missing_outcome, reason}));
        filter.exclude_samples(without_outcome);
        primary.endpoint.survival = primary.endpoint.survival.select_rows(
            find_indices(reasons.size(), [&](size_t row) { return reasons[row].empty(); }));
        reasons.clear();
    }
    if (const std::string reasons = filter.format_reason_counts(); !reasons.empty())
        log.add_note("samples left out: " + reasons);

    CohortBuilder builder{{source.name, source.role, select_elements(sheet.samples, filter.row_indices())},
                          select_elements(sheet.patients, filter.row_indices()),
                          std::vector<bool>(filter.row_indices().size(), true)};
    const TextTable clinical = filter.select_clinical_rows();
    for (size_t k = 1; k < outcomes.size(); ++k)
        endpoints.push_back(read_endpoint(clinical, outcomes[k], source.min_days));
    for (ParsedEndpoint& endpoint : endpoints) add_endpoint(builder.cohort, std::move(endpoint), log);
    add_clinical_variables(builder.cohort, clinical, source, log);
    return builder;
}
}  // namespace progsig
