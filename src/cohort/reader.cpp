#include <algorithm>

#include "cohort/reader.hpp"

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/clinical_reader.hpp"
#include "io/formats/formats.hpp"
#include "io/resources.hpp"

namespace progsig {
CohortReader::CohortReader(const CohortSource& source, const AssaySource& first, Results& results)
    : source_(source), first_(first), results_(results) {
    const TableOptions options{source.clinical_sheet, first.input.format.decimal};
    const auto add_tables = [&](const InputSource& input) {
        const FileSet files(input);
        append(tables_, read_clinical_tables(files, options));
        is_workbook_sheet_.resize(tables_.size(), is_workbook(files));
    };
    for (const InputSource& input : source.clinical)
        if (!options.sheet.empty() || !std::ranges::contains(first.files, input)) add_tables(input);
    if (source.clinical.empty() && !options.sheet.empty() && !first.files.empty()) add_tables(first.files[0]);

    first_measurements_ = read_assay_files(first, tables_.empty());
    Names samples;
    for (const Measurements& part : first_measurements_) append(samples, part.assay.samples);
    for (TextTable& table : tables_) table = assign_sample_names(std::move(table), samples);
    for (const Measurements& part : first_measurements_) append(tables_, part.clinical);
    is_workbook_sheet_.resize(tables_.size());
    if (tables_.empty() && (!list_referenced_columns(source).empty() || source.needs_outcome))
        throw InputError("{}: it has no clinical table. Specify one as `clinical`.", source.name);
}

Assay CohortReader::read_clean_assay(const AssaySource& assay) {
    std::vector<Measurements> files =
        &assay == &first_ ? std::move(first_measurements_) : read_assay_files(assay, false);
    bool is_count_data = assay.preparation.normalise != PreparationOptions::Normalise::tpm;
    if (files.size() == 1) {
        Assay cleaned = clean_values(std::move(files.front()), assay, format_label(assay));
        if (is_count_data && cleaned.scale == Scale::counts) count_assays_.push_back(assay.name);
        return cleaned;
    }
    std::vector<Assay> parts;
    Names labels;
    for (size_t file = 0; file < files.size(); ++file) {
        const std::string& name = labels.emplace_back(format_label(assay, file));
        Assay part =
            impute_missing_values(clean_values(std::move(files[file]), assay, name), assay.input, results_, name);
        is_count_data = is_count_data && part.scale == Scale::counts;
        parts.push_back(prepare_assay(std::move(part), assay.preparation, name, results_));
    }
    if (is_count_data) count_assays_.push_back(assay.name);
    return merge_batches(std::move(parts), labels, format_label(assay), results_);
}

std::string CohortReader::format_label(const AssaySource& assay) const {
    return &assay == &source_.expression ? source_.name : format_text("{} {}", source_.name, assay.name);
}

std::string CohortReader::format_label(const AssaySource& assay, size_t file) const {
    if (assay.files.size() == 1) return format_label(assay);
    return format_text("{} ({})", format_label(assay), get_resource_label(assay.files[file]));
}

void CohortReader::require_matches(const SampleSheet& sheet) const {
    if (sheet.unmatched_tables.empty()) return;
    const TextTable& table = tables_[sheet.unmatched_tables.front()];
    const TextColumn& id = table.find_id_column_or_first({source_.id});
    throw InputError(
        "{}: none of its rows matches a sample of {}. The samples are named like {}; column {} contains {}. Use the "
        "same ids in both files, and specify their column as `id`.{}",
        table.source, source_.name, format_truncated_list(sheet.samples, 3), quote_cell(id.name),
        format_truncated_list(id.cells, 3),
        is_workbook_sheet_[sheet.unmatched_tables.front()] ? " `clinical_sheet` picks another sheet." : "");
}

std::vector<Measurements> CohortReader::read_assay_files(const AssaySource& assay, bool has_clinical) const {
    std::vector<Measurements> parts;
    AssayOptions format = assay.input.format;
    if (has_clinical) {
        format.sample_column = source_.id;
        format.clinical_columns = list_referenced_columns(source_);
        std::erase(format.clinical_columns, source_.id);
    }
    for (size_t file = 0; file < assay.files.size(); ++file) {
        const Measurements& part = parts.emplace_back(read_measurements(assay.files[file], format));
        DataLog{results_, format_label(assay, file)}.add_messages(part.notes, part.warnings);
    }
    return parts;
}

Assay CohortReader::clean_values(Measurements values, const AssaySource& assay, const std::string& label) const {
    Names ids;
    for (const TextTable& table : tables_)
        if (!table.columns.empty()) append(ids, table.find_id_column_or_first({source_.id}).cells);
    return clean_assay(std::move(values), assay.input, results_, label, ids);
}
}  // namespace progsig
