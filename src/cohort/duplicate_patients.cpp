#include "cohort/duplicate_patients.hpp"

#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "io/sample_ids.hpp"
#include "omics/unit_columns.hpp"
#include "results/exclusion.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
constexpr size_t min_matching_genes = 15;
constexpr size_t max_matching_genes = 1000;
/// With fewer samples, centring each gene removes too much of each sample's signal.
constexpr size_t min_matching_samples = 8;

constexpr double near_duplicate_correlation = 0.95;
constexpr double max_years_between_samples = 5;
constexpr double max_years_between_records = 0.5;

struct DuplicatePatient {
    std::string name;  // in the cohort from which the patient is removed
    std::string reason;
};

/// Only accessions and barcodes identify a patient across cohorts; a name such as S1 does not.
std::string parse_global_id(const std::string& name) {
    if (const auto barcode = parse_barcode(name)) return barcode->get_patient_id();
    const std::string id = to_upper_case(name.substr(0, name.find_first_not_of("0123456789", 3)));
    return id.starts_with("GSM") && id.size() > 3 ? id : "";
}

std::vector<DuplicatePatient> find_duplicate_ids(const Cohort& primary, const Cohort& secondary) {
    Names ids;
    std::transform(primary.patients.begin(), primary.patients.end(), std::back_inserter(ids), parse_global_id);
    const NameIndex primary_ids(ids);
    std::vector<DuplicatePatient> duplicates;
    for (const std::string& name : secondary.patients)
        if (const std::string id = parse_global_id(name); !id.empty() && primary_ids.contains(id))
            duplicates.push_back({name, format_text("the same id is in {}", primary.name)});
    return duplicates;
}

/// Genes x samples. Each gene is converted to standardised ranks, so that outliers cannot cause a match; each sample is
/// then scaled to mean 0 and unit norm.
UnitColumns compute_rank_profiles(const Assay& assay, const Names& genes) {
    Matrix values = assay.values.select_columns(NameIndex(assay.features).find_each(genes));
    for (size_t j = 0; j < values.column_count(); ++j) {
        std::ranges::copy(compute_ranks(values.column(j)), values.column(j).begin());
        standardise_values(values.column(j));
    }
    return UnitColumns(values.transpose());
}

/// The two highest correlations that a sample has with those of the other cohort.
struct NearestSamples {
    size_t nearest_index = invalid_index;
    double best = -1;
    double second = -1;

    void add_candidate(size_t sample, double correlation) {
        second = std::max(second, std::min(best, correlation));
        if (correlation <= best) return;
        best = correlation;
        nearest_index = sample;
    }
};

/// True if the records cannot belong to one patient: the sexes differ, the ages are years apart, or one's follow-up
/// extends well beyond the other's event.
bool have_conflicting_records(const Cohort& first, size_t a, const Cohort& second, size_t b) {
    const ClinicalVariable* sex[] = {first.find_clinical_variable("sex"), second.find_clinical_variable("sex")};
    if (sex[0] != nullptr && sex[1] != nullptr && sex[0]->levels == sex[1]->levels &&
        std::abs(sex[0]->values[a] - sex[1]->values[b]) > 0)
        return true;
    const ClinicalVariable* age[] = {first.find_clinical_variable("age"), second.find_clinical_variable("age")};
    if (age[0] != nullptr && age[1] != nullptr &&
        std::abs(age[0]->values[a] - age[1]->values[b]) > max_years_between_samples)
        return true;
    const Endpoint* first_endpoint = first.find_endpoint();
    const Endpoint* second_endpoint = first_endpoint == nullptr ? nullptr : second.find_endpoint(first_endpoint->name);
    if (second_endpoint == nullptr) return false;
    const double time_difference = second_endpoint->survival.time[b] - first_endpoint->survival.time[a];
    return std::abs(time_difference) > max_years_between_records &&
           (time_difference > 0 ? first_endpoint->survival.event[a] : second_endpoint->survival.event[b]) == 1;
}

/// Two samples are duplicates if they are mutual nearest neighbours and their correlation far exceeds the second best
/// of either on Fisher's z scale. Below near_duplicate_correlation, their clinical records must also be consistent.
std::vector<DuplicatePatient> find_duplicate_profiles(const Cohort& primary, const Cohort& secondary) {
    const Assay& primary_assay = primary.assays.front().tumours;
    const Assay& secondary_assay = secondary.assays.front().tumours;
    Names genes = intersect_names(primary_assay.features, secondary_assay.features);
    if (genes.size() < min_matching_genes ||
        std::min(primary_assay.samples.size(), secondary_assay.samples.size()) < min_matching_samples)
        return {};
    if (genes.size() > max_matching_genes) {
        std::sort(genes.begin(), genes.end());
        Vector variances;
        for (const size_t j : NameIndex(primary_assay.features).find_each(genes))
            variances.push_back(compute_variance(primary_assay.values.column(j)));
        genes = select_elements(genes, argsort_descending(variances));
        genes.resize(max_matching_genes);
    }
    const UnitColumns primary_profiles = compute_rank_profiles(primary_assay, genes);
    const UnitColumns secondary_profiles = compute_rank_profiles(secondary_assay, genes);
    std::vector<NearestSamples> primary_neighbours(primary_assay.samples.size());
    std::vector<NearestSamples> secondary_neighbours(secondary_assay.samples.size());
    constexpr size_t block_size = 256;
    std::vector<float> correlations(block_size * primary_profiles.size());
    for (size_t first = 0; first < secondary_profiles.size(); first += block_size) {
        const size_t end = std::min(first + block_size, secondary_profiles.size());
        primary_profiles.correlate(primary_profiles.size(), secondary_profiles, first, end, correlations.data(),
                                   primary_profiles.size());
        for (size_t j = first; j < end; ++j)
            for (size_t i = 0; i < primary_profiles.size(); ++i) {
                const float correlation = correlations[(j - first) * primary_profiles.size() + i];
                primary_neighbours[primary_profiles.source_indices()[i]].add_candidate(
                    secondary_profiles.source_indices()[j], correlation);
                secondary_neighbours[secondary_profiles.source_indices()[j]].add_candidate(
                    primary_profiles.source_indices()[i], correlation);
            }
    }
    const double min_z_margin = std::max(0.45, 7 / std::sqrt(genes.size()));
    const auto to_fisher_z = [](double r) {
        return std::atanh(std::min(r, 1 - 1e-5));
    };  // clamps rounding error near 1
    const Indices primary_patients = NameIndex(primary.patients).find_each(primary_assay.samples);
    const Indices secondary_patients = NameIndex(secondary.patients).find_each(secondary_assay.samples);
    std::vector<DuplicatePatient> duplicates;
    for (size_t j = 0; j < secondary_neighbours.size(); ++j) {
        const auto& [nearest_index, best, second] = secondary_neighbours[j];
        if (nearest_index == invalid_index || primary_neighbours[nearest_index].nearest_index != j) continue;
        if (best < near_duplicate_correlation &&
            have_conflicting_records(primary, primary_patients[nearest_index], secondary, secondary_patients[j]))
            continue;
        if (to_fisher_z(best) - to_fisher_z(std::max(second, primary_neighbours[nearest_index].second)) > min_z_margin)
            duplicates.push_back(
                {secondary_assay.samples[j], format_text("its expression matches {} of {} (r = {:.2f})",
                                                         primary_assay.samples[nearest_index], primary.name, best)});
    }
    return duplicates;
}
}  // namespace

void drop_duplicate_patients(std::vector<Cohort>& cohorts, Results& results) {
    std::vector<std::pair<size_t, size_t>> pairs;  // (primary, secondary)
    for (size_t a = 0; a < cohorts.size(); ++a)
        for (size_t b = a + 1; b < cohorts.size(); ++b)
            pairs.push_back(cohorts[b].role < cohorts[a].role ? std::pair(b, a) : std::pair(a, b));
    const auto duplicates_by_pair = parallel_map(pairs.size(), [&](size_t k) {
        const Cohort& primary = cohorts[pairs[k].first];
        const Cohort& secondary = cohorts[pairs[k].second];
        // A cohort without follow-up cannot leak outcomes into the model.
        if (primary.endpoints.empty() != secondary.endpoints.empty()) return std::vector<DuplicatePatient>();
        std::vector<DuplicatePatient> duplicates = find_duplicate_ids(primary, secondary);
        append(duplicates, find_duplicate_profiles(primary, secondary));
        return duplicates;
    });

    for (size_t c = 0; c < cohorts.size(); ++c) {
        Cohort& cohort = cohorts[c];
        std::map<std::string, std::string> reasons;
        Names primary_names;
        for (size_t k = 0; k < pairs.size(); ++k) {
            if (pairs[k].second != c || duplicates_by_pair[k].empty()) continue;
            primary_names.push_back(cohorts[pairs[k].first].name);
            for (const DuplicatePatient& patient : duplicates_by_pair[k]) reasons.emplace(patient.name, patient.reason);
        }
        if (reasons.empty()) continue;
        if (reasons.size() == cohort.patients.size())
            throw InputError("all {} of {} are also in {}, so it is not an independent cohort. Remove one of them.",
                             format_count(reasons.size(), "patient"), cohort.name, join_strings(primary_names));
        for (const auto& [name, reason] : reasons)
            add_exclusion(results, cohort.name, name, {ExclusionReason::repeated_patient, reason});
        results.add_warning(
            "data",
            format_text("{} shares {} with {}, judging by ids or expression. They are left out of {}, which keeps {}; "
                        "keep_repeated_patients = true keeps them.",
                        cohort.name, format_count(reasons.size(), "patient"), join_strings(primary_names), cohort.name,
                        cohort.patients.size() - reasons.size()));
        cohort = cohort.select_patients(
            find_indices(cohort.patients.size(), [&](size_t i) { return !reasons.contains(cohort.patients[i]); }));
    }
}
}  // namespace progsig
