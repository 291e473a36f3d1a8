#include "cohort/cohorts.hpp"

#include <algorithm>
#include <cmath>

#include "cohort/cohort_builder.hpp"
#include "cohort/reader.hpp"
#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "interpret/scale.hpp"
#include "results/tables/study.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
std::vector<const AssaySource*> list_configured_assays(const CohortSource& source) {
    std::vector<const AssaySource*> assays{&source.expression};
    for (const AssaySource& assay : source.additional_assays) assays.push_back(&assay);
    std::erase_if(assays, [](const AssaySource* assay) { return assay->files.empty(); });
    if (assays.empty()) throw InputError("{}: it has no measurements. Specify a file as `expression`.", source.name);
    return assays;
}

std::vector<Cohort> load_cohort_parts(const CohortSource& source, std::optional<std::uint64_t> split_seed,
                                      Results& results) {
    const DataLog log{results, source.name};
    std::vector<const AssaySource*> assays = list_configured_assays(source);
    CohortReader reader(source, *assays.front(), results);
    const auto make_sheet = [&](const Names& samples) {
        return build_sample_sheet(samples, reader.clinical_tables(), source);
    };

    // Calls and burdens are not a matrix.
    const auto calls = std::ranges::find(assays.begin() + 1, assays.end(), "mutations", &AssaySource::name);
    std::optional<Mutations> mutations;
    if (calls != assays.end()) mutations = read_mutations((*calls)->files, source.burden, source.name, results);
    if (mutations) assays.erase(calls);

    // The first assay defines the cohort's patients.
    Assay first = reader.read_clean_assay(*assays.front());
    const SampleSheet first_sheet = make_sheet(first.samples);
    reader.require_matches(first_sheet);
    CohortBuilder builder = select_patients(first_sheet, source, log);
    SequencedPatients sequenced;
    if (mutations)
        sequenced = add_mutation_burden(builder, *mutations, make_sheet(mutations->calls.samples), source.burden, log);
    if (split_seed) assign_training_patients(builder, source, *split_seed, log);

    add_assay(builder, std::move(first), first_sheet, *assays.front(), {results, reader.format_label(*assays.front())});
    for (const AssaySource* additional : std::span(assays).subspan(1)) {
        Assay assay = reader.read_clean_assay(*additional);
        const SampleSheet sheet = make_sheet(assay.samples);
        add_assay(builder, std::move(assay), sheet, *additional, {results, reader.format_label(*additional)});
    }
    if (mutations) add_mutation_assay(builder, *mutations, sequenced);
    add_biotype_assays(builder.cohort, source, log);

    Names count_assays = reader.count_assay_names();
    if (NameIndex(count_assays).contains(assays.front()->name)) append(count_assays, source.biotype_assays);

    std::vector<Cohort> parts = split_cohort(std::move(builder));
    results.add_table(schema::cohorts, summarise_cohorts(parts));
    TypedTable count_assay_table(schema::counted_assays);
    for (const Cohort& part : parts)
        for (const std::string& assay : count_assays) count_assay_table.add_row({part.name, assay});
    if (count_assay_table.row_count() > 0) results.add_table(schema::counted_assays, count_assay_table);
    results.add_table(schema::excluded, Table(schema::excluded));
    return parts;
}
}  // namespace

Table summarise_cohorts(std::span<const Cohort> cohorts) {
    TypedTable table(schema::cohorts);
    for (const Cohort& cohort : cohorts) {
        const CohortAssay& primary = cohort.assays.front();
        const Endpoint* endpoint = cohort.find_endpoint();
        table.add_row({cohort.name, get_role_name(cohort.role), cohort.patients.size(),
                       endpoint != nullptr ? Cell(endpoint->survival.event_count()) : Cell(),
                       endpoint != nullptr ? Cell(endpoint->name) : Cell(),
                       endpoint != nullptr ? Cell(compute_median(endpoint->survival.time)) : Cell(),
                       primary.tumours.features.size(), get_scale_name(primary.tumours.scale),
                       primary.normals.samples.size(), join_strings(get_names(cohort.assays)),
                       join_strings(get_names(cohort.clinical_variables))});
    }
    return table;
}

Cohort load_cohort(const CohortSource& source, Results& results) {
    return std::move(load_cohort_parts(source, std::nullopt, results).front());
}

std::vector<Cohort> CohortConfig::load_cohorts(Results& results) const {
    return load_cohort_parts(source_, std::isnan(source_.split) ? std::nullopt : std::optional(seed_), results);
}
}  // namespace progsig
