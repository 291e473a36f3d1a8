#include "training/dataset.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "results/exclusion.hpp"
#include "training/covariates.hpp"

namespace progsig {
namespace {
constexpr size_t max_pair_gene_count = 3000;
constexpr double max_pair_value_count = 5e8;  // 4 GB

/// The assay of a partition, with an index of its gene names.
struct IndexedAssay {
    const Assay& assay;
    NameIndex genes;

    [[nodiscard]] Values get_column(const std::string& gene) const { return assay.values.column(genes.find(gene)); }
};

Feature parse_feature_name(const std::string& name, const NameIndex& genes) {
    const size_t separator_position = name.find('>');
    if (separator_position == std::string::npos || genes.contains(name)) return {name};
    return {name.substr(0, separator_position), name.substr(separator_position + 1)};
}

std::vector<Feature> find_common_features(Names candidates, const Dataset& data,
                                          const std::vector<IndexedAssay>& assays, Results* results) {
    std::sort(candidates.begin(), candidates.end());
    candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
    std::vector<Feature> features;
    for (const std::string& name : candidates) features.push_back(parse_feature_name(name, assays.front().genes));
    const auto unmeasured_indices = parallel_map(assays.size(), [&](size_t k) {
        const NameIndex& genes = assays[k].genes;
        return find_indices(features.size(), [&](size_t j) {
            return !genes.contains(features[j].gene) ||
                   (features[j].is_pair() && !genes.contains(features[j].comparator_gene));
        });
    });
    Indices missing_cohort_counts(features.size());
    Names missing_summaries;
    for (size_t k = 0; k < assays.size(); ++k) {
        const std::string& cohort = data.partitions[k].name;
        if (!unmeasured_indices[k].empty())
            missing_summaries.push_back(format_text("{} lacks {}", cohort, unmeasured_indices[k].size()));
        for (const size_t j : unmeasured_indices[k]) {
            ++missing_cohort_counts[j];
            if (results != nullptr)
                add_exclusion(*results, cohort, candidates[j],
                              {ExclusionReason::dropped_gene, "not measured in this cohort"});
        }
    }
    std::vector<Feature> common_features = select_elements(
        features, find_indices(features.size(), [&](size_t j) { return missing_cohort_counts[j] == 0; }));
    if (common_features.empty())
        throw InputError(
            "none of the {} ({}) is measured in every train and validate cohort: {}. Check that the cohorts name genes "
            "the same way, or give a cohort that lacks them the role \"test\".",
            format_count(candidates.size(), "candidate"), format_truncated_list(candidates, 3),
            join_strings(missing_summaries));
    if (results != nullptr && !missing_summaries.empty())
        results->add_note("data", format_text("{} of {} are measured in every train and validate cohort ({}).",
                                              common_features.size(), format_count(candidates.size(), "candidate"),
                                              join_strings(missing_summaries)));
    return common_features;
}

/// Returns the pairs of `genes` whose minority value exceeds the fraction `balance` of training patients. Uses no
/// outcome.
std::vector<Feature> make_balanced_pairs(const std::vector<Feature>& genes, const Dataset& data,
                                         const std::vector<IndexedAssay>& assays, double balance) {
    if (genes.size() > max_pair_gene_count)
        throw InputError(
            "pairs are formed from at most {} genes, and there are {} candidates. Reduce the number of candidates.",
            max_pair_gene_count, genes.size());
    Matrix training_values;
    for (const Feature& gene : genes) {
        Vector column;
        for (size_t k = 0; k < assays.size(); ++k)
            if (data.partitions[k].role == Role::train) append(column, assays[k].get_column(gene.gene));
        training_values.append_column(column);
    }
    const auto partner_indices = parallel_map(genes.size(), [&](size_t a) {
        return find_indices(genes.size(), [&](size_t b) {
            if (b <= a) return false;
            size_t greater_count = 0;
            for (size_t i = 0; i < training_values.row_count(); ++i)
                greater_count += training_values(i, a) > training_values(i, b) ? 1 : 0;
            return std::min(greater_count, training_values.row_count() - greater_count) >
                   balance * training_values.row_count();
        });
    });
    double pair_count = 0;
    for (const Indices& second_indices : partner_indices) pair_count += second_indices.size();
    if (pair_count == 0)
        throw InputError("no pair of the {} is both 0 and 1 in more than {}% of patients (pair_balance).",
                         format_count(genes.size(), "candidate"), 100 * balance);
    if (pair_count * data.y.size() > max_pair_value_count)
        throw InputError("{} pairs in {} patients exceed the limit of {} values. Reduce the number of candidates.",
                         pair_count, data.y.size(), max_pair_value_count);
    std::vector<Feature> pairs;
    for (size_t a = 0; a < genes.size(); ++a)
        for (const size_t b : partner_indices[a]) pairs.push_back({genes[a].gene, genes[b].gene});
    return pairs;
}

void fill_feature(const Feature& feature, const Dataset::Partition& partition, const IndexedAssay& assay,
                  std::span<double> column) {
    const Values gene = assay.get_column(feature.gene);
    const Values second_gene = feature.is_pair() ? assay.get_column(feature.comparator_gene) : Values();
    const Scaling scaling = feature.is_pair() ? Scaling() : compute_scaling(gene);
    for (size_t i = 0; i < partition.row_indices.size(); ++i) {
        const size_t sample = partition.sample_indices[i];
        column[partition.row_indices[i]] = feature.is_pair() ? compute_pair_value(gene[sample], second_gene[sample])
                                                             : scaling.to_z_score(gene[sample]);
    }
}
}  // namespace

void declare_options(Options& options, DatasetOptions& dataset_options) {
    options.add_string("assay", dataset_options.assay, "The assay that the features come from");
    options.add_string("outcome", dataset_options.outcome,
                       "The endpoint or two-level trait to predict (default: the main endpoint)");
    options.add_number("horizon", dataset_options.horizon, "Classify whether the event happens by this year",
                       {1e-3, 200});
    options.add_number("cases_from", dataset_options.cases_from, "Classify whether a numeric outcome is at least this");
    options.add_flag("pairs", dataset_options.pairs,
                     "Use pairs of candidates: 1 where the first is above the second, else 0");
    options.add_number("pair_balance", dataset_options.pair_balance,
                       "Keep a pair if it is 1 in more than this share of training patients, and 0 too", {0, 0.5});
    options.add_string_list("covariates", dataset_options.covariates,
                            "Clinical traits kept in the fit, so that genes must add to them");
}

Indices Dataset::get_row_indices(Role role) const {
    return find_indices(y.size(), [&](size_t row) { return partitions[y.stratum[row]].role == role; });
}

Survival Dataset::select_outcome(const Indices& row_indices) const {
    Survival subset = y.select_rows(row_indices);
    Indices renumbered(partitions.size(), invalid_index);
    size_t stratum_count = 0;
    for (size_t& stratum : subset.stratum) {
        if (renumbered[stratum] == invalid_index) renumbered[stratum] = stratum_count++;
        stratum = renumbered[stratum];
    }
    if (stratum_count < 2) subset.stratum.clear();
    return subset;
}

Matrix Dataset::select_values(const Indices& row_indices, const Indices& column_indices) const {
    Matrix subset(row_indices.size(), column_indices.size());
    for (size_t j = 0; j < column_indices.size(); ++j)
        for (size_t i = 0; i < row_indices.size(); ++i) subset(i, j) = x(row_indices[i], column_indices[j]);
    return subset;
}

TrainingSet Dataset::make_training_set(const Indices& row_indices, const Indices& column_indices) const {
    if (covariates.column_count() == 0)
        return {select_values(row_indices, column_indices), select_outcome(row_indices)};
    TrainingSet set{covariates.select_rows(row_indices), select_outcome(row_indices), covariates.column_count()};
    for (const size_t j : column_indices) set.x.append_column(select_elements(x.column(j), row_indices));
    return set;
}

Dataset make_outcome_dataset(std::span<const Cohort> cohorts, const DatasetOptions& dataset_options) {
    Dataset data{.binary = find_binary_outcome(
                     cohorts, {dataset_options.outcome, dataset_options.horizon, dataset_options.cases_from})};
    for (size_t c = 0; c < cohorts.size(); ++c) {
        const Cohort& cohort = cohorts[c];
        const CohortAssay* assay = cohort.find_assay(dataset_options.assay);
        const Endpoint* endpoint = cohort.find_endpoint(dataset_options.outcome);
        if (assay == nullptr || (endpoint == nullptr && !data.binary) || cohort.role == Role::test) continue;
        const Survival y = data.binary ? label_patients(cohort, *data.binary).to_survival() : endpoint->survival;
        Dataset::Partition partition{cohort.name, cohort.role, c};
        const Indices sample_indices = NameIndex(assay->tumours.samples).find_each(cohort.patients);
        for (size_t patient = 0; patient < sample_indices.size(); ++patient) {
            if (sample_indices[patient] == invalid_index || std::isnan(y.time[patient])) continue;
            partition.patient_indices.push_back(patient);
            partition.sample_indices.push_back(sample_indices[patient]);
            partition.row_indices.push_back(data.y.size());
            data.y.time.push_back(y.time[patient]);
            data.y.event.push_back(y.event[patient]);
            data.y.stratum.push_back(data.partitions.size());
        }
        if (!partition.row_indices.empty()) data.partitions.push_back(std::move(partition));
    }
    const Indices training_rows = data.get_row_indices(Role::train);
    if (training_rows.empty() && data.binary)
        throw InputError(
            "no train cohort has patients with the assay '{}' who are known to be cases ({}) or controls.{}",
            dataset_options.assay, data.binary->format_description(),
            data.binary->is_clinical_variable()
                ? ""
                : " No patient has follow-up beyond the horizon: set an earlier `horizon`.");
    if (training_rows.empty())
        throw InputError(
            "no train cohort has patients with both the assay '{}' and {}. Give a cohort role = \"train\" and name its "
            "time and event columns.",
            dataset_options.assay,
            dataset_options.outcome.empty() ? "follow-up" : format_text("the outcome '{}'", dataset_options.outcome));
    return data;
}

Dataset add_features(Dataset data, std::span<const Cohort> cohorts, const DatasetOptions& dataset_options,
                     const Names* candidates, Results* results) {
    std::vector<IndexedAssay> assays;
    Names training_genes;
    for (const Dataset::Partition& partition : data.partitions) {
        const Assay& assay = cohorts[partition.cohort_index].find_assay(dataset_options.assay)->tumours;
        assays.push_back({assay, NameIndex(assay.features)});
        if (candidates == nullptr && partition.role == Role::train) append(training_genes, assay.features);
    }
    data.features = find_common_features(candidates != nullptr ? *candidates : training_genes, data, assays, results);
    if (dataset_options.pairs && !data.features.front().is_pair())
        data.features = make_balanced_pairs(data.features, data, assays, dataset_options.pair_balance);

    data.x = Matrix(data.y.size(), data.features.size());
    parallel_for_blocks(data.features.size(), 256, [&](size_t begin, size_t end) {
        for (size_t j = begin; j < end; ++j)
            for (size_t k = 0; k < assays.size(); ++k)
                fill_feature(data.features[j], data.partitions[k], assays[k], data.x.column(j));
    });
    data.covariates = make_covariate_matrix(data, cohorts, dataset_options.covariates, results);
    return data;
}
}  // namespace progsig
