#include "training/training_methods.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "core/version.hpp"

namespace progsig {
namespace {
constexpr double recommended_events_per_candidate = 10;

struct LearnerCitation {
    const char* prefix;
    const char* description;
    const char* reference;
};
constexpr const char* elastic_net_reference = "Simon et al. 2011, J Stat Softw 39:5";
constexpr LearnerCitation learner_citations[] = {
    {"lasso", "the lasso", elastic_net_reference},
    {"ridge", "ridge regression", elastic_net_reference},
    {"enet", "the elastic net", elastic_net_reference},
    {"stepcox", "stepwise Cox regression by AIC", "Cox 1972, J R Stat Soc B 34:187"},
    {"rsf", "a random survival forest", "Ishwaran et al. 2008, Ann Appl Stat 2:841"},
    {"coxboost", "likelihood-based boosting", "Binder and Schumacher 2008, BMC Bioinformatics 9:14"},
    {"plsrcox", "partial least squares Cox regression", "Bastien et al. 2005, Comput Stat Data Anal 48:17"},
    {"superpc", "supervised principal components", "Bair and Tibshirani 2004, PLoS Biol 2:e108"},
    {"gbm", "gradient boosting", "Friedman 2001, Ann Stat 29:1189"},
    {"survsvm", "a survival support vector machine", "Van Belle et al. 2011, Artif Intell Med 53:107"},
};

std::string describe_fitted_cohorts(const Dataset& data, const ModelFits& model_fits) {
    Names names;
    for (const Dataset::Partition& partition : data.partitions)
        if (!model_fits.is_excluded_from_fit(partition.row_indices.front())) names.push_back(partition.name);
    return format_text("{} ({}, {}{})", join_strings(names), format_count(model_fits.fitted_rows.size(), "patient"),
                       format_count(data.select_outcome(model_fits.fitted_rows).event_count(), "event"),
                       names.size() > 1 ? "; a baseline hazard for each cohort" : "");
}

Results::Method describe_grid_method(const TrainingPipeline& pipeline, const ModelComparison& grid) {
    const ModelConfig& config = pipeline.config;
    Results::Method method{"Model grid"};
    Names learners;
    for (const LearnerCitation& citation : learner_citations)
        if (std::any_of(config.grid.begin(), config.grid.end(), [&](const ModelSpec& model) {
                return model.learner.starts_with(citation.prefix) || model.selector.starts_with(citation.prefix);
            })) {
            learners.emplace_back(citation.description);
            method.references = compute_name_union(method.references, {citation.reference});
        }
    method.text = format_text(
        "In {}, univariate Cox regression with Efron's ties kept {} (p < {}, at most {}). On these we tried {}, built "
        "from {}, with tuning by {} cross-validation. Each frozen score was judged by Harrell's C-index, a higher "
        "score "
        "meaning a worse outcome, and was never refitted or reversed in the cohort that judged it.",
        describe_fitted_cohorts(pipeline.data, grid.model_fits),
        format_count(grid.model_fits.full_fit.screen.selected_indices.size(), "candidate"), config.screen.p_threshold,
        config.screen.max_count, format_count(config.grid.size(), "model"), join_strings(learners),
        config.learn.fold_count == LearnOptions::leave_one_out ? "leave-one-out"
                                                               : format_text("{}-fold", config.learn.fold_count));
    const auto failure_count =
        std::ranges::count_if(grid.model_fits.full_fit.grid.fits, [](const FitResult& fit) { return !fit; });
    if (failure_count > 0)
        method.text += format_text(" {} of them gave no model; tables/models.tsv has each reason.", failure_count);
    return method;
}

std::string describe_model_selection(const TrainingPipeline& pipeline, const ModelSelectionResult& selection) {
    const std::string size_label = format_count(selection.get_saved_fit().feature_indices.size(), "feature");
    if (selection.pooled)
        return format_text(
            "The signature ({}) was fitted to {} by a rule fixed in advance: a one-step Cox ridge "
            "regression whose prior spreads a variance of 0.3 in log hazard over the features "
            "and allows a few large effects.{}",
            size_label, describe_fitted_cohorts(pipeline.data, selection.pooled->model_fits),
            pipeline.data.features.size() > pipeline.config.max_genes
                ? " The panel holds the candidates with the largest pooled score statistics."
                : "");
    if (pipeline.config.saved_model_index != invalid_index || pipeline.config.grid.size() == 1)
        return format_text("The signature is {} ({}), as the study specified.", selection.get_saved_model().get_name(),
                           size_label);
    return format_text(
        "The signature is {} ({}), which had the highest mean C-index in {}.", selection.get_saved_model().get_name(),
        size_label, selection.grid.value().validation_scores.external ? "the validation cohorts" : "cross-validation");
}
}  // namespace

void describe_training(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                       const PerformanceEstimate& expected_c_index, Results& results) {
    const ModelConfig& config = pipeline.config;
    const Dataset& data = pipeline.data;
    std::string features = data.features.front().is_pair()
                               ? format_text(
                                     "The candidates were {}, each 1 in a sample where its first gene is above "
                                     "its second and 0 otherwise.",
                                     format_count(data.features.size(), "gene pair"))
                               : format_text(
                                     "The {} measured in all development cohorts were standardised within each "
                                     "cohort.",
                                     format_count(data.features.size(), "candidate"));
    if (!config.data.covariates.empty())
        features += format_text(" The Cox-type learners kept {} unpenalised; the score holds the genes' part alone.",
                                join_strings(config.data.covariates));
    results.methods.push_back({"Candidates", format_text("Analyses used progsig {} with seed {}. {}", get_version(),
                                                         config.learn.seed, features)});
    if (selection.grid) results.methods.push_back(describe_grid_method(pipeline, *selection.grid));
    results.methods.push_back(
        {"Signature",
         format_text(
             "{} The cut-off between risk groups ({} rule) and the baseline survival were set on out-of-fold scores "
             "and "
             "then frozen. The C-index to expect in new patients was estimated from {}.{}",
             describe_model_selection(pipeline, selection),
             get_cut_off_rule_names()[static_cast<size_t>(config.cut_rule)], expected_c_index.description,
             selection.get_final_comparison().validation_scores.refitted
                 ? " Refits repeated every step that read an outcome, and the variance of estimates from refits was "
                   "doubled for their overlap."
                 : ""),
         {"Harrell et al. 1982, JAMA 247:2543"}});
    if (selection.expected_c_index.correction == SelectionCorrection::bootstrap)
        results.methods.back().references.emplace_back("Tsamardinos et al. 2018, Mach Learn 107:1895");

    if (!selection.grid) return;
    const size_t event_count = data.select_outcome(selection.grid->model_fits.fitted_rows).event_count();
    const size_t screened_count = selection.grid->model_fits.full_fit.screen.selected_indices.size();
    if (event_count < recommended_events_per_candidate * screened_count)
        results.add_warning("models",
                            format_text("The grid has {} for {}: {:.1f} each, where about {} are advised. Its models "
                                        "will overfit, and which genes they pick is partly chance.",
                                        format_count(event_count, "event"), format_count(screened_count, "candidate"),
                                        1.0 * event_count / screened_count, recommended_events_per_candidate));
}
}  // namespace progsig
