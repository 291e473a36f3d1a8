// The matrices of a cBioPortal study.
#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "io/formats/formats.hpp"

namespace progsig {
bool is_study_expression_file_name(std::string_view name) {
    return name.starts_with("data_mrna") || name.starts_with("data_expression") || name.starts_with("data_rna_seq");
}

size_t find_study_matrix(const FileSet& files, const std::string& requested) {
    const auto contains = [](std::string_view name, std::string_view part) { return name.find(part) != name.npos; };
    const Indices data_indices = files.find_files([&](std::string_view name) {
        return name.starts_with("data_") && !name.starts_with("data_clinical") && name.ends_with(".txt");
    });
    if (data_indices.empty()) return invalid_index;
    const std::string part = to_lower_case(requested);
    const auto is_requested = [&](std::string_view name) {
        return part.empty() ? is_study_expression_file_name(name) : contains(name, part);
    };
    // Most studies repeat their matrix as z-scores, and some add one of normal samples.
    Indices matches = files.find_files([&](std::string_view name) { return name == part; });
    if (matches.empty())
        matches = files.find_files([&](std::string_view name) {
            return name.starts_with("data_") && is_requested(name) && !contains(name, "zscore") &&
                   !contains(name, "normal_");
        });
    if (matches.empty())
        matches = files.find_files([&](auto name) { return name.starts_with("data_") && is_requested(name); });
    if (matches.size() == 1) return matches.front();
    Names choices;
    for (const size_t file : matches.empty() ? data_indices : matches)
        choices.push_back(get_base_name(files.names()[file]));
    throw InputError("{}: set `sheet` to the matrix to read: {}.", files.source(), format_truncated_list(choices, 20));
}
}  // namespace progsig
