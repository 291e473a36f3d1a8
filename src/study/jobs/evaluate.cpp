#include "study/jobs/evaluate.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/clinical_reader.hpp"
#include "io/model_file.hpp"
#include "io/resources.hpp"
#include "results/exclusion.hpp"
#include "results/tables/commands.hpp"
#include "results/tables/study.hpp"
#include "results/tables/training.hpp"
#include "scoring/clinical_features.hpp"
#include "validation/group_comparison.hpp"
#include "validation/summary.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
constexpr const char* score_assay_name = "score";

/// Adds to the cohort source every column and file that other options reference, so that each is specified once.
void complete_cohort_source(EvaluateRequest& request, const Signature* signature) {
    CohortSource& source = request.cohort;
    ValidateOptions& options = request.validation;
    source.role = Role::test;
    if (source.name == CohortSource().name && !source.clinical.empty()) {
        const std::string file = get_resource_label(source.clinical.front());
        if (const std::string stem = file.substr(0, file.find('.')); !stem.empty() && stem != pooled_cohort_name)
            source.name = stem;
    }
    for (const std::string& text : request.endpoints) {
        const Names columns = split_string(text, ':');
        if (columns.size() != 2 || columns[0].empty() || columns[1].empty())
            throw InputError("endpoints: write '{}' as TIME:EVENT, such as pfs_days:pfs_event.", text);
        source.additional_outcomes.push_back(
            {.time = columns[0], .event = columns[1], .time_unit = source.outcome.time_unit});
    }
    if (!request.mutations.empty()) source.additional_assays.push_back({"mutations", request.mutations});
    if (signature != nullptr && signature->outcome == Signature::Outcome::binary && options.binary.empty() &&
        source.outcome.time.empty())
        options.binary = {signature->outcome_name};
    if (signature != nullptr)
        append(source.additional_variables, get_feature_variable_names(get_feature_names(signature->features)));
    source.needs_outcome = request.needs_outcome && (options.binary.empty() || !source.additional_outcomes.empty());
    for (const Names* names :
         {&options.adjust, &options.strata, &options.subgroups, &options.binary, &options.dichotomise})
        for (const std::string& text : *names) {
            const std::string variable_name = VariableSetting(text).variable_name;
            if (to_lower_case(variable_name) != "none" && !NameIndex(options.mutated).contains(variable_name))
                source.additional_variables.push_back(variable_name);
        }
}

/// Wraps `column` as a separate assay, so that its samples are matched like those of any other assay.
AssaySource make_score_assay_source(const TextTable& table, const TextColumn& column, const CohortSource& cohort,
                                    Results& results) {
    const TextColumn& ids = table.find_id_column_or_first({cohort.id.empty() ? "sample" : cohort.id});
    if (&ids == &column)
        throw InputError("{}: no column contains sample ids. Specify the column as `id`.", table.source);
    const Vector values = column.parse_numbers();
    for (size_t row = 0; row < values.size(); ++row) {
        if (std::isinf(values[row])) column.throw_cell_error(row, "the score is infinite.");
        if (std::isnan(values[row]))
            add_exclusion(results, cohort.name, ids.cells[row], {ExclusionReason::missing_score});
    }
    const Indices observed_indices = find_observed_indices(values);
    if (observed_indices.empty())
        throw InputError("{}: column '{}' contains only missing scores.", table.source, column.name);
    if (observed_indices.size() < values.size())
        results.add_note("data", format_text("{}: {} left out for want of a score.", cohort.name,
                                             format_count(values.size() - observed_indices.size(), "sample")));
    Table scores({"sample", "score"});
    for (const size_t row : observed_indices) scores.add_row({ids.cells[row], values[row]});
    AssaySource source{score_assay_name, {{table.source, std::move(scores)}}};
    source.input.format = {.samples_in_rows = true, .id_column = "sample"};
    source.input.scale = AssayInput::ScaleOption::centred;
    source.input.gene_names = GeneNameMode::as_given;
    return source;
}

/// Adds nothing if no table has the column and the score may be a gene.
void add_score_column(EvaluateRequest& request, Results& results) {
    CohortSource& source = request.cohort;
    if (source.clinical.empty() && !request.scores.empty()) source.clinical = {request.scores};
    std::vector<TextTable> tables;
    for (const InputSource& input : request.scores.empty() ? source.clinical : InputSources{request.scores})
        tables.push_back(read_clinical(input, {.decimal = source.expression.input.format.decimal}));
    for (const TextTable& table : tables) {
        const TextColumn* column = table.find_column(request.score);
        if (column == nullptr) continue;
        source.additional_assays.insert(source.additional_assays.begin(),
                                        make_score_assay_source(table, *column, source, results));
        return;
    }
    if (request.scores.empty() && !source.expression.files.empty()) return;
    if (tables.empty()) throw InputError("Specify the table that contains the score as `clinical` or `scores`.");
    (void)tables.front().get_column(request.score);
}

ScoredCohort score_by_column(const EvaluateRequest& request, const Cohort& cohort) {
    const CohortAssay* column = cohort.find_assay(score_assay_name);
    const Assay& assay = (column != nullptr ? *column : cohort.assays.front()).tumours;
    const size_t feature_index = column != nullptr ? 0 : NameIndex(assay.features).find(request.score);
    if (feature_index == invalid_index)
        throw InputError("The score '{}' is neither a clinical column nor a gene. {}", request.score,
                         format_suggestion(request.score, assay.features));
    const Indices sample_indices = NameIndex(assay.samples).find_each(cohort.patients);
    const Indices patient_indices =
        find_indices(sample_indices.size(), [&](size_t i) { return sample_indices[i] != invalid_index; });
    ScoredCohort scored{
        cohort.select_patients(patient_indices), Basis::training,
        select_elements(assay.values.column(feature_index), select_elements(sample_indices, patient_indices))};
    if (request.lower_is_worse)
        for (double& value : scored.score) value = -value;
    return scored;
}

/// Returns the stored development cohort whose gene means match those of `cohort`, or null.
const Reference* find_matching_reference(const Signature& signature, const Cohort& cohort) {
    Results discarded_results;
    const Assay assay = append_clinical_features(cohort.assays.front().tumours, cohort,
                                                 get_feature_names(signature.features), discarded_results);
    const Reference cohort_reference = compute_scaling_reference(signature.features, assay, cohort.name);
    const auto has_same_mean = [](const Scaling& a, const Scaling& b) {
        return std::abs(a.mean - b.mean) <= 1e-4 * b.sd;
    };
    for (const Reference& stored : signature.references)
        if (std::equal(cohort_reference.scaling.begin(), cohort_reference.scaling.end(), stored.scaling.begin(),
                       stored.scaling.end(), has_same_mean))
            return &stored;
    return nullptr;
}

/// Infers a stored cohort's basis from the model's provenance. Without provenance, it is assumed to be training data.
Basis infer_cohort_basis(const Signature& signature, const std::string& cohort_name) {
    const auto is_listed_under = [&](const char* key) {
        const auto match = signature.provenance.find(key);
        return match != signature.provenance.end() &&
               format_text(", {}, ", match->second).find(format_text(", {}, ", cohort_name)) != std::string::npos;
    };
    if (is_listed_under("fitted_to") || !signature.provenance.contains("fitted_to")) return Basis::training;
    return is_listed_under("chosen_in") ? Basis::selection : Basis::external;
}

Basis determine_evaluation_basis(const EvaluateRequest& request, const Signature* signature, const Cohort& cohort,
                                 Results& results) {
    if (request.basis != EvaluateRequest::BasisOption::detect)
        return static_cast<Basis>(static_cast<size_t>(request.basis) - 1);
    if (signature == nullptr) {
        results.add_note(validation_section_id,
                         "Nothing says where the score came from, so its figures are marked as training. "
                         "If these patients played no part in making it, set `basis` to untouched.");
        return Basis::training;
    }
    const Reference* matching_reference = find_matching_reference(*signature, cohort);
    if (matching_reference == nullptr) {
        results.add_note(validation_section_id,
                         "The cohort is none of those stored in the model, so its figures are marked as "
                         "untouched. If it shares patients with them, set `basis` to training.");
        return Basis::external;
    }
    const Basis basis = infer_cohort_basis(*signature, matching_reference->name);
    if (basis != Basis::external)
        results.add_warning(
            validation_section_id,
            format_text("These are the patients of {}, {}, so the figures are {} and are marked as {}.",
                        matching_reference->name,
                        basis == Basis::training ? "to whom the model was fitted" : "who helped to choose the model",
                        basis == Basis::training ? "too good" : "somewhat too good", get_basis_name(basis)));
    return basis;
}

/// Estimates a cut-off for a score that has none; returns `missing` if the rule fails.
double estimate_cohort_cut_off(const ScoredCohort& scored, const ValidateOptions& options, Results& results) {
    const Endpoint* primary_endpoint = scored.cohort.find_endpoint();
    try {
        const EvaluationCohort cohort = primary_endpoint != nullptr
                                            ? EvaluationCohort(scored).select_endpoint(*primary_endpoint)
                                            : EvaluationCohort(scored);
        if (primary_endpoint == nullptr && options.cut_rule != CutOffRule::median)
            throw InputError("`cut_rule` requires follow-up. Specify `time` and `event`, or `cut_off`.");
        const CutOff cut = select_cut_off(cohort.score, cohort.survival, options.cut_rule, options.get_main_horizon());
        if (options.cut_rule == CutOffRule::median)
            results.add_note(validation_section_id,
                             format_text("The risk groups are cut at this cohort's median, {:g}. Give "
                                         "`cut_off` to use one that was fixed beforehand.",
                                         cut.value));
        else
            results.add_warning(
                validation_section_id,
                format_text("The cut-off, {:g}, was searched for in these patients, so the difference between "
                            "the risk groups is exaggerated.{}",
                            cut.value,
                            std::isnan(cut.p) ? "" : format_text(" Allowing for the search, p = {:.2g}.", cut.p)));
        return cut.value;
    } catch (const FitError& error) {
        results.add_warning(validation_section_id, format_text("There are no risk groups: {}.", error.what()));
        return missing;
    }
}

Table make_evaluated_scores_table(const ScoredCohort& scored) {
    TypedTable table(schema::scores);
    const Endpoint* primary_endpoint = scored.cohort.find_endpoint();
    for (size_t i = 0; i < scored.score.size(); ++i) {
        const double group = scored.group.values[i];
        table.add_row({scored.cohort.name, scored.cohort.patients[i], scored.score[i],
                       std::isnan(group) ? Cell() : Cell(scored.group.levels[static_cast<size_t>(group)]),
                       get_basis_name(scored.basis),
                       primary_endpoint != nullptr ? primary_endpoint->survival.time[i] : missing,
                       primary_endpoint != nullptr ? Cell(primary_endpoint->survival.event[i]) : Cell()});
    }
    return table;
}
}  // namespace

void declare_scored_cohort_options(Options& options, EvaluateRequest& request) {
    options.add_file("model", request.model, "A saved model, which scores the expression");
    options.add_string("score", request.score, "Or a column of scores, or a gene; higher must mean worse");
    options.add_file("scores", request.scores, "The table with that column, if it is not the clinical one");
    options.add_flag("lower_is_worse", request.lower_is_worse, "Negate that score");
    options.add_number("cut_off", request.cut_off,
                       "Scores above it are high-risk (default: the model's, else by cut-rule)");
    options.add_choice("basis", request.basis, {"detect", "training", "held-out", "selection", "untouched"},
                       "What part these patients played in making the score");
    options.add_number("max_missing_weight", request.max_missing_weight,
                       "Refuse if a larger share of the model's weight is on missing genes", {0, 1});
    options.add_string("name", request.cohort.name,
                       "The cohort's name in tables and figures; if left, the clinical file's");
    request.cohort.declare_options(options);
}

void declare_options(Options& options, EvaluateRequest& request) {
    declare_scored_cohort_options(options, request);
    options.add_string_list("endpoints", request.endpoints, "Further endpoints, each as its two columns TIME:EVENT");
    options.add_file_list("mutations", request.mutations, "MAF files, for the genes named as mutated");
    declare_options(options, request.validation);
}

ScoredCohort load_scored_cohort(EvaluateRequest& request, const Signature* signature, Results& results) {
    const bool has_model = signature != nullptr;
    if (request.score.empty() && !request.scores.empty()) request.score = "score";
    if (has_model == !request.score.empty())
        throw InputError("Specify either a saved model as `model`, or a column as `score`.");
    if (has_model && request.lower_is_worse)
        throw InputError("A model's direction is fixed in training; `lower_is_worse` is for a column of scores.");
    if (has_model && request.cohort.expression.files.empty())
        throw InputError("Scoring with `model` requires `expression`.");
    complete_cohort_source(request, signature);
    if (!has_model) add_score_column(request, results);
    Cohort cohort = load_cohort(request.cohort, results);
    if (has_model && !cohort.assays.empty() && cohort.assays.front().name == "expression") {
        cohort.assays.front().name = signature->assay;
        if (Results::NamedTable* assay_table = find_by_name(results.tables, schema::counted_assays.get_name())) {
            TypedTable renamed(schema::counted_assays);
            for (const std::string& assay : assay_table->table.get_strings(schema::counted_assays.assay))
                renamed.add_row({cohort.name, assay == "expression" ? signature->assay : assay});
            assay_table->table = std::move(renamed);
        }
    }
    ScoredCohort scored = has_model ? score_cohort(*signature, cohort, results, request.max_missing_weight)
                                    : score_by_column(request, cohort);
    // The user-specified endpoint remains the primary one, regardless of the model's training endpoint.
    std::stable_partition(scored.cohort.endpoints.begin(), scored.cohort.endpoints.end(),
                          [&](const Endpoint& endpoint) { return endpoint.name == cohort.endpoints.front().name; });
    scored.basis = determine_evaluation_basis(request, signature, cohort, results);
    double cut_off = request.lower_is_worse ? -request.cut_off : request.cut_off;
    if (std::isnan(cut_off) && has_model) cut_off = signature->cut_off;
    if (std::isnan(cut_off)) cut_off = estimate_cohort_cut_off(scored, request.validation, results);
    scored.group = assign_risk_groups(scored.score, cut_off);
    return scored;
}

Results evaluate_cohort(EvaluateRequest request, std::uint64_t seed) {
    const Signature saved_model = request.model.empty() ? Signature{} : read_model(request.model);
    const Signature* signature = request.model.empty() ? nullptr : &saved_model;
    Results results;
    const ScoredCohort scored = load_scored_cohort(request, signature, results);
    results.add_table(schema::scores, make_evaluated_scores_table(scored));
    results.merge(compare_risk_groups({&scored, 1}));
    results.merge(validate_scores({&scored, 1}, signature, request.validation, seed).results);
    results.add_table(schema::evaluation, summarise_validation(results, scored.cohort.name));
    return results;
}
}  // namespace progsig
