#include <algorithm>

#include "cohort/gene_list.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/exclusions.hpp"
#include "results/tables/interpretation.hpp"
#include "results/tables/study.hpp"
#include "run/job.hpp"
#include "run/pipeline_state.hpp"
#include "run/study_cohorts.hpp"
#include "training/classification/labels.hpp"

namespace progsig {
namespace {
std::string format_aligned_table(const Table& table) {
    Names lines(table.row_count() + 1, " ");
    for (const std::string& column : table.column_names()) {
        Names cells = {column};
        for (size_t row = 0; row < table.row_count(); ++row) {
            const double number = table.get_number(row, column);
            cells.push_back(std::isnan(number) || number == std::floor(number) ? table.get_string(row, column)
                                                                               : format_text("{:.2f}", number));
        }
        size_t width = 0;
        for (const std::string& cell : cells) width = std::max(width, cell.size());
        for (size_t line = 0; line < lines.size(); ++line) lines[line] += format_text(" {:<{}} ", cells[line], width);
    }
    for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
    return join_strings(lines, "\n") + "\n";
}

std::string format_exclusion_summary(const Table* excluded) {
    if (excluded == nullptr) return "  Nothing.\n";
    const Table groups = summarise_exclusions(*excluded);
    constexpr size_t max_line_count = 60;
    Names lines;
    for (size_t row = 0; row < std::min(groups.row_count(), max_line_count); ++row)
        lines.push_back(format_text("  {}: {}, {} ({})\n", groups.get_string(row, ExclusionGroups::cohort),
                                    format_count(static_cast<size_t>(groups.get_number(row, ExclusionGroups::count)),
                                                 groups.get_string(row, ExclusionGroups::kind)),
                                    groups.get_string(row, ExclusionGroups::reason),
                                    groups.get_string(row, ExclusionGroups::names)));
    if (groups.row_count() > max_line_count)
        lines.push_back(format_text("  and {} more reasons\n", groups.row_count() - max_line_count));
    return join_strings(lines, "");
}

/// Throws InputError if `stage` reads an assay or the mutational burden that no cohort or other stage supplies.
void require_stage_inputs(const PipelineStage& stage, std::span<const PipelineStage> stages,
                          std::span<const Cohort> cohorts) {
    const Names inputs =
        stage.step != nullptr ? stage.step->dependencies : Names{stage.model->data.assay, stage.model->data.outcome};
    for (const std::string& input : inputs) {
        const bool is_burden = is_one_of(input, {"tmb", "tmb_class"});
        const auto has_input = [&](const Cohort& cohort) {
            return cohort.find_assay(input) != nullptr || cohort.find_clinical_variable(input) != nullptr;
        };
        if ((is_burden || is_one_of(input, {"mirna", "methylation", "mutations"})) &&
            std::ranges::none_of(cohorts, has_input) && !std::ranges::contains(stages, input, &PipelineStage::get_name))
            throw InputError(
                "'{}' reads '{}', which no train or validate cohort has. In a [[cohort]], set {} = \"FILE\"",
                stage.get_name(), input, is_burden ? "mutations" : input);
    }
}

std::string format_model_config(const ModelConfig& config, const StudyCohorts& cohorts, bool has_steps,
                                bool is_derived_outcome, Results& results) {
    std::string candidates = "from the steps";
    if (!has_steps) {
        const auto listed_genes = intersect_with_listed_genes({}, config.genes, cohorts.development_cohorts);
        const Dataset data =
            add_features(make_outcome_dataset(cohorts.development_cohorts, config.data), cohorts.development_cohorts,
                         config.data, listed_genes ? &*listed_genes : nullptr, &results);
        candidates = std::to_string(data.features.size());
    }
    const DatasetOptions& dataset_options = config.data;
    // A stage's variable is categorical, and does not exist until the stage has run.
    const bool binary = is_derived_outcome || find_binary_outcome(cohorts.development_cohorts,
                                                                  {dataset_options.outcome, dataset_options.horizon,
                                                                   dataset_options.cases_from})
                                                  .has_value();
    const std::string fit_description =
        binary ? format_text("classifies {} by {}",
                             dataset_options.outcome.empty() ? "the event" : dataset_options.outcome,
                             join_strings(config.classify.classifiers))
               : format_text("a grid of {}; choose = {}", format_count(config.grid.size(), "model"),
                             get_selection_rule_names()[static_cast<size_t>(config.rule)]);
    return format_text("  model {}: assay {}; candidates: {}; {}\n", config.name, dataset_options.assay, candidates,
                       fit_description);
}
}  // namespace

std::string check_study(const Study& handle) {
    const StudySpec& study = *handle.spec;
    StudyCohorts cohorts = load_study_cohorts(study);
    Results& results = cohorts.results;
    std::string stage_summary;
    const std::vector<PipelineStage> stages = order_pipeline_stages(study);
    const auto is_stage_name = [&](const std::string& name) {
        return std::ranges::contains(stages, name, &PipelineStage::get_name);
    };
    for (const PipelineStage& stage : stages) require_stage_inputs(stage, stages, cohorts.development_cohorts);
    for (const PipelineStage& stage : stages)
        stage_summary +=
            stage.step != nullptr
                ? format_text("  step {}: {}{}\n", stage.get_name(), stage.step->method,
                              stage.depends_on_outcome ? "; reads outcomes, so it is repeated in each fold" : "")
                : format_model_config(*stage.model, cohorts, !study.steps.empty(),
                                      is_stage_name(stage.model->data.outcome), results);
    std::string notes;
    for (const Results::Note& note : results.notes)
        notes += format_text("  {}{}\n", note.is_warning ? "Warning: " : "", note.text);
    return format_text("Cohorts\n{}\nInterpretation\n{}\nUnderstood\n{}\nLeft out or filled in\n{}\nPlan\n{}",
                       format_aligned_table(results.table(schema::cohorts)),
                       format_aligned_table(results.table(schema::interpretation)), notes,
                       format_exclusion_summary(results.find_table(schema::excluded)), stage_summary);
}
}  // namespace progsig
