#include "io/model_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "io/file_reader.hpp"

namespace progsig {
namespace {
using ModelJson = nlohmann::ordered_json;
constexpr int max_model_nesting_depth = 16;

void check_model_condition(bool condition, const char* message) {
    if (!condition) throw Error("{}", message);
}

/// A missing number is stored as JSON null.
double parse_optional_number(const ModelJson& object, const char* key) {
    return object.contains(key) && !object.at(key).is_null() ? object.at(key).get<double>() : missing;
}

Vector parse_sized_array(const ModelJson& object, const char* key, size_t size) {
    Vector values = object.at(key).get<Vector>();
    if (values.size() != size) throw Error("'{}' has {} values; expected {}", key, values.size(), size);
    return values;
}

ModelJson scorer_to_json(const LinearScorer& scorer) {
    return {{"kind", "linear"}, {"intercept", scorer.intercept}, {"coefficients", scorer.coefficients}};
}

ModelJson scorer_to_json(const TreeScorer& scorer) {
    ModelJson json = {{"kind", "trees"}, {"roots", scorer.roots}, {"feature", {}}, {"left", {}}, {"value", {}}};
    ModelJson& features = json["feature"];
    ModelJson& left_children = json["left"];
    ModelJson& values = json["value"];
    for (const TreeScorer::Node& node : scorer.nodes) {
        features.push_back(node.feature);
        left_children.push_back(node.left);
        values.push_back(node.value);
    }
    return json;
}

ModelJson scorer_to_json(const NetworkScorer& scorer) {
    return {{"kind", scorer.unit == NetworkScorer::Unit::logistic ? "logistic-units" : "radial-units"},
            {"intercept", scorer.intercept},
            {"offsets", scorer.offsets},
            {"outputs", scorer.outputs},
            {"weights", Vector(scorer.weights.values().begin(), scorer.weights.values().end())}};
}

TreeScorer parse_tree_scorer(const ModelJson& json, size_t feature_count) {
    const Vector values = json.at("value").get<Vector>();
    const Vector columns = parse_sized_array(json, "feature", values.size());
    const Vector left_children = parse_sized_array(json, "left", values.size());
    const Vector roots = json.at("roots").get<Vector>();
    check_model_condition(!roots.empty() && roots.front() == 0, "the first tree does not start at the first node");
    TreeScorer scorer;
    std::vector<bool> reached(values.size());
    for (size_t tree = 0; tree < roots.size(); ++tree) {
        const double end = tree + 1 < roots.size() ? roots[tree + 1] : values.size();
        check_model_condition(end > roots[tree] && end <= values.size() && end == std::floor(end),
                              "the roots are out of order");
        scorer.roots.push_back(scorer.nodes.size());
        for (size_t k = scorer.nodes.size(); k < end; ++k) {
            check_model_condition(columns[k] >= -1 && columns[k] < feature_count && std::abs(values[k]) < 1e38,
                                  "a tree's node is out of range");
            check_model_condition(k == scorer.roots.back() || reached[k], "a tree has a node without a parent");
            TreeScorer::Node& node = scorer.nodes.emplace_back();
            node.value = static_cast<float>(values[k]);
            if (columns[k] < 0) continue;
            check_model_condition(left_children[k] >= k + 1 && left_children[k] + 1 < end,
                                  "a tree's child lies outside the tree");
            node.feature = static_cast<std::int32_t>(columns[k]);
            node.left = static_cast<std::uint32_t>(left_children[k]);
            check_model_condition(node.left + 1 < end && !reached[node.left] && !reached[node.left + 1],
                                  "a tree has a node with two parents");
            reached[node.left] = reached[node.left + 1] = true;
        }
    }
    return scorer;
}

Scorer parse_scorer(const ModelJson& json, size_t feature_count) {
    const std::string kind = json.at("kind");
    if (kind == "trees") return parse_tree_scorer(json, feature_count);
    const double intercept = json.value("intercept", 0.0);
    if (kind == "linear") return LinearScorer{parse_sized_array(json, "coefficients", feature_count), intercept};
    check_model_condition(kind == "logistic-units" || kind == "radial-units", "the score kind is unknown");
    const size_t unit_count = json.at("offsets").size();
    return NetworkScorer{
        kind == "logistic-units" ? NetworkScorer::Unit::logistic : NetworkScorer::Unit::radial,
        Matrix(feature_count, unit_count, parse_sized_array(json, "weights", feature_count * unit_count)),
        parse_sized_array(json, "offsets", unit_count), parse_sized_array(json, "outputs", unit_count), intercept};
}

AbsoluteRisk parse_absolute_risk(const ModelJson& json) {
    AbsoluteRisk risk{json.at("slope"), json.at("centre"), json.at("years").get<Vector>()};
    risk.cumulative_hazard = parse_sized_array(json, "cumulative_hazard", risk.times.size());
    check_model_condition(std::is_sorted(risk.times.begin(), risk.times.end()),
                          "the baseline's years are out of order");
    return risk;
}

ModelJson risk_to_json(const AbsoluteRisk& risk) {
    return {{"slope", risk.slope},
            {"centre", risk.centre},
            {"years", risk.times},
            {"cumulative_hazard", risk.cumulative_hazard}};
}

ModelJson reference_to_json(const Reference& reference) {
    Vector means;
    Vector deviations;
    for (const Scaling& scaling : reference.scaling) {
        means.push_back(scaling.mean);
        deviations.push_back(scaling.sd);
    }
    ModelJson json = {
        {"name", reference.name}, {"patients", reference.patient_count}, {"mean", means}, {"sd", deviations}};
    if (!reference.risk.times.empty())
        json.update({{"outcome", reference.outcome}, {"baseline", risk_to_json(reference.risk)}});
    return json;
}

Reference parse_reference(const ModelJson& json, size_t feature_count) {
    check_model_condition(json.at("patients").is_number_unsigned(),
                          "a reference's 'patients' is not a non-negative integer");
    Reference reference{json.at("name"), json.at("patients")};
    const Vector means = parse_sized_array(json, "mean", feature_count);
    const Vector deviations = parse_sized_array(json, "sd", feature_count);
    for (size_t j = 0; j < feature_count; ++j) reference.scaling.push_back({means[j], deviations[j]});
    reference.outcome = json.value("outcome", "");
    if (json.contains("baseline")) reference.risk = parse_absolute_risk(json.at("baseline"));
    return reference;
}

/// True if the value of `key` is `second`. An absent key defaults to `first`; any other value throws.
bool is_second_choice(const ModelJson& json, const char* key, const char* first, const char* second) {
    const std::string choice = json.value(key, first);
    if (choice != first && choice != second) throw Error("'{}' is neither \"{}\" nor \"{}\"", key, first, second);
    return choice == second;
}

Signature parse_signature(const ModelJson& json) {
    Signature signature{json.at("model"), json.value("assay", "expression"), json.value("outcome", "")};
    if (is_second_choice(json, "outcome_kind", "survival", "binary")) signature.outcome = Signature::Outcome::binary;
    if (is_second_choice(json, "scaling", "z-scores", "as-given")) signature.input = Signature::Input::unscaled;
    const Names genes = json.at("genes").get<Names>();
    const Names over = json.value("over", Names(genes.size()));
    check_model_condition(!genes.empty() && over.size() == genes.size(),
                          "'genes' is empty, or 'over' differs from it in length");
    for (size_t j = 0; j < genes.size(); ++j) signature.features.push_back({genes[j], over[j]});
    signature.scorer = parse_scorer(json.at("score"), genes.size());
    if (const auto* linear = std::get_if<LinearScorer>(&signature.scorer); linear && !json.contains("importance"))
        for (const double coefficient : linear->coefficients) signature.importance.push_back(std::abs(coefficient));
    else
        signature.importance = parse_sized_array(json, "importance", genes.size());
    signature.cut_off = parse_optional_number(json, "cut_off");
    if (json.contains("baseline")) signature.risk = parse_absolute_risk(json.at("baseline"));
    if (json.contains("chance"))
        signature.calibration = {json.at("chance").at("intercept"), json.at("chance").at("slope")};
    if (json.contains("references"))
        for (const ModelJson& reference : json.at("references"))
            signature.references.push_back(parse_reference(reference, genes.size()));
    signature.provenance = json.value("provenance", signature.provenance);
    return signature;
}
}  // namespace

std::string format_model(const Signature& signature) {
    ModelJson json = {{"format_version", model_format_version},
                      {"model", signature.model},
                      {"provenance", signature.provenance},
                      {"assay", signature.assay},
                      {"outcome", signature.outcome_name},
                      {"outcome_kind", signature.outcome == Signature::Outcome::survival ? "survival" : "binary"},
                      {"scaling", signature.input == Signature::Input::z_scores ? "z-scores" : "as-given"},
                      {"cut_off", signature.cut_off}};
    Names genes;
    Names over;
    for (const Feature& feature : signature.features) {
        genes.push_back(feature.gene);
        over.push_back(feature.comparator_gene);
    }
    json["genes"] = genes;
    if (over != Names(over.size())) json["over"] = over;
    json["score"] = std::visit([](const auto& kind) { return scorer_to_json(kind); }, signature.scorer);
    json["importance"] = signature.importance;
    if (!signature.risk.times.empty()) json["baseline"] = risk_to_json(signature.risk);
    if (!std::isnan(signature.calibration.slope))
        json["chance"] = {{"intercept", signature.calibration.intercept}, {"slope", signature.calibration.slope}};
    for (const Reference& reference : signature.references) json["references"].push_back(reference_to_json(reference));

    // One line per key: a forest has too many numbers for one line per number.
    std::string text;
    for (const auto& [key, value] : json.items())
        text += format_text("{}\n  \"{}\": {}", text.empty() ? "{" : ",", key,
                            value.dump(-1, ' ', false, ModelJson::error_handler_t::replace));
    return text + "\n}\n";
}

Signature parse_model(std::string_view text, const std::string& source) {
    try {
        const ModelJson json = ModelJson::parse(text, [](int depth, ModelJson::parse_event_t, ModelJson&) {
            check_model_condition(depth <= max_model_nesting_depth, "it is nested too deeply");
            return true;
        });
        const double version = json.at("format_version");
        if (version > model_format_version)
            throw InputError("{} has format version {}, which needs a newer progsig.", source, version);
        return parse_signature(json);
    } catch (const InputError&) {
        throw;
    } catch (const Error& error) {
        throw InputError("{} is not a valid model file: {}.", source, error.what());
    } catch (const ModelJson::exception& error) {
        const std::string_view detail = error.what();
        throw InputError("{} is not a model file such as `progsig train` writes (model.json):{}", source,
                         detail.substr(detail.find(']') + 1, 200));
    }
}

Signature read_model(const InputSource& input) {
    return parse_model(read_file(input), input.label());
}
}  // namespace progsig
