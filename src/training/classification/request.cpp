#include "training/classification/request.hpp"

#include "cohort/gene_list.hpp"
#include "cohort/sample_sheet.hpp"
#include "core/errors.hpp"
#include "io/gene_sets.hpp"
#include "training/classification/binary_model.hpp"

namespace progsig {
namespace {
/// Loads the cohort with the outcome as a clinical variable, and stores the resolved variable names in `config`.
std::vector<Cohort> load_classification_cohorts(CohortSource source, ModelConfig& config, Results& results) {
    const bool has_clinical_outcome = !config.data.outcome.empty();
    const bool has_clinical_features = !source.clinical_variables.empty();
    if (has_clinical_outcome == !std::isnan(config.data.horizon))
        throw InputError("give either --outcome with a clinical column, or --horizon with the follow-up's columns.");
    source.needs_outcome = !has_clinical_outcome;
    if (has_clinical_outcome) {
        source.clinical_variables.insert(source.clinical_variables.begin(), config.data.outcome);
        source.split_by = config.data.outcome = parse_variable_name(config.data.outcome);
    }
    if (has_clinical_features)
        for (size_t k = has_clinical_outcome ? 1 : 0; k < source.clinical_variables.size(); ++k)
            config.classify.clinical_variables.push_back(parse_variable_name(source.clinical_variables[k]));
    return CohortConfig(std::move(source), config.learn.seed).load_cohorts(results);
}
}  // namespace

void declare_options(Options& options, ClassifyRequest& request) {
    ModelConfig& config = request.config;
    options.add_string("outcome", config.data.outcome,
                       "The clinical column to predict; 'response:SD|PD<CR|PR' sets its classes");
    options.add_number("cases_from", config.data.cases_from, "With a numeric column, the least value of a case");
    options.add_number("horizon", config.data.horizon, "Or predict whether the event happens by this year",
                       {1e-3, 200});
    options.add_string_list("genes", config.genes, "The candidates (default: every gene)");
    options.add_file("genes_file", request.genes_file,
                     "A file of candidates: one a line, or the gene column of a table");
    options.add_flag("pairs", config.data.pairs,
                     "Use pairs of candidates: 1 where the first is above the second, else 0");
    options.add_number("screen_p", config.screen.p_threshold,
                       "Keep candidates whose univariate p is under this; 1 keeps all", {0, 1});
    options.add_count("screen_max", config.screen.max_count, "Keep at most this many, the smallest p first", {1, 1e9});
    options.add_number("split", request.cohort.split, "The share of patients that trains; the others test",
                       {0.05, 0.95});
    declare_options(options, config.classify);
    declare_options(options, config.learn.lambda);
    options.add_count("folds", config.learn.fold_count, "Folds that tune the lasso", {2, 1e6});
    options.add_count("outer_folds", config.outer_fold_count, "Folds that each repeat the whole procedure", {2, 100});
    request.cohort.declare_options(options);
}

TrainedModel classify_cohort(ClassifyRequest request, std::uint64_t seed) {
    ModelConfig& config = request.config;
    config.learn.seed = seed;
    if (const std::string error = config.classify.get_validation_error(); !error.empty()) throw InputError("{}", error);
    if (!request.genes_file.empty())
        config.genes = compute_name_union(config.genes, read_gene_list(request.genes_file));
    Results results;
    const std::vector<Cohort> cohorts = load_classification_cohorts(std::move(request.cohort), config, results);
    const auto training_cohorts = std::span(cohorts).first(1);
    const auto listed_genes = intersect_with_listed_genes({}, config.genes, training_cohorts);
    const Dataset data = add_features(make_outcome_dataset(training_cohorts, config.data), training_cohorts,
                                      config.data, listed_genes ? &*listed_genes : nullptr, &results);
    TrainedModel trained = train_classifier({config, data}, training_cohorts, std::span(cohorts).subspan(1));
    results.merge(trained.results);
    trained.results = std::move(results);
    return trained;
}
}  // namespace progsig
