#pragma once
#include "cohort/sample_sheet.hpp"

namespace progsig {
/// Reads one cohort's files. The constructor reads the clinical tables and the first assay, which may contain more.
class CohortReader {
public:
    CohortReader(const CohortSource& source, const AssaySource& first, Results& results);

    /// The explicitly specified tables, followed by those bundled with the matrix.
    [[nodiscard]] const std::vector<TextTable>& clinical_tables() const { return tables_; }
    /// Reads `assay` and cleans its names; call once per assay. A multi-file assay is also prepared and merged.
    [[nodiscard]] Assay read_clean_assay(const AssaySource& assay);
    /// The assays read so far that are read counts and whose preparation does not adjust for gene length.
    [[nodiscard]] const Names& count_assay_names() const { return count_assays_; }
    /// Returns the label of `assay` for messages.
    [[nodiscard]] std::string format_label(const AssaySource& assay) const;
    /// Throws InputError if a table matches none of the first assay's samples.
    void require_matches(const SampleSheet& sheet) const;

private:
    [[nodiscard]] std::string format_label(const AssaySource& assay, size_t file) const;
    [[nodiscard]] std::vector<Measurements> read_assay_files(const AssaySource& assay, bool has_clinical) const;
    [[nodiscard]] Assay clean_values(Measurements values, const AssaySource& assay, const std::string& label) const;

    const CohortSource& source_;
    const AssaySource& first_;
    Results& results_;
    std::vector<TextTable> tables_;
    std::vector<bool> is_workbook_sheet_;  // for each of `tables_`
    std::vector<Measurements> first_measurements_;
    Names count_assays_;
};
}  // namespace progsig
