#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "learn/signature.hpp"
#include "results/tables/validation.hpp"
#include "stats/summary.hpp"
#include "validation/roc_rows.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
/// Returns the second of two levels or values. A risk score predicts the worse outcome, however, so for "response" it
/// returns the negative level: "no", "NR", "non-responder" or 0.
std::string get_default_case_level(const Signature* signature, const std::string& variable_name, const Names& levels) {
    const bool is_classifier = signature != nullptr && signature->outcome == Signature::Outcome::binary;
    const bool first_is_negative = levels.front() == "0" || to_lower_case(levels.front()).starts_with('n');
    return !is_classifier && to_lower_case(variable_name) == "response" && first_is_negative ? levels.front()
                                                                                             : levels.back();
}

/// Returns 1 for a case and 0 for any other level; empty if the cohort does not have the outcome.
Vector make_case_indicator(const EvaluationCohort& cohort, const Signature* signature, const VariableSetting& setting,
                           std::string& level) {
    const ClinicalVariable* variable = find_by_name(cohort.variables, setting.variable_name);
    if (variable == nullptr) return {};
    Names levels = variable->levels;
    Vector codes(levels.size());
    for (size_t k = 0; k < codes.size(); ++k) codes[k] = k;
    if (levels.empty()) {
        codes = remove_missing_values(variable->values);
        std::sort(codes.begin(), codes.end());
        codes.erase(std::unique(codes.begin(), codes.end()), codes.end());
        for (const double code : codes) levels.push_back(Cell(code).to_string());
    }
    if (setting.value.empty() && levels.size() != 2) return {};
    level = setting.value.empty() ? get_default_case_level(signature, setting.variable_name, levels) : setting.value;
    const size_t index = NameIndex(levels).find(level);
    Vector is_case = variable->values;
    for (double& value : is_case)
        if (!std::isnan(value)) value = index != invalid_index && value == codes[index];
    return is_case;
}

PatientCounts count_cases(Values is_case) {
    return {is_case.size(), static_cast<size_t>(compute_sum(is_case))};
}

class BinaryTables {
public:
    explicit BinaryTables(const ValidationContext& context) : context_(context) {}

    void add_outcome(const EvaluationCohort& cohort, const std::string& outcome, const std::string& level,
                     const Vector& is_case) {
        aucs_.add_estimate(cohort, {outcome, level}, count_cases(is_case), [&] {
            require_variation(cohort.score);
            const NormalEstimate auc = to_normal_estimate(compute_auc(cohort.score, is_case));
            add_roc_rows(curves_, cohort, {outcome, level}, compute_roc_curve(cohort.score, is_case));
            const NormalEstimate excess_auc{auc.value - 0.5, auc.standard_error};
            return EstimateRow{{auc}, {auc.standard_error > 0 ? excess_auc.get_p_value() : missing}};
        });
        const Indices grouped_indices = find_observed_indices(cohort.group);
        const GroupPredictions predictions{outcome, level, select_elements(cohort.group, grouped_indices),
                                           select_elements(is_case, grouped_indices), cohort.basis};
        add_classification_metrics(cohort.get_name(), predictions);
        if (predictions.basis != Basis::training) pool_predictions(predictions);

        for (const ClinicalVariable& variable : select_nonconstant_variables(cohort, context_.variable_names))
            if (variable.name != outcome && (variable.ordered || variable.levels.size() <= 2))
                add_comparator(cohort, {outcome, level, "trait", variable.name}, variable.values, is_case);
        for (size_t gene = 0; gene < context_.get_single_gene_count(cohort); ++gene)
            add_comparator(cohort, {outcome, level, "gene", cohort.get_feature_names()[gene]},
                           cohort.get_feature_values(gene), is_case);
    }

    void write_to(Results& results) {
        for (const GroupPredictions& predictions : pools_)
            if (predictions.cohort_count > 1) add_classification_metrics(pooled_cohort_name, predictions);
        results.add_table(schema::binary_auc, aucs_.to_table());
        results.add_table(schema::binary_roc, curves_);
        results.add_table(schema::binary_calls, metrics_);
        results.add_table(schema::binary_against,
                          fill_fdr_column(comparisons_.to_table(), {column::cohort, schema::binary_against.outcome,
                                                                    schema::binary_against.kind}));
    }

private:
    struct GroupPredictions {
        std::string outcome;
        std::string level;
        Vector predicted;
        Vector is_case;
        Basis basis;
        size_t cohort_count = 1;
    };

    void pool_predictions(const GroupPredictions& predictions) {
        const auto pool = std::find_if(pools_.begin(), pools_.end(), [&](const GroupPredictions& other) {
            return other.outcome == predictions.outcome && other.level == predictions.level;
        });
        if (pool == pools_.end()) return pools_.push_back(predictions);
        append(pool->predicted, predictions.predicted);
        append(pool->is_case, predictions.is_case);
        pool->basis = combine_bases(pool->basis, predictions.basis);
        ++pool->cohort_count;
    }

    void add_classification_metrics(std::string_view cohort, const GroupPredictions& predictions) {
        if (predictions.predicted.empty()) return;
        const ClassificationMetrics metrics =
            compute_classification_metrics(predictions.predicted, predictions.is_case);
        for (const auto& [measure, metric] : {std::pair{"sensitivity", metrics.sensitivity},
                                              {"specificity", metrics.specificity},
                                              {"PPV", metrics.positive_predictive_value},
                                              {"NPV", metrics.negative_predictive_value},
                                              {"accuracy", metrics.accuracy}})
            metrics_.add_row({cohort, get_basis_name(predictions.basis), predictions.outcome, predictions.level,
                              measure, metric.count, metric.total, metric.value, metric.lower, metric.upper});
    }

    /// The comparator is oriented so that its AUC is at least 0.5.
    void add_comparator(const EvaluationCohort& cohort, std::vector<Cell> keys, Values values, Values all_cases) {
        const Indices observed_indices = find_observed_indices(values);
        const Vector is_case = select_elements(all_cases, observed_indices);
        comparisons_.add_estimate(cohort, std::move(keys), count_cases(is_case), [&] {
            const Vector score = select_elements(cohort.score, observed_indices);
            require_variation(score);
            Vector comparator = select_elements(values, observed_indices);
            require_variation(comparator, "the comparator");
            if (compute_auc(comparator, is_case).value < 0.5)
                for (double& value : comparator) value = -value;
            return make_paired_estimate_row(compute_auc(score, is_case), compute_auc(comparator, is_case));
        });
    }

    const ValidationContext& context_;
    EstimateTable aucs_{schema::binary_auc, {{EstimateSpec::proportion, schema::binary_auc.auc}}};
    Table curves_{schema::binary_roc};
    TypedTable<schema::binary_calls_columns> metrics_;
    std::vector<GroupPredictions> pools_;
    EstimateTable comparisons_{schema::binary_against, make_paired_estimate_specs()};
};
}  // namespace

Results evaluate_binary_outcomes(const ValidationContext& context) {
    Results results;
    BinaryTables tables(context);
    for (const std::string& text : context.options.binary) {
        const VariableSetting setting(text);
        for (const EvaluationCohort& cohort : context.cohorts) {
            std::string level;
            const Vector is_case = make_case_indicator(cohort, context.signature, setting, level);
            if (!is_case.empty())
                tables.add_outcome(cohort.select_observed(is_case), setting.variable_name, level,
                                   remove_missing_values(is_case));
            else if (find_by_name(cohort.variables, setting.variable_name) != nullptr)
                results.add_warning(
                    validation_section_id,
                    format_text("{}: {} does not have two levels, so name the case as binary = \"{}=LEVEL\".",
                                cohort.get_name(), setting.variable_name, setting.variable_name));
        }
    }
    tables.write_to(results);
    if (results.find_table(schema::binary_auc) != nullptr)
        results.methods.push_back(
            {"Binary outcomes",
             "The area under the ROC curve was estimated and compared between predictors by DeLong's method, a high "
             "score always pointing to a case. Sensitivity, specificity, predictive values and accuracy of the risk "
             "groups have exact binomial intervals.",
             {"DeLong et al. 1988, Biometrics 44:837"}});
    return results;
}
}  // namespace progsig
