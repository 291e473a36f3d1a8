#include "validation/published_signatures.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "io/gene_annotation.hpp"
#include "io/text_table.hpp"
#include "results/tables/validation.hpp"
#include "stats/summary.hpp"
#include "survival/concordance.hpp"
#include "survival/cox.hpp"
#include "validation/group_comparison.hpp"

namespace progsig {
namespace {
const TextColumn& find_signature_column(const TextTable& table, std::initializer_list<std::string> names) {
    const TextColumn* column = table.find_any_column(names);
    return column != nullptr ? *column : table.get_column(*names.begin());
}

/// The z-scores of the signatures' genes in the patients of a cohort who have the assay.
class GeneZScores {
public:
    GeneZScores(const Assay& assay, const EvaluationCohort& full_cohort, const Names& genes)
        : cohort_(full_cohort), index_(genes) {
        const Indices sample_indices =
            NameIndex(assay.samples)
                .find_each(select_elements(full_cohort.source->cohort.patients, full_cohort.patient_indices));
        const Indices measured_indices =
            find_indices(sample_indices.size(), [&](size_t i) { return sample_indices[i] != invalid_index; });
        cohort_ = full_cohort.select_patients(measured_indices);
        const Indices row_indices = select_elements(sample_indices, measured_indices);
        Indices column_indices = NameIndex(assay.features).find_each(genes);
        if (std::find(column_indices.begin(), column_indices.end(), invalid_index) != column_indices.end())
            column_indices = get_built_in_genes().match_genes(genes, assay.features);
        z_.resize(genes.size());
        for (size_t g = 0; g < genes.size(); ++g) {
            if (column_indices[g] == invalid_index) continue;
            z_[g] = select_elements(assay.values.column(column_indices[g]), row_indices);
            if (!(standardise_values(z_[g]).sd > 0)) z_[g].clear();
        }
    }

    [[nodiscard]] const EvaluationCohort& cohort() const { return cohort_; }
    /// Empty for a gene that is absent or constant.
    [[nodiscard]] const Vector& get_z_scores(const std::string& gene) const { return z_[index_.find(gene)]; }

private:
    EvaluationCohort cohort_;
    NameIndex index_;
    std::vector<Vector> z_;
};

struct PublishedTables {
    EstimateTable paired{schema::published, make_paired_estimate_specs()};
    EstimateTable hazards{schema::published_cox, {hazard_ratio_spec}};
    TypedTable<schema::published_coverage_columns> coverage;
};

/// `score_c_index` caches the score's C-index, which is computed on first use.
void add_published_signature(const PublishedSignature& signature, const GeneZScores& gene_z_scores, double min_coverage,
                             Accuracy& score_c_index, PublishedTables& tables) {
    const EvaluationCohort& cohort = gene_z_scores.cohort();
    Vector score(cohort.size());
    Names missing_genes;
    double total_weight = 0;
    double measured_weight = 0;
    for (size_t g = 0; g < signature.genes.size(); ++g) {
        const Vector& z = gene_z_scores.get_z_scores(signature.genes[g]);
        total_weight += std::abs(signature.coefficients[g]);
        if (z.empty())
            missing_genes.push_back(signature.genes[g]);
        else
            measured_weight += std::abs(signature.coefficients[g]);
        for (size_t i = 0; i < z.size(); ++i) score[i] += signature.coefficients[g] * z[i];
    }
    standardise_values(score);
    add_cohort_row(tables.coverage, cohort, signature.name, signature.genes.size(),
                   signature.genes.size() - missing_genes.size(), measured_weight / total_weight,
                   join_strings(missing_genes));

    const auto require_valid_comparison = [&] {
        if (cohort.basis == Basis::training) throw FitError("the score was trained in this cohort");
        for (const std::string& name : signature.trained_on)
            if (to_lower_case(name) == to_lower_case(cohort.get_name()))
                throw FitError("the signature was trained in this cohort");
        if (measured_weight == 0 || measured_weight < min_coverage * total_weight)
            throw FitError("only {:.0f}% of its weight is measured", std::floor(100 * measured_weight / total_weight));
        require_variation(score, "its score");
    };
    tables.paired.add_estimate(cohort, {signature.name}, cohort, [&] {
        require_valid_comparison();
        cohort.require_events_and_variation();
        if (score_c_index.influence.empty()) score_c_index = compute_concordance(cohort.score, cohort.survival);
        return compare_concordance(cohort, score_c_index, score);
    });
    tables.hazards.add_estimate(cohort, {signature.name}, cohort, [&] {
        require_valid_comparison();
        return EstimateRow{{get_coefficient_estimate(fit_cox(score, cohort.survival), 0)}};
    });
}
}  // namespace

std::vector<PublishedSignature> read_published_signatures(const InputSource& input) {
    const TextTable table = read_text_table(input);
    const TextColumn& names = find_signature_column(table, {"name", "signature", "model"});
    const TextColumn& genes = find_signature_column(table, {"gene", "symbol"});
    const TextColumn& weights = find_signature_column(table, {"coefficient", "coef", "weight"});
    const TextColumn* trained_on_column = table.find_column("trained_on");
    const Vector coefficients = weights.parse_numbers();
    std::vector<PublishedSignature> signatures;
    for (size_t row = 0; row < table.row_count(); ++row) {
        if (names.is_missing(row))
            names.throw_cell_error(row, "the signature has no name. Repeat the name in each of its rows.");
        if (genes.is_missing(row)) genes.throw_cell_error(row, "the gene is missing.");
        if (!std::isfinite(coefficients[row]))
            weights.throw_cell_error(
                row, "the coefficient is missing. If none was published, give 1 or -1 for its direction.");
        PublishedSignature* signature = find_by_name(signatures, names.cells[row]);
        if (signature == nullptr) signature = &signatures.emplace_back(PublishedSignature{names.cells[row]});
        if (std::find(signature->genes.begin(), signature->genes.end(), genes.cells[row]) != signature->genes.end())
            genes.throw_cell_error(
                row, format_text("{} has {} twice. Keep one of the rows.", signature->name, genes.cells[row]));
        signature->genes.push_back(genes.cells[row]);
        signature->coefficients.push_back(coefficients[row]);
        if (trained_on_column == nullptr || trained_on_column->is_missing(row)) continue;
        for (const std::string& field : split_string(trained_on_column->cells[row], ';'))
            for (const std::string& cohort : split_string(field, ','))
                signature->trained_on =
                    compute_name_union(signature->trained_on, {std::string(trim_whitespace(cohort))});
    }
    if (signatures.empty()) throw InputError("{} holds no signature.", input);
    for (const PublishedSignature& signature : signatures)
        if (compute_dot_product(signature.coefficients, signature.coefficients) == 0)
            throw InputError("{}: every coefficient of {} is 0.", input, signature.name);
    return signatures;
}

Results compare_published_signatures(const ValidationContext& context) {
    Results results;
    if (context.options.signatures.empty()) return results;
    const auto signatures = read_published_signatures(context.options.signatures);
    Names genes;
    for (const PublishedSignature& signature : signatures) append(genes, signature.genes);
    genes = compute_name_union(genes, {});

    PublishedTables merged;
    for (const PublishedTables& cohort_tables : parallel_map(context.cohorts_with_follow_up.size(), [&](size_t c) {
             PublishedTables tables;
             const CohortAssay* assay =
                 context.cohorts_with_follow_up[c].source->cohort.find_assay(context.get_assay_name());
             if (assay == nullptr) return tables;
             const GeneZScores gene_z_scores(assay->tumours, context.cohorts_with_follow_up[c], genes);
             Accuracy score_c_index;
             for (const PublishedSignature& signature : signatures)
                 add_published_signature(signature, gene_z_scores, context.options.min_coverage, score_c_index, tables);
             return tables;
         })) {
        merged.paired.append_rows(cohort_tables.paired);
        merged.hazards.append_rows(cohort_tables.hazards);
        merged.coverage.append(cohort_tables.coverage);
    }
    if (merged.coverage.row_count() == 0) {
        results.add_warning(
            validation_section_id,
            format_text("Published signatures were not compared: no cohort has both follow-up and {} data.",
                        context.get_assay_name()));
        return results;
    }
    results.add_table(schema::published, fill_fdr_column(merged.paired.to_table(), {column::cohort}));
    results.add_table(schema::published_cox, merged.hazards.to_table());
    results.add_table(schema::published_coverage, merged.coverage);
    results.methods.push_back(
        {"Published signatures",
         format_text("We scored {} as the sum of coefficient times expression, z-scored within the cohort, wherever "
                     "at least {:g}% of the absolute weight was measured. Their C-indices were compared with the "
                     "score's in the same patients, only in cohorts that had trained neither side.",
                     format_count(signatures.size(), "published signature"), 100 * context.options.min_coverage),
         {"Kang et al. 2015, Stat Med 34:685"}});
    return results;
}
}  // namespace progsig
