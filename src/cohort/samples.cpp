#include <algorithm>
#include <map>

#include "cohort/sample_sheet.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "interpret/follow_up.hpp"
#include "interpret/sample_roles.hpp"
#include "io/clinical_reader.hpp"
#include "io/sample_ids.hpp"

namespace progsig {
namespace {
/// The rows of one table for each sample.
struct TableMatch {
    const TextColumn* id = nullptr;
    std::vector<Indices> rows;
    size_t matched_count = 0;
};

bool has_id_name(const TextColumn& column) {
    const Names tokens = tokenise_name(column.name);
    return std::any_of(tokens.begin(), tokens.end(), [](const std::string& token) {
        return is_one_of(token, {"id", "sample", "patient", "case", "subject", "sampleid", "patientid"});
    });
}

// A numeric column can match numbered samples by chance, so it needs an ID-like name unless it is the first column.
bool is_sample_id_candidate(const TextTable& table, const TextColumn& column) {
    return &column == table.columns.data() || !column.is_numeric() || has_id_name(column);
}

TableMatch match_table(const TextTable& table, const Names& samples, const std::string& id) {
    const TextColumn* id_column = id.empty() ? nullptr : table.find_column(id);
    TableMatch best{nullptr, std::vector<Indices>(samples.size())};
    size_t max_distinct_count = 0;
    for (const TextColumn& column : table.columns) {
        if (id_column != nullptr ? &column != id_column : !is_sample_id_candidate(table, column)) continue;
        TableMatch match{&column, match_all_samples(samples, column.cells)};
        std::vector<bool> reached(table.row_count());
        for (const Indices& rows : match.rows) {
            match.matched_count += !rows.empty();
            if (!rows.empty()) reached[rows.front()] = true;
        }
        // Ties go to the column that matches more distinct rows, so a sample column is preferred to a patient column.
        const size_t distinct_count = std::count(reached.begin(), reached.end(), true);
        if (std::pair(match.matched_count, distinct_count) <= std::pair(best.matched_count, max_distinct_count))
            continue;
        best = std::move(match);
        max_distinct_count = distinct_count;
        if (max_distinct_count == samples.size()) break;
    }
    return best;
}

/// Like match_table, for ids that differ by an affix. Removes the samples' affixes from `sample_ids`.
TableMatch match_table_by_affix(SampleSheet& sheet, const TextTable& table, const std::string& id, Names& sample_ids) {
    const TextColumn* id_column = id.empty() ? nullptr : table.find_column(id);
    const TextColumn* best_column = nullptr;
    Inference<AffixMatch> best;
    for (const TextColumn& column : table.columns) {
        if (id_column != nullptr ? &column != id_column : column.is_numeric() && !has_id_name(column)) continue;
        Inference<AffixMatch> match = infer_id_affixes(sheet.samples, column.cells);
        if (match.value.matched_count <= best.value.matched_count) continue;
        best = std::move(match);
        best_column = &column;
    }
    if (best_column == nullptr) return {};
    sample_ids = std::move(best.value.sample_ids);
    sheet.inferences.push_back({"sample ids",
                                "id",
                                {quote_cell(best_column->name), best.origin,
                                 format_text("{} of {} match, since {}", best.value.matched_count,
                                             format_count(sample_ids.size(), "sample"), best.evidence)}});
    return {best_column, std::move(best.value.rows), best.value.matched_count};
}

std::vector<VisitSelection> resolve_visits(SampleSheet& sheet, const TextTable& table, const TableMatch& match,
                                           const CohortSource& source) {
    const auto has_several_rows = [](const Indices& rows) { return rows.size() > 1; };
    const auto repeated_count = static_cast<size_t>(std::ranges::count_if(match.rows, has_several_rows));
    if (repeated_count == 0) return {};
    std::vector<VisitColumns> outcomes{{source.outcome.time, source.outcome.event, source.outcome.event_values}};
    for (const EndpointSource& outcome : source.additional_outcomes)
        outcomes.push_back({outcome.time, outcome.event, outcome.event_values});
    std::vector<VisitSelection> selections = select_visits(table, match.rows, std::move(outcomes));
    if (!selections.empty())
        sheet.inferences.push_back({"repeated rows",
                                    "",
                                    {"the first event, or else the last contact", Origin::values,
                                     format_text("several rows of {} match {}", quote_cell(match.id->name),
                                                 format_count(repeated_count, "sample"))}});
    return selections;
}

/// Fills the cells that are still empty. Rows with the same ID are visits; any other conflict gives a missing value.
void join_table(SampleSheet& sheet, const TextTable& table, const TableMatch& match, const CohortSource& source) {
    const Names used_columns = make_name_keys(list_referenced_columns(source));
    const std::vector<VisitSelection> selections = resolve_visits(sheet, table, match, source);
    const size_t existing_count = sheet.clinical.columns.size();
    Indices first_rows;
    for (size_t i = 0; i < match.rows.size(); ++i) {
        first_rows.push_back(match.rows[i].empty() ? invalid_index : match.rows[i].front());
        if (!match.rows[i].empty()) sheet.is_listed[i] = true;
    }
    for (const TextColumn& column : table.columns) {
        TextColumn aligned = column.select_rows(first_rows);
        const auto visits = std::ranges::find_if(
            selections, [&](const VisitSelection& selection) { return contains_name(column.name, selection.columns); });
        Names conflicting_samples;
        for (size_t i = 0; i < match.rows.size(); ++i) {
            if (match.rows[i].size() < 2) continue;
            if (visits != selections.end() && visits->rows[i] != invalid_index) {
                aligned.cells[i] = column.cells[visits->rows[i]];
                aligned.line_numbers[i] = column.line_numbers[visits->rows[i]];
                continue;
            }
            const Names values = column.select_rows(match.rows[i]).get_distinct_values();
            aligned.cells[i] = values.size() == 1 ? values.front() : "";
            if (values.size() > 1) conflicting_samples.push_back(sheet.samples[i]);
        }
        if (!conflicting_samples.empty() && contains_name(make_name_key(column.name), used_columns))
            sheet.warnings.push_back(
                format_text("several rows give different values of {} for {}; it counts as missing",
                            quote_cell(column.name), format_truncated_list(conflicting_samples)));
        const std::span existing_columns(sheet.clinical.columns.data(), existing_count);
        const auto existing = std::find_if(
            existing_columns.begin(), existing_columns.end(),
            [&](const TextColumn& other) { return make_name_key(other.name) == make_name_key(aligned.name); });
        if (existing == existing_columns.end()) {
            sheet.clinical.columns.push_back(std::move(aligned));
            continue;
        }
        existing->source += " or " + aligned.source;
        for (size_t i = 0; i < aligned.cells.size(); ++i) {
            if (!existing->is_missing(i)) continue;
            existing->cells[i] = aligned.cells[i];
            existing->line_numbers[i] = aligned.line_numbers[i];
        }
    }
}

const TextColumn* resolve_patient_column(const SampleSheet& sheet, const CohortSource& source) {
    return source.patient.empty() ? find_patient_column(sheet.clinical) : sheet.clinical.find_column(source.patient);
}

void record_unmeasured_patients(SampleSheet& sheet, const TableMatch& match) {
    const auto make_patient_key = [](const std::string& id) {
        const auto barcode = parse_barcode(id);
        return barcode ? barcode->get_patient_id() : id;
    };
    Names measured;
    for (const Indices& rows : match.rows)
        for (const size_t row : rows) measured.push_back(make_patient_key(match.id->cells[row]));
    const NameIndex measured_index(measured);
    Names unmeasured;
    for (const std::string& id : match.id->cells)
        if (!id.empty() && !measured_index.contains(make_patient_key(id))) unmeasured.push_back(make_patient_key(id));
    sheet.unmeasured_patients = compute_name_union(sheet.unmeasured_patients, unmeasured);
}

// A table of patients joins through the patient column of a table of samples, as cBioPortal's two files do.
// One that uses the submitter's names joins through a GEO series' titles or source names.
// Returns the samples' ids, without any affix that the clinical ids lack.
Names join_tables(SampleSheet& sheet, const std::vector<TextTable>& tables, const CohortSource& source) {
    Names sample_ids = sheet.samples;
    Names sources;
    std::vector<const TextTable*> deferred_tables;
    for (const TextTable& table : tables) {
        sources.push_back(table.source);
        const TableMatch match = match_table(table, sheet.samples, source.id);
        if (match.matched_count == 0) {
            deferred_tables.push_back(&table);
            continue;
        }
        join_table(sheet, table, match, source);
        record_unmeasured_patients(sheet, match);
        sheet.notes.push_back(format_text("{} of {} matched by the clinical column {}", match.matched_count,
                                          format_count(sheet.samples.size(), "sample"), quote_cell(match.id->name)));
        sheet.inferences.push_back(
            {"sample ids",
             "id",
             {quote_cell(match.id->name), match.id->name == source.id ? Origin::user : Origin::values,
              format_text("{} of {} match", match.matched_count, format_count(sheet.samples.size(), "sample"))}});
    }
    sheet.clinical.source = join_strings(sources, " and ");
    const auto join_indirectly = [&](const TextTable* table) {
        TableMatch match;
        for (const TextColumn* ids : std::initializer_list<const TextColumn*>{
                 resolve_patient_column(sheet, source), find_by_name(sheet.clinical.columns, "title"),
                 find_by_name(sheet.clinical.columns, "source_name")})
            if (ids != nullptr && match.matched_count == 0) match = match_table(*table, ids->cells, {});
        if (match.matched_count > 0) join_table(sheet, *table, match, source);
        return match.matched_count > 0;
    };
    const auto join_by_affix = [&](const TextTable* table) {
        const TableMatch match = match_table_by_affix(sheet, *table, source.id, sample_ids);
        if (match.matched_count == 0) return false;
        join_table(sheet, *table, match, source);
        record_unmeasured_patients(sheet, match);
        return true;
    };
    std::erase_if(deferred_tables, join_indirectly);
    if (std::erase_if(deferred_tables, join_by_affix) > 0) std::erase_if(deferred_tables, join_indirectly);
    for (const TextTable* table : deferred_tables) sheet.unmatched_tables.push_back(table - tables.data());
    if (add_survival_from_days(sheet.clinical))
        sheet.notes.emplace_back(
            "os_days and os_event are worked out from the vital status and the days to death and to last follow-up");
    return sample_ids;
}

void assign_patients_and_tissue(SampleSheet& sheet, const Names& sample_ids, const CohortSource& source) {
    const bool has_rows = !sheet.clinical.columns.empty();
    const TextColumn* patients = has_rows && !source.patient.empty() ? &sheet.clinical.get_column(source.patient)
                                                                     : resolve_patient_column(sheet, source);
    const bool has_type_codes = std::ranges::all_of(
        sample_ids, [](const std::string& id) { return parse_barcode(id).value_or(Barcode()).type > 0; });
    Inference<const TextColumn*> tissue_column{nullptr, Origin::format, "the sample type codes of the barcodes"};
    if (has_rows && !source.tissue.empty())
        tissue_column = {&sheet.clinical.get_column(source.tissue), Origin::user, "`tissue` is set"};
    else if (!has_type_codes)
        tissue_column = infer_tissue_column(sheet.clinical);
    const TextColumn* tissue = tissue_column.value;
    const auto is_normal = [&](const std::string& cell) {
        const auto matches_cell = [&](const std::string& value) { return to_lower_case(value) == to_lower_case(cell); };
        return source.normal_values.empty()
                   ? is_normal_tissue_label(cell)
                   : std::any_of(source.normal_values.begin(), source.normal_values.end(), matches_cell);
    };
    if (tissue != nullptr && std::none_of(tissue->cells.begin(), tissue->cells.end(), is_normal))
        sheet.warnings.push_back(format_text("no value of {} ({}) means a normal sample; name it in `normal_value`",
                                             quote_cell(tissue->name),
                                             format_truncated_list(compute_name_union(tissue->cells, {}))));
    for (size_t i = 0; i < sheet.samples.size(); ++i) {
        const bool has_patient_id = patients != nullptr && !patients->is_missing(i);
        const auto barcode = parse_barcode(sample_ids[i]);
        const auto patient_barcode = barcode || !has_patient_id ? barcode : parse_barcode(patients->cells[i]);
        sheet.patients.push_back(patient_barcode  ? patient_barcode->get_patient_id()
                                 : has_patient_id ? patients->cells[i]
                                                  : sample_ids[i]);
        sheet.is_normal.push_back(barcode && barcode->type > 0 ? barcode->is_normal()
                                                               : tissue != nullptr && is_normal(tissue->cells[i]));
        if (barcode && barcode->is_control()) sheet.exclusions[i] = Exclusion{ExclusionReason::control_sample};
    }
    const size_t normal_count = std::count(sheet.is_normal.begin(), sheet.is_normal.end(), true);
    Inference<std::string> normals{format_text("{} of {}", normal_count, sample_ids.size()), tissue_column.origin,
                                   tissue_column.evidence};
    if (tissue != nullptr)
        normals.evidence = format_text("{}: {}", quote_cell(tissue->name), normals.evidence);
    else if (!has_type_codes)
        normals.evidence = normal_count > 0 ? "the sample type codes of the barcodes" : "no column names normal tissue";
    sheet.inferences.push_back({"normal samples", "tissue", std::move(normals)});
}

void select_one_sample_per_patient(SampleSheet& sheet, const Names& sample_ids) {
    Names tumour_patients = sheet.patients;
    for (size_t i = 0; i < tumour_patients.size(); ++i)
        if (sheet.is_normal[i] || sheet.exclusions[i]) tumour_patients[i].clear();
    const Inference<Indices> ranks = infer_tumour_ranks(sheet.clinical, tumour_patients);
    if (!ranks.value.empty())
        sheet.inferences.push_back({"tumour of a patient",
                                    "patient",
                                    {"primary, then recurrent, then metastatic", ranks.origin, ranks.evidence}});
    std::map<std::pair<std::string, bool>, size_t> selected;
    const auto get_selected_index = [&](size_t i) -> size_t& {
        return selected.emplace(std::pair(sheet.patients[i], bool(sheet.is_normal[i])), i).first->second;
    };
    const Indices usable_indices = find_indices(sheet.samples.size(), [&](size_t i) { return !sheet.exclusions[i]; });
    for (const size_t i : usable_indices) {
        size_t& selected_index = get_selected_index(i);
        const auto barcode = parse_barcode(sample_ids[i]);
        const auto selected_barcode = parse_barcode(sample_ids[selected_index]);
        if (barcode && selected_barcode ? barcode->is_preferred_to(*selected_barcode)
                                        : !ranks.value.empty() && ranks.value[i] < ranks.value[selected_index])
            selected_index = i;
    }
    for (const size_t i : usable_indices)
        if (get_selected_index(i) != i)
            sheet.exclusions[i] = Exclusion{ExclusionReason::repeated_sample, sheet.samples[get_selected_index(i)]};
}
}  // namespace

SampleSheet build_sample_sheet(const Names& samples, const std::vector<TextTable>& tables, const CohortSource& source) {
    const auto has_id = [&](const TextTable& table) { return table.find_column(source.id) != nullptr; };
    if (!source.id.empty() && !tables.empty() && std::none_of(tables.begin(), tables.end(), has_id))
        (void)tables.front().get_column(source.id);
    SampleSheet sheet{samples};
    sheet.exclusions.resize(samples.size());
    sheet.is_listed.resize(samples.size());
    const Names sample_ids = join_tables(sheet, tables, source);
    assign_patients_and_tissue(sheet, sample_ids, source);
    select_one_sample_per_patient(sheet, sample_ids);
    return sheet;
}

SampleSheet read_clinical_sample_sheet(const Names& samples, const InputSources& inputs, const CohortSource& source) {
    const TableOptions options{source.clinical_sheet, source.expression.input.format.decimal};
    std::vector<TextTable> tables;
    for (const InputSource& input : inputs)
        tables.push_back(assign_sample_names(read_clinical(input, options), samples));
    SampleSheet sheet = build_sample_sheet(samples, tables, source);
    if (sheet.clinical.columns.empty())
        throw InputError("{}: none of its rows matches a sample ({}).", join_strings(get_input_labels(inputs)),
                         format_truncated_list(samples, 3));
    return sheet;
}
}  // namespace progsig
