#pragma once
#include <optional>

#include "core/types.hpp"

namespace progsig {
/// A TCGA or TARGET barcode of any length, case and delimiter: TCGA-DH-A66B-01A-11R, tcga.dh.a66b,
/// TARGET-50-PAJMKJ-01A.
struct Barcode {
    std::string text;  // upper case, with dashes
    int type = 0;      // the sample type code; 0 if it names only the patient
    size_t patient_length = 12;

    [[nodiscard]] std::string get_patient_id() const { return text.substr(0, patient_length); }
    [[nodiscard]] bool is_normal() const { return type >= 10 && type < 20; }
    /// Cell lines and xenografts count as controls. The types 40 to 42 are recurrent or treated blood cancers.
    [[nodiscard]] bool is_control() const { return type >= 20 && (type < 40 || type > 42); }
    /// Orders two samples of one patient: primary before recurrent and metastatic, then the lower type, then the first
    /// vial, then the later portion and plate.
    [[nodiscard]] bool is_preferred_to(const Barcode& other) const;
};
[[nodiscard]] std::optional<Barcode> parse_barcode(std::string_view id);

/// Returns the matching indices in `ids` for each requested sample. Tries in order: an exact match; a match that
/// ignores changes made by R, spreadsheets and scanners (case, punctuation, a leading X or zeros, .CEL), unless that
/// would merge two samples; for barcodes, the same vial, sample or patient.
[[nodiscard]] std::vector<Indices> match_all_samples(const Names& requested, const Names& ids);
/// Returns the first match of each requested sample, or `invalid_index`.
[[nodiscard]] Indices match_samples(const Names& requested, const Names& ids);
}  // namespace progsig
