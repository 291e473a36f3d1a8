#include "interpret/sample_roles.hpp"

#include <algorithm>

#include "config/settings.hpp"
#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/clinical_columns.hpp"
#include "io/clinical_terms.hpp"
#include "io/sample_ids.hpp"

namespace progsig {
namespace {
/// True if some values name normal tissue, and at least 90% of the others name a tumour.
bool contrasts_normal_with_tumour(const TextColumn& column) {
    if (has_term("not_specimen", tokenise_field(column.name))) return false;
    size_t normal_count = 0;
    size_t tumour_count = 0;
    size_t other_count = 0;
    for (const std::string& cell : column.cells) {
        if (is_missing_text(cell)) continue;
        ++(is_normal_tissue_label(cell)           ? normal_count
           : has_tumour_term(tokenise_name(cell)) ? tumour_count
                                                  : other_count);
        if (10 * other_count > column.cells.size()) return false;
    }
    return normal_count > 0 && tumour_count > 0 && tumour_count >= 9 * other_count;
}

constexpr size_t unlabelled_rank = 1;

size_t rank_tumour_label(const std::string& cell) {
    const Names tokens = tokenise_name(cell);
    if (has_term("negation", tokens)) return unlabelled_rank;
    if (has_term("metastasis", tokens)) return 3;
    if (has_term("recurrence", tokens)) return 2;
    return has_term("primary", tokens) ? 0 : unlabelled_rank;
}

struct IdStems {
    Names stems;
    std::string pattern;  // such as "bam/*.sorted.bam"
};

bool is_id_delimiter(char c) {
    return std::string_view("_-. :|/\\").contains(c);
}

/// Lists `names` without each combination of a common prefix and suffix that end at a delimiter, shortest affixes
/// first.
void append_id_stems(std::vector<IdStems>& candidates, const Names& names, const std::string& directory) {
    const std::string& first = names.front();
    size_t prefix_length = first.size();
    size_t suffix_length = first.size();
    size_t min_length = first.size();
    for (const std::string& name : names) {
        prefix_length = std::min<size_t>(prefix_length, std::ranges::mismatch(first, name).in1 - first.begin());
        suffix_length = std::min<size_t>(
            suffix_length,
            std::mismatch(first.rbegin(), first.rend(), name.rbegin(), name.rend()).first - first.rbegin());
        min_length = std::min(min_length, name.size());
    }
    constexpr size_t max_candidate_count = 200;
    for (size_t prefix = 0; prefix <= prefix_length; ++prefix)
        for (size_t suffix = 0; suffix <= suffix_length && prefix + suffix < min_length; ++suffix) {
            if ((prefix > 0 && !is_id_delimiter(first[prefix - 1])) ||
                (suffix > 0 && !is_id_delimiter(first[first.size() - suffix])) ||
                (prefix + suffix == 0 && directory.empty()) || candidates.size() >= max_candidate_count)
                continue;
            IdStems candidate{names, directory + first.substr(0, prefix) + "*" + first.substr(first.size() - suffix)};
            for (std::string& stem : candidate.stems) stem = stem.substr(prefix, stem.size() - prefix - suffix);
            // The number in `Sample_7` is no evidence for patient 7.
            if (prefix > 0 && first[prefix - 1] != '/' && std::ranges::all_of(candidate.stems, is_numeric_text))
                continue;
            candidates.push_back(std::move(candidate));
        }
}

std::vector<IdStems> list_id_stems(const Names& names) {
    std::vector<IdStems> candidates;
    if (names.size() < 2) return candidates;
    Names base_names = names;
    for (std::string& name : base_names) name.erase(0, name.find_last_of("/\\") + 1);
    if (base_names != names) append_id_stems(candidates, base_names, ".../");
    append_id_stems(candidates, names, "");
    return candidates;
}
}  // namespace

Inference<const TextColumn*> infer_tissue_column(const TextTable& clinical) {
    if (const TextColumn* named = find_tissue_column(clinical))
        return {named, Origin::name, "its name is a tissue or sample type, and some values name normal tissue"};
    const TextColumn* selected = nullptr;
    for (const TextColumn& column : clinical.columns) {
        if (!contrasts_normal_with_tumour(column) || is_reference_channel(clinical, column)) continue;
        if (selected == nullptr) selected = &column;
        for (size_t row = 0; row < column.cells.size(); ++row)
            if (!column.is_missing(row) && !selected->is_missing(row) &&
                is_normal_tissue_label(column.cells[row]) != is_normal_tissue_label(selected->cells[row]))
                column.throw_cell_error(
                    row, format_text("{} and {} in column {} disagree on whether the sample is normal tissue. Set "
                                     "tissue = {} or tissue = {}",
                                     quote_cell(column.cells[row]), quote_cell(selected->cells[row]),
                                     quote_cell(selected->name), format_toml_string(selected->name),
                                     format_toml_string(column.name)));
    }
    return {selected, Origin::values, "its values name either normal tissue or a tumour"};
}

Inference<Indices> infer_tumour_ranks(const TextTable& clinical, const Names& patients) {
    const NameIndex first_row(patients);
    const Indices repeated_rows = find_indices(
        patients.size(), [&](size_t row) { return !patients[row].empty() && first_row.find(patients[row]) != row; });
    Inference<Indices> best;
    size_t max_contrast_count = 0;
    for (const TextColumn& column : clinical.columns) {
        const auto contrast_count = static_cast<size_t>(std::ranges::count_if(repeated_rows, [&](size_t row) {
            return rank_tumour_label(column.cells[row]) !=
                   rank_tumour_label(column.cells[first_row.find(patients[row])]);
        }));
        if (contrast_count <= max_contrast_count) continue;
        max_contrast_count = contrast_count;
        best = {Indices(patients.size()), Origin::values,
                format_text("{} tells the tumours of a patient apart", quote_cell(column.name))};
        std::ranges::transform(column.cells, best.value.begin(), rank_tumour_label);
    }
    return best;
}

Inference<AffixMatch> infer_id_affixes(const Names& samples, const Names& ids) {
    Inference<AffixMatch> best;
    const size_t id_count = compute_name_union(ids, {}).size();
    const auto evaluate_match = [&](const Names& sample_ids, const Names& row_ids, std::string evidence) {
        if (compute_name_union(sample_ids, {}).size() < compute_name_union(samples, {}).size() ||
            compute_name_union(row_ids, {}).size() < id_count)
            return;
        AffixMatch match{sample_ids, match_all_samples(sample_ids, row_ids)};
        for (const Indices& rows : match.rows) match.matched_count += !rows.empty();
        if (match.matched_count > std::max<size_t>(best.value.matched_count, 1) &&
            2 * match.matched_count >= std::min(samples.size(), id_count))
            best = {std::move(match), Origin::values, std::move(evidence)};
    };
    for (const IdStems& candidate : list_id_stems(samples))
        evaluate_match(candidate.stems, ids, "the samples are named " + quote_cell(candidate.pattern));
    for (const IdStems& candidate : list_id_stems(ids))
        evaluate_match(samples, candidate.stems, "the clinical ids are named " + quote_cell(candidate.pattern));
    return best;
}
}  // namespace progsig
