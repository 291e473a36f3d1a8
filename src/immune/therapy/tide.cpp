#include "immune/therapy/tide.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// Centred expression by Entrez id. Features with the same id are averaged.
class EntrezExpression {
public:
    EntrezExpression(const Transcriptome& expression, const TideModel& model) : expression_(expression) {
        const NameIndex modelled(model.signatures.genes);
        const Names& features = expression.select_feature_names([&](const std::string& name) {
            return modelled.contains(name) || model.entrez_by_name.contains(to_upper_case(name));
        });
        for (size_t j = 0; j < features.size(); ++j) {
            const auto id = model.entrez_by_name.find(to_upper_case(features[j]));
            columns_[id == model.entrez_by_name.end() ? features[j] : id->second].push_back(j);
        }
    }

    [[nodiscard]] Indices find_measured(const Names& genes) const {
        return find_indices(genes.size(), [&](size_t g) { return columns_.contains(genes[g]); });
    }

    /// Returns samples x the genes at `gene_indices`, which must be measured.
    [[nodiscard]] Matrix get_values(const Names& genes, const Indices& gene_indices) const {
        Matrix values(expression_.size(), gene_indices.size());
        const bool is_centred = expression_.assay().scale == Scale::centred;
        for (size_t k = 0; k < gene_indices.size(); ++k) {
            const Indices& columns = columns_.at(genes[gene_indices[k]]);
            const Matrix duplicate_values =
                is_centred ? expression_.get_log2(columns) : expression_.get_centred(columns);
            const double weight = 1.0 / columns.size();
            for (size_t j = 0; j < columns.size(); ++j)
                for (size_t i = 0; i < values.row_count(); ++i) values(i, k) += duplicate_values(i, j) * weight;
        }
        return values;
    }

    /// Samples x signatures: sum over measured genes of expression * weight, and of expression^2 * weight.
    [[nodiscard]] std::pair<Matrix, Matrix> compute_weighted_sums(const Names& genes, const Matrix& weights) const {
        const Indices measured_indices = find_measured(genes);
        const Matrix measured_weights = weights.select_rows(measured_indices);
        const size_t sample_count = expression_.size();
        std::pair sums{Matrix(sample_count, measured_weights.column_count()),
                       Matrix(sample_count, measured_weights.column_count())};
        const auto add_product = [&](const Matrix& block, size_t begin, Matrix& total) {
            gemm(Transpose::no, Transpose::no, sample_count, measured_weights.column_count(), block.column_count(), 1.0,
                 block.values().data(), sample_count, measured_weights.values().data() + begin,
                 measured_weights.row_count(), 1.0, total.values().data(), sample_count);
        };
        for_each_gene_block(
            measured_indices, [&](const Indices& block) { return get_values(genes, block); },
            [&](size_t begin, Matrix block) {
                add_product(block, begin, sums.first);
                for (double& value : block.values()) value *= value;
                add_product(block, begin, sums.second);
            });
        return sums;
    }

private:
    const Transcriptome& expression_;
    std::unordered_map<std::string, Indices> columns_;
};

/// Samples x signatures: Pearson's correlation over the genes that are measured and in the signature.
/// `min_coverage` applies only to the first: the exclusion signatures also span thousands of non-coding genes.
Matrix compute_tide_correlations(const EntrezExpression& expression, const Profiles& signatures, double min_coverage,
                                 Estimates& estimates) {
    const Indices measured_indices = expression.find_measured(signatures.genes);
    const size_t signature_count = signatures.cell_types.size();
    // Column k is the signature, centred and of unit norm; column signature_count + k is the indicator of its genes.
    Matrix weights(signatures.genes.size(), 2 * signature_count);
    Vector sizes;
    for (size_t k = 0; k < signature_count; ++k) {
        const Values signature = signatures.values.column(k);
        const Vector measured_values = remove_missing_values(select_elements(signature, measured_indices));
        estimates.record_coverage(
            {signatures.cell_types[k], measured_values.size(), remove_missing_values(signature).size()},
            k == 0 ? min_coverage : 0);
        const Scaling scaling = compute_scaling(measured_values);
        for (const size_t g : measured_indices) {
            if (std::isnan(signature[g])) continue;
            weights(g, k) = scaling.to_z_score(signature[g]) / std::sqrt(measured_values.size() - 1);
            weights(g, signature_count + k) = 1;
        }
        sizes.push_back(measured_values.size());
    }
    const auto [sums, sums_of_squares] = expression.compute_weighted_sums(signatures.genes, weights);
    Matrix correlations(sums.row_count(), signature_count);
    for (size_t k = 0; k < signature_count; ++k)
        for (size_t i = 0; i < sums.row_count(); ++i)
            correlations(i, k) =
                sums(i, k) / std::sqrt(sums_of_squares(i, signature_count + k) -
                                       sums(i, signature_count + k) * sums(i, signature_count + k) / sizes[k]);
    return correlations;
}

/// The model was validated in melanoma and lung cancer; other cancers use melanoma's standard deviation.
double get_tide_reference_sd(const TideModel& model, TideCancer cancer, const Matrix& scores, size_t signature) {
    if (model.reference_sd.genes.empty()) return compute_scaling(remove_missing_values(scores.column(signature))).sd;
    const Names cohorts = cancer == TideCancer::nsclc ? Names{"LUAD.RNASeq.norm_subtract", "LUSC.RNASeq.norm_subtract"}
                                                      : Names{"SKCM.RNASeq"};
    const Indices row_indices = NameIndex(model.reference_sd.genes).find_present(cohorts);
    if (row_indices.empty()) throw InputError("the TIDE model has no reference cohort {}", cohorts.front());
    return compute_mean(select_elements(model.reference_sd.values.column(signature), row_indices));
}
}  // namespace

Estimates run_tide(const Transcriptome& expression, const TideModel& model, const TideOptions& options) {
    if (expression.size() < 2 && expression.assay().scale != Scale::centred)
        throw InputError(
            "TIDE centres each gene over the samples, so it needs several; a single sample must already be centred on "
            "controls");
    Names measures{"TIDE", "Dysfunction", "Exclusion", "MSI", "CTL"};
    append(measures, model.exclusion_cells.cell_types);
    append(measures, get_names(model.biomarkers));
    Estimates estimates(expression.samples(), measures, {"ctl_high", "responder", "no_benefit"});

    const EntrezExpression entrez(expression, model);
    const Matrix scores = compute_tide_correlations(entrez, model.signatures, options.min_coverage, estimates);
    const Matrix exclusion_cells = model.exclusion_cells.genes.empty()
                                       ? Matrix(expression.size(), 0)
                                       : compute_tide_correlations(entrez, model.exclusion_cells, 0, estimates);
    const Matrix msi = entrez.compute_weighted_sums(model.msi.genes, model.msi.values).first;
    estimates.record_coverage({"MSI", entrez.find_measured(model.msi.genes).size(), model.msi.genes.size()}, 0);
    const Matrix cytotoxic = entrez.get_values(model.cytotoxic, entrez.find_measured(model.cytotoxic));
    estimates.record_coverage({"cytotoxic T cell", cytotoxic.column_count(), model.cytotoxic.size()},
                              options.min_coverage);
    std::vector<Matrix> biomarkers;
    for (const GeneSet& set : model.biomarkers) {
        biomarkers.push_back(entrez.get_values(set.genes, entrez.find_measured(set.genes)));
        estimates.coverage.push_back({set.name, biomarkers.back().column_count(), set.genes.size()});
    }

    const double dysfunction_sd = get_tide_reference_sd(model, options.cancer, scores, 0);
    const double exclusion_sd = get_tide_reference_sd(model, options.cancer, scores, 1);
    const size_t interferon_index = NameIndex(measures).find("IFNG");
    estimates.fill_rows([&](size_t i) {
        const double dysfunction = scores(i, 0) / dysfunction_sd;
        const double exclusion = scores(i, 1) / exclusion_sd;
        if (!std::isfinite(dysfunction + exclusion)) throw FitError("it does not differ from the average sample");
        const Vector cytotoxic_values = cytotoxic.copy_row(i);
        const bool inflamed = *std::min_element(cytotoxic_values.begin(), cytotoxic_values.end()) > 0;
        const double score = inflamed && !options.pretreated ? dysfunction : exclusion;
        Vector row{score, dysfunction, exclusion, 1 / (1 + std::exp(msi(i, 1) - msi(i, 0))),
                   compute_mean(cytotoxic_values)};
        append(row, exclusion_cells.copy_row(i));
        for (const Matrix& genes : biomarkers) row.push_back(compute_mean(genes.copy_row(i)));
        const bool no_benefit = score > 1 && interferon_index != invalid_index && row[interferon_index] < -1;
        for (const bool call : {inflamed, score < 0, no_benefit}) row.push_back(call ? 1 : 0);
        return row;
    });
    return estimates;
}
}  // namespace progsig
