#include "immune/transcriptome.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/errors.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// An undetected gene is log2(pseudocount), the minimum. Array intensities are never that low, and have no pseudocount.
double infer_log_pseudocount(Values logs) {
    const double minimum = logs.empty() ? 0 : *std::min_element(logs.begin(), logs.end());
    return minimum < 0.5 ? std::exp2(std::min(minimum, 0.0)) : 0;
}

void accumulate_columns(const Matrix& values, Vector& totals) {
    for (size_t j = 0; j < values.column_count(); ++j)
        for (size_t i = 0; i < values.row_count(); ++i) totals[i] += values(i, j);
}
}  // namespace

Transcriptome::Transcriptome(const Assay& assay, Synonyms synonyms)
    : assay_(assay), synonyms_(std::move(synonyms)), features_(assay.features) {
    if (assay.scale == Scale::log2) pseudocount_ = infer_log_pseudocount(assay.values.values());
    if (assay.scale != Scale::counts) return;
    library_sizes_.resize(size());
    accumulate_columns(assay.values, library_sizes_);
    for (double& library_size : library_sizes_) library_size = std::max(library_size, 1.0) / 1e6;
}

const Names& Transcriptome::get_canonical_features() const {
    if (!synonyms_.canonicalise_names) return assay_.features;
    std::call_once(canonical_once_, [&] { canonical_features_ = synonyms_.canonicalise_names(assay_.features); });
    return canonical_features_;
}

Indices Transcriptome::find_columns(const Names& genes, double min_synonym_fraction) const {
    Indices columns = features_.find_each(genes);
    const Indices unmatched_indices = find_indices(genes.size(), [&](size_t g) { return columns[g] == invalid_index; });
    if (!synonyms_.canonicalise_names || unmatched_indices.empty() ||
        unmatched_indices.size() < min_synonym_fraction * genes.size())
        return columns;

    const std::unordered_set<size_t> used_columns(columns.begin(), columns.end());
    const Names& canonical_names = get_canonical_features();
    std::unordered_map<std::string_view, size_t> column_by_name;
    for (size_t j = 0; j < canonical_names.size(); ++j) {
        if (used_columns.contains(j)) continue;
        const auto [entry, is_new] = column_by_name.emplace(canonical_names[j], j);
        if (!is_new && compute_mean(assay_.values.column(j)) > compute_mean(assay_.values.column(entry->second)))
            entry->second = j;
    }
    const Names requested_names = synonyms_.canonicalise_names(select_elements(genes, unmatched_indices));
    const Indices recovered_indices =
        find_indices(unmatched_indices.size(), [&](size_t k) { return column_by_name.contains(requested_names[k]); });
    if (recovered_indices.size() >= min_synonym_fraction * genes.size())
        for (const size_t k : recovered_indices) columns[unmatched_indices[k]] = column_by_name.at(requested_names[k]);
    return columns;
}

GeneSets Transcriptome::to_feature_names(GeneSets sets) const {
    if (!synonyms_.canonicalise_names) return sets;
    std::unordered_map<std::string, size_t> position;
    Names genes;
    for (const GeneSet& set : sets)
        for (const std::string& gene : set.genes)
            if (position.try_emplace(gene, genes.size()).second) genes.push_back(gene);
    const Indices columns = find_columns(genes);
    for (GeneSet& set : sets)
        for (std::string& gene : set.genes)
            if (const size_t column = columns[position[gene]]; column != invalid_index) gene = assay_.features[column];
    return sets;
}

const Names& Transcriptome::select_feature_names(const std::function<bool(const std::string&)>& is_known) const {
    const size_t known_count = std::count_if(assay_.features.begin(), assay_.features.end(), is_known);
    return 2 * known_count >= assay_.features.size() ? assay_.features : get_canonical_features();
}

void Transcriptome::require_abundance() const {
    if (assay_.scale == Scale::centred)
        throw InputError(
            "the expression values are centred or log ratios, but this method needs abundances: give TPM, counts or "
            "log2 values from before centring");
}

Matrix Transcriptome::get_linear(const Indices& columns) const {
    require_abundance();
    Matrix values = assay_.values.select_columns(columns);
    if (assay_.scale == Scale::log2)
        for (double& value : values.values()) value = std::max(std::exp2(value) - pseudocount_, 0.0);
    if (assay_.scale == Scale::counts)
        for (size_t j = 0; j < values.column_count(); ++j)
            for (size_t i = 0; i < size(); ++i) values(i, j) /= library_sizes_[i];
    return values;
}

Matrix Transcriptome::get_log2(const Indices& columns) const {
    const bool is_requested_scale = assay_.scale == Scale::log2 && (pseudocount_ == 0 || pseudocount_ >= 0.25);
    if (is_requested_scale || assay_.scale == Scale::centred) return assay_.values.select_columns(columns);
    Matrix values = get_linear(columns);
    for (double& value : values.values()) value = std::log2(value + 1);
    return values;
}

Matrix Transcriptome::get_centred(const Indices& columns) const {
    Matrix values = get_log2(columns);
    for (size_t j = 0; j < values.column_count(); ++j) {
        const double centre = compute_mean(values.column(j));
        for (double& value : values.column(j)) value -= centre;
    }
    return values;
}

Matrix Transcriptome::get_per_million(const Indices& columns, const Indices& total_columns) const {
    Vector totals(size());
    for_each_gene_block(
        total_columns, [&](const Indices& block) { return get_linear(block); },
        [&](size_t, const Matrix& values) { accumulate_columns(values, totals); });
    Matrix values = get_linear(columns);
    for (size_t j = 0; j < values.column_count(); ++j)
        for (size_t i = 0; i < size(); ++i) values(i, j) = totals[i] > 0 ? values(i, j) * 1e6 / totals[i] : missing;
    return values;
}

bool is_constant_sample(const Assay& assay, size_t sample) {
    size_t j = 1;
    while (j < assay.features.size() && assay.values(sample, j) == assay.values(sample, 0)) ++j;
    return j > 1 && j == assay.features.size();
}

Matrix stack_samples_above(const Matrix& below, size_t sample_count, const Indices& columns,
                           const std::function<Matrix(const Indices&)>& read) {
    Matrix stacked(sample_count + below.row_count(), columns.size());
    for_each_gene_block(columns, read, [&](size_t begin, const Matrix& values) {
        for (size_t j = 0; j < values.column_count(); ++j) {
            const auto next = std::ranges::copy(values.column(j), stacked.column(begin + j).begin()).out;
            std::ranges::copy(below.column(begin + j), next);
        }
    });
    return stacked;
}

void for_each_gene_block(const Indices& columns, const std::function<Matrix(const Indices&)>& read,
                         const std::function<void(size_t begin, Matrix values)>& visit) {
    constexpr size_t block_size = 24;
    for (size_t begin = 0; begin < columns.size(); begin += block_size) {
        const size_t end = std::min(begin + block_size, columns.size());
        visit(begin, read(Indices(columns.begin() + begin, columns.begin() + end)));
    }
}
}  // namespace progsig
