#include "run/pipeline.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "results/tables/study.hpp"
#include "results/tables/training.hpp"
#include "run/pipeline_state.hpp"
#include "training/classification/binary_model.hpp"

namespace progsig {
namespace {
/// One pass through a study's stages.
class StudyPipeline {
public:
    StudyPipeline(const StudySpec& study, std::vector<Cohort> cohorts, Cache* cache)
        : study_(study),
          stages_(order_pipeline_stages(study)),
          state_{std::move(cohorts)},
          cache_key_(cache, study.cache_keys.at("[cohort]")) {}

    PipelineResult run_stages(std::span<const Cohort> test_cohorts, AnalysisLevel level, Results results);

private:
    [[nodiscard]] Dataset build_dataset(size_t stage_index, const PipelineState& state, std::span<const Cohort> cohorts,
                                        Results* results = nullptr) const;
    [[nodiscard]] RediscoveryFunction make_rediscovery_function(size_t stage_index, const Dataset& data) const;
    /// Reruns the outcome-dependent stages before `end` on `state`, with the learner selected for each earlier model.
    void replay_stages(size_t end, PipelineState& state) const;
    [[nodiscard]] std::vector<PermutedCIndex> compute_permuted_c_indices(size_t stage_index) const;
    [[nodiscard]] TrainedModel run_survival_training(size_t stage_index, const TrainingPipeline& pipeline,
                                                     std::span<const Cohort> test_cohorts, AnalysisLevel level) const;
    TrainedModel train_model(size_t stage_index, std::span<const Cohort> test_cohorts, AnalysisLevel level);
    void record_step(const PipelineStage& stage, Results& results) const;

    const StudySpec& study_;
    std::vector<PipelineStage> stages_;
    PipelineState state_;
    CacheKey cache_key_;                             // depends on the cohorts and on every completed stage
    std::map<size_t, Names> candidate_sources_;      // by stage index of the model
    std::map<size_t, std::string> selected_models_;  // by stage index, for models that later stages use
};

Dataset StudyPipeline::build_dataset(size_t stage_index, const PipelineState& state, std::span<const Cohort> cohorts,
                                     Results* results) const {
    const ModelConfig& config = *stages_[stage_index].model;
    const std::optional<Names> candidates = combine_candidates(candidate_sources_.at(stage_index), config, state);
    return add_features(make_outcome_dataset(cohorts, config.data), cohorts, config.data,
                        candidates ? &*candidates : nullptr, results);
}

void StudyPipeline::replay_stages(size_t end, PipelineState& state) const {
    state.is_refit = true;
    for (size_t a = 0; a < end; ++a) {
        const PipelineStage& stage = stages_[a];
        if (stage.step != nullptr && stage.depends_on_outcome) state.run_step(*stage.step, study_.seed);
        if (selected_models_.contains(a))
            state.store_risk_groups(*stage.model, build_dataset(a, state, state.cohorts), selected_models_.at(a));
    }
}

RediscoveryFunction StudyPipeline::make_rediscovery_function(size_t stage_index, const Dataset& data) const {
    const auto depends_on_outcome = [&](const std::string& source) {
        return std::ranges::any_of(stages_, [&](const PipelineStage& other) {
            return other.depends_on_outcome && other.get_name() == source;
        });
    };
    if (std::ranges::none_of(candidate_sources_.at(stage_index), depends_on_outcome)) return {};
    return [this, stage_index, &data](const Indices& row_indices) {
        if (std::ranges::includes(row_indices, data.get_row_indices(Role::train))) return data;
        PipelineState fold_state{.features = state_.features};
        for (const Cohort& cohort : state_.cohorts) {
            std::vector<bool> held_out(cohort.patients.size());
            if (const Dataset::Partition* partition = find_by_name(data.partitions, cohort.name))
                for (size_t i = 0; i < partition->row_indices.size(); ++i)
                    held_out[partition->patient_indices[i]] =
                        !std::ranges::binary_search(row_indices, partition->row_indices[i]);
            fold_state.cohorts.push_back(
                cohort.select_patients(find_indices(held_out.size(), [&](size_t i) { return !held_out[i]; })));
        }
        replay_stages(stage_index, fold_state);
        return build_dataset(stage_index, fold_state, state_.cohorts);
    };
}

std::vector<PermutedCIndex> StudyPipeline::compute_permuted_c_indices(size_t stage_index) const {
    Progress progress("Refitting on shuffled outcomes", study_.permutation_tests.refit_permutation_count);
    return cache_key_.derive_key("null refit")
        .get_or_compute_each(study_.permutation_tests.refit_permutation_count, [&](size_t permutation_index) {
            StudyPipeline permuted = *this;
            Random random(study_.seed, "null refit", permutation_index);
            for (Cohort& cohort : permuted.state_.cohorts) {
                const Indices order = random.draw_sample(cohort.patients.size(), cohort.patients.size());
                for (Endpoint& endpoint : cohort.endpoints) endpoint.survival = endpoint.survival.select_rows(order);
            }
            ModelConfig config = *stages_[stage_index].model;
            if (config.rule == SelectionRule::pooled) config.grid.clear();
            PermutedCIndex c_index;
            try {
                permuted.replay_stages(stage_index, permuted.state_);
                const Dataset data = permuted.build_dataset(stage_index, permuted.state_, permuted.state_.cohorts);
                c_index = select_model({config, data, permuted.make_rediscovery_function(stage_index, data)}, false)
                              .expected_c_index.value;
            } catch (const Error& error) {
                c_index = std::unexpected(FitFailure{error.what()});
            }
            progress.advance();
            return c_index;
        });
}

TrainedModel StudyPipeline::run_survival_training(size_t stage_index, const TrainingPipeline& pipeline,
                                                  std::span<const Cohort> test_cohorts, AnalysisLevel level) const {
    if (!pipeline.config.classify.clinical_variables.empty())
        throw InputError("'{}' predicts survival, which takes clinical variables as `covariates` and not as `traits`.",
                         pipeline.config.name);
    ModelSelectionResult selection;
    std::vector<PermutedCIndex> permuted_c_indices;
    run_sharded_loops([&] { selection = train_survival_model(pipeline, level == AnalysisLevel::full); },
                      [&] {
                          if (level == AnalysisLevel::full)
                              permuted_c_indices = compute_permuted_c_indices(stage_index);
                      });
    TrainedModel trained = finalise_model(pipeline, selection, state_.cohorts, test_cohorts);
    if (level != AnalysisLevel::full) return trained;
    const CacheKey tests_key = cache_key_.derive_key("permutation tests" + study_.cache_keys.at("[validate]"));
    const PermutationTestResults output = tests_key.get_or_compute([&] {
        return run_permutation_tests(pipeline, selection, trained, state_.cohorts, permuted_c_indices,
                                     study_.permutation_tests);
    });
    trained.results.merge(output.results);
    trained.summary.permutation_tests = output.tests;
    trained.summary.failed_fit_count += output.failed_fit_count;
    return trained;
}

TrainedModel StudyPipeline::train_model(size_t stage_index, std::span<const Cohort> test_cohorts, AnalysisLevel level) {
    const ModelConfig& config = *stages_[stage_index].model;
    candidate_sources_[stage_index] = find_candidate_sources(std::span(stages_).first(stage_index), config, state_);
    Results results;
    const Dataset data = build_dataset(stage_index, state_, state_.cohorts, &results);
    log_message(format_text("Model {}: {}, {}", config.name, format_count(data.features.size(), "candidate"),
                            format_count(data.y.size(), "patient")));

    if (level == AnalysisLevel::screen) {
        if (data.binary)
            throw InputError("the screen is univariate Cox, and '{}' predicts a binary outcome.", config.name);
        const ScreenResult screen =
            screen_features(data.x, RiskSets(data.y, data.get_row_indices(Role::train)), config.screen);
        results.add_table(schema::screen, make_screen_table(screen, get_feature_names(data.features)));
        return {.results = std::move(results)};
    }
    const TrainingPipeline pipeline{config, data, make_rediscovery_function(stage_index, data),
                                    stage_index + 1 == stages_.size() ? cache_key_ : cache_key_.make_unsharded()};
    TrainedModel trained = data.binary ? train_classifier(pipeline, state_.cohorts, test_cohorts)
                                       : run_survival_training(stage_index, pipeline, test_cohorts, level);
    results.merge(trained.results);
    trained.results = std::move(results);

    const auto uses_model = [&](const PipelineStage& later) {
        return NameIndex(later.step != nullptr ? later.step->dependencies : later.model->steps).contains(config.name);
    };
    if (std::ranges::any_of(stages_, uses_model)) {
        state_.store_risk_groups(config, data, trained.signature.model);
        selected_models_[stage_index] = trained.signature.model;
    }
    return trained;
}

void StudyPipeline::record_step(const PipelineStage& stage, Results& results) const {
    const auto iterator = state_.features.find(stage.get_name());
    const bool has_features = iterator != state_.features.end();
    TypedTable steps(schema::steps);
    steps.add_row({stage.get_name(), stage.step->method, has_features ? Cell(iterator->second.size()) : Cell(),
                   stage.depends_on_outcome ? "yes" : "no"});
    results.add_table(schema::steps, steps);
    log_message(format_text("Step {}: {}", stage.get_name(),
                            has_features ? format_count(iterator->second.size(), "feature") : "done"));
    if (!has_features) return;
    TypedTable features(schema::step_features);
    for (const std::string& feature : iterator->second) features.add_row({stage.get_name(), feature});
    results.add_table(schema::step_features, features);
}

Table make_model_metadata_table(const ModelConfig& config, const Signature& signature) {
    TypedTable metadata(schema::facts);
    metadata.add_row({"name", config.name});
    metadata.add_row({"model", signature.model});
    if (signature.outcome == Signature::Outcome::survival)
        metadata.add_row({"rule", get_selection_rule_names()[static_cast<size_t>(config.rule)]});
    return metadata;
}

/// Prefixes an earlier model's table names with "modelN_" and moves its notes to the report section "modelN".
Results prefix_model_results(Results results, size_t model_number, const std::string& name) {
    for (Results::NamedTable& entry : results.tables)
        if (entry.name != schema::excluded.get_name()) entry.name.insert(0, format_model_prefix(model_number));
    for (Results::Note& note : results.notes) note.section = format_text("model{}", model_number);
    for (Results::Method& method : results.methods) method.title += format_text(" ({})", name);
    return results;
}

PipelineResult StudyPipeline::run_stages(std::span<const Cohort> test_cohorts, AnalysisLevel level, Results results) {
    PipelineResult trained;
    for (size_t a = 0; a < stages_.size() && trained.failure.empty(); ++a) try {
            const PipelineStage& stage = stages_[a];
            cache_key_ = cache_key_.derive_key(study_.cache_keys.at(stage.get_name()));
            if (stage.step != nullptr) {
                results.merge(state_.run_step(*stage.step, study_.seed, cache_key_));
                record_step(stage, results);
                continue;
            }
            const bool is_last = a + 1 == stages_.size();
            const size_t earlier_failure_count = trained.last.summary.failed_fit_count;
            trained.last = train_model(a, test_cohorts, is_last ? level : AnalysisLevel::model);
            trained.last.summary.failed_fit_count += earlier_failure_count;
            trained.last.results.add_table(schema::facts,
                                           make_model_metadata_table(*stage.model, trained.last.signature));
            if (study_.simulated) trained.last.signature.provenance["data"] = "simulated";
            if (!is_last) trained.earlier_signatures.push_back(trained.last.signature);
            if (!is_last)
                trained.last.results = prefix_model_results(std::move(trained.last.results),
                                                            trained.earlier_signatures.size(), stage.get_name());
            results.merge(trained.last.results);
        } catch (const InputError& error) {
            if (trained.earlier_signatures.empty() || level == AnalysisLevel::screen) throw;
            trained.last = {};
            trained.failure = error.what();
        }
    TypedTable metadata(schema::facts);
    if (!study_.title.empty()) metadata.add_row({"title", study_.title});
    if (!study_.recipe.empty()) metadata.add_row({"recipe", study_.recipe});
    if (!study_.high_colour.empty()) metadata.add_row({"high_colour", study_.high_colour});
    if (!study_.low_colour.empty()) metadata.add_row({"low_colour", study_.low_colour});
    metadata.add_row({"seed", Cell(study_.seed)});
    metadata.add_row({"simulated", study_.simulated ? "yes" : "no"});
    results.add_table(schema::facts, metadata);
    trained.last.summary.excluded_sample_count = results.excluded_sample_count;
    trained.last.results = std::move(results);
    trained.cache_key = cache_key_;
    return trained;
}
}  // namespace

PipelineResult train_study(const StudySpec& study, StudyCohorts cohorts, AnalysisLevel level, Cache* cache) {
    return StudyPipeline(study, std::move(cohorts.development_cohorts), cache)
        .run_stages(cohorts.test_cohorts, level, std::move(cohorts.results));
}

Results screen_study(const StudySpec& study) {
    return train_study(study, load_study_cohorts(study), AnalysisLevel::screen).last.results;
}
}  // namespace progsig
