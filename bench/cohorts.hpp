#pragma once
#include <filesystem>

#include "core/format.hpp"
#include "core/names.hpp"
#include "io/assay_reader.hpp"
#include "io/text_table.hpp"
#include "learn/learner.hpp"
#include "stats/summary.hpp"

namespace progsig::bench {
/// STEM.expr.tsv, z-scored, with the outcome in STEM.clin.tsv.
inline TrainingSet read_cohort(const std::string& stem) {
    const Assay assay = read_assay(stem + ".expr.tsv");
    const TextTable clinical = read_text_table(stem + ".clin.tsv");
    TrainingSet data{assay.values.select_rows(NameIndex(assay.samples).find_each(clinical.get_cells("sample")))};
    for (size_t j = 0; j < data.x.column_count(); ++j) standardise_values(data.x.column(j));
    data.y.time = clinical.parse_numbers("os_years");
    append(data.y.event, clinical.parse_numbers("os_event"));
    return data;
}

inline std::vector<TrainingSet> read_validation_cohorts(const std::string& directory) {
    std::vector<TrainingSet> cohorts;
    while (std::filesystem::exists(format_text("{}/val{}.expr.tsv", directory, cohorts.size() + 1)))
        cohorts.push_back(read_cohort(format_text("{}/val{}", directory, cohorts.size() + 1)));
    return cohorts;
}
}  // namespace progsig::bench
