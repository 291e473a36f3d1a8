// Merging of several files, and consistency checks across cohorts.
#include <algorithm>

#include "cohort/sample_sheet.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "omics/combat.hpp"
#include "omics/normalise.hpp"
#include "results/exclusion.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
void compare_follow_up(std::span<const Cohort> cohorts, Results& results) {
    Names names;
    Vector long_follow_up;
    for (const Cohort& cohort : cohorts) {
        if (cohort.endpoints.empty()) continue;
        names.push_back(cohort.name);
        long_follow_up.push_back(compute_quantile(remove_missing_values(cohort.endpoints.front().survival.time), 0.9));
    }
    for (size_t c = 0; names.size() > 1 && c < names.size(); ++c) {
        const double median_of_others = compute_median(
            select_elements(long_follow_up, find_indices(names.size(), [&](size_t k) { return k != c; })));
        if (long_follow_up[c] > 7 * median_of_others || 7 * long_follow_up[c] < median_of_others)
            results.add_warning("data",
                                format_text("{}: its follow-up runs to {:.2g} years, and the other cohorts' to {:.2g}. "
                                            "Check `time_unit`.",
                                            names[c], long_follow_up[c], median_of_others));
    }
}

void compare_mirna_names(const Cohort& first, const Cohort& second, Results& results) {
    const auto get_kind_label = [](MirnaKind kind) {
        return kind == MirnaKind::precursor ? "precursors" : kind == MirnaKind::mature ? "mature forms" : "MIMAT ids";
    };
    for (const CohortAssay& assay : first.assays) {
        const CohortAssay* other = second.find_assay(assay.name);
        const MirnaKind kind = detect_mirna_kind(assay.tumours.features);
        if (other == nullptr || kind == MirnaKind::none) continue;
        const MirnaKind other_kind = detect_mirna_kind(other->tumours.features);
        if (other_kind != MirnaKind::none && other_kind != kind)
            results.add_warning(
                "data", format_text("{} names miRNAs as {}, and {} as {}; the two are never equated. Use files of "
                                    "one kind, or rename the rows with `id_map`.",
                                    first.name, get_kind_label(kind), second.name, get_kind_label(other_kind)));
    }
}
}  // namespace

Assay merge_batches(std::vector<Assay> parts, const Names& labels, const std::string& label, Results& results) {
    Assay merged{{}, parts.front().features};
    Names all_features;
    for (const Assay& part : parts) {
        merged.features = intersect_names(merged.features, part.features);
        all_features = compute_name_union(all_features, part.features);
    }
    if (merged.features.empty()) throw InputError("{}: its files have no gene in common.", label);
    Indices batch;
    for (size_t b = 0; b < parts.size(); ++b) {
        const Assay part = to_log2_scale(std::move(parts[b]));
        if (part.scale == Scale::centred) merged.scale = Scale::centred;
        const NameIndex feature_index(part.features);
        for (const std::string& name : all_features)
            if (!feature_index.contains(name))
                add_exclusion(results, label, name, {ExclusionReason::dropped_gene, "not in " + labels[b]});
        const NameIndex merged_index(merged.samples);
        const Indices new_sample_indices = find_indices(part.samples.size(), [&](size_t i) {
            if (!merged_index.contains(part.samples[i])) return true;
            add_exclusion(results, labels[b], part.samples[i], {ExclusionReason::in_earlier_file});
            return false;
        });
        const Matrix values =
            part.values.select_columns(feature_index.find_each(merged.features)).select_rows(new_sample_indices);
        if (b == 0)
            merged.values = values;
        else
            merged.values.append_rows(values);
        append(merged.samples, select_elements(part.samples, new_sample_indices));
        batch.resize(merged.samples.size(), b);
    }
    merged.values = apply_combat(std::move(merged.values), batch);
    results.add_note("data",
                     format_text("{}: {} files merged on the log2 scale with ComBat; they share {} of {}.", label,
                                 parts.size(), merged.features.size(), format_count(all_features.size(), "feature")));
    results.methods.push_back(
        {"Batches",
         format_text(
             "The {} data sets of {} were merged on their shared features on the log2 scale, and the differences "
             "between them were removed with ComBat, without regard to outcome.",
             parts.size(), label),
         {combat_citation}});
    return merged;
}

void compare_cohorts(std::span<const Cohort> cohorts, Results& results) {
    compare_follow_up(cohorts, results);
    for (size_t c = 1; c < cohorts.size(); ++c) compare_mirna_names(cohorts.front(), cohorts[c], results);
}
}  // namespace progsig
