#include <algorithm>

#include "core/format.hpp"
#include "core/text.hpp"
#include "immune/biology/bayes_network.hpp"
#include "results/tables/description.hpp"
#include "stats/summary.hpp"
#include "study/describe/description.hpp"
#include "survival/kaplan_meier.hpp"

namespace progsig {
namespace {
struct NetworkStructure {
    Names nodes;
    std::vector<BayesNetwork::Edge> edges;

    size_t find_or_add_node(std::string_view node) {
        nodes = compute_name_union(nodes, {std::string(node)});
        return NameIndex(nodes).find(node);
    }
};

NetworkStructure parse_network_structure(const Names& edges, const Names& signature_genes) {
    NetworkStructure structure;
    const auto add_edge = [&](std::string_view from, std::string_view to) {
        structure.edges.push_back({structure.find_or_add_node(from), structure.find_or_add_node(to)});
    };
    for (const std::string_view edge : edges) {
        if (edge == "signature") {
            for (size_t g = 0; g < std::min<size_t>(3, signature_genes.size()); ++g)
                add_edge(signature_genes[g], "group");
            add_edge("group", "outcome");
            continue;
        }
        const size_t arrow_position = edge.find("->");
        const std::string_view to =
            arrow_position == std::string::npos ? "" : trim_whitespace(edge.substr(arrow_position + 2));
        if (to.empty() || to.find("->") != std::string::npos || trim_whitespace(edge.substr(0, arrow_position)).empty())
            throw InputError("network: write '{}' as one edge, such as 'SLIT2 -> group'", edge);
        if (trim_whitespace(edge.substr(0, arrow_position)) == "outcome")
            throw InputError("network: no edge may start at the outcome");
        add_edge(trim_whitespace(edge.substr(0, arrow_position)), to);
    }
    return structure;
}

ClinicalVariable dichotomise_at_median(const std::string& name, Vector values) {
    const double threshold = compute_median(remove_missing_values(values));
    for (double& value : values)
        if (!std::isnan(value)) value = value > threshold ? 1 : 0;
    return {name, std::move(values), {"low", "high"}};
}

/// The risk group, the outcome (whose table is filled in later), a clinical variable, or a gene of any assay.
ClinicalVariable make_network_variable(const ScoredCohort& scored, const std::string& name) {
    const Cohort& cohort = scored.cohort;
    if (name == "group") return scored.group;
    if (name == "outcome") {
        if (cohort.find_endpoint() == nullptr) throw InputError("the cohort has no follow-up for the node 'outcome'");
        return {name, Vector(cohort.patients.size(), missing), {"no event", "event"}};
    }
    if (const ClinicalVariable* variable = cohort.find_clinical_variable(name))
        return variable->levels.empty() ? dichotomise_at_median(name, variable->values) : *variable;
    for (const CohortAssay& assay : cohort.assays) {
        const size_t column = NameIndex(assay.tumours.features).find(name);
        if (column != invalid_index)
            return dichotomise_at_median(name, lookup_values_by_name(cohort.patients, assay.tumours.samples,
                                                                     assay.tumours.values.column(column)));
    }
    throw InputError("the node '{}' is neither a gene, a trait, 'group' nor 'outcome'", name);
}

/// Kaplan-Meier risks, so that patients censored before the horizon count, with the prior of the other tables.
void fit_outcome_node(BayesNetwork::Node& node, const Survival& survival, double horizon) {
    for (size_t row = 0; row < node.patient_indices.size(); ++row) {
        Indices& patient_indices = node.patient_indices[row];
        std::erase_if(patient_indices, [&](size_t i) { return std::isnan(survival.time[i]); });
        if (patient_indices.empty()) continue;
        const double survival_probability =
            fit_kaplan_meier(survival.select_rows(patient_indices)).find_step(horizon).survival;
        node.probabilities(row, 0) =
            (patient_indices.size() * survival_probability + 0.5) / (patient_indices.size() + 1);
        node.probabilities(row, 1) = 1 - node.probabilities(row, 0);
    }
}

size_t find_query_token(const Names& valid_tokens, std::string_view token, const std::string& query) {
    const size_t index = NameIndex(valid_tokens).find(trim_whitespace(token));
    if (index == invalid_index)
        throw InputError("the query '{}' names '{}'. {}", query, trim_whitespace(token),
                         format_suggestion(trim_whitespace(token), valid_tokens));
    return index;
}

/// "outcome | SLIT2=high & CLU=low".
void evaluate_network_query(const BayesNetwork& network, const Names& nodes, const std::string& query,
                            const std::string& cohort, TypedTable<schema::network_queries_columns>& query_results) {
    const size_t separator_position = std::min(query.find('|'), query.size());
    const size_t node = find_query_token(nodes, query.substr(0, separator_position), query);
    const std::string evidence(trim_whitespace(query.substr(std::min(separator_position + 1, query.size()))));
    Indices given(nodes.size(), invalid_index);
    for (const std::string& condition : evidence.empty() ? Names() : split_string(evidence, '&')) {
        const size_t equals_position = condition.find('=');
        if (equals_position == std::string::npos)
            throw InputError("write the query '{}' as 'NODE | NODE=LEVEL & NODE=LEVEL'", query);
        const size_t other = find_query_token(nodes, condition.substr(0, equals_position), query);
        given[other] =
            find_query_token(network.nodes[other].variable.levels, condition.substr(equals_position + 1), query);
    }
    const Vector probabilities = network.compute_posterior(node, given);
    for (size_t level = 0; level < probabilities.size(); ++level)
        query_results.add_row(
            {cohort, nodes[node], evidence, network.nodes[node].variable.levels[level], probabilities[level]});
}

/// Returns queries of the deepest node, given each level of each other node.
Names make_default_queries(const BayesNetwork& network, const Names& nodes) {
    const size_t deepest_node =
        std::ranges::max(make_index_range(nodes.size()), {}, [&](size_t k) { return network.get_depth(k); });
    Names queries;
    for (size_t k = 0; k < nodes.size(); ++k)
        for (const std::string& level : k == deepest_node ? Names() : network.nodes[k].variable.levels)
            if (level.find('&') == std::string::npos)
                queries.push_back(format_text("{} | {}={}", nodes[deepest_node], nodes[k], level));
    return queries;
}

Results make_network_results(const BayesNetwork& network, const Names& names, const Names& queries,
                             const std::string& cohort) {
    TypedTable nodes(schema::network_nodes);
    TypedTable edges(schema::network_edges);
    TypedTable tables(schema::network_tables);
    for (size_t k = 0; k < names.size(); ++k) {
        const BayesNetwork::Node& node = network.nodes[k];
        const Names& levels = node.variable.levels;
        const Vector probabilities = network.compute_posterior(k, Indices(names.size(), invalid_index));
        for (size_t level = 0; level < levels.size(); ++level)
            nodes.add_row({cohort, names[k], network.get_depth(k), levels[level], probabilities[level]});
        for (const size_t parent : node.parents) edges.add_row({cohort, names[parent], names[k]});
        for (size_t row = 0; row < node.patient_indices.size(); ++row) {
            const Indices states = network.get_parent_levels(k, row);
            Names given;
            for (size_t p = 0; p < states.size(); ++p)
                given.push_back(names[node.parents[p]] + "=" +
                                network.nodes[node.parents[p]].variable.levels[states[p]]);
            for (size_t level = 0; level < levels.size(); ++level)
                tables.add_row({cohort, names[k], join_strings(given, " & "), node.patient_indices[row].size(),
                                levels[level], node.probabilities(row, level)});
        }
    }
    TypedTable query_results(schema::network_queries);
    for (const std::string& query : queries.empty() ? make_default_queries(network, names) : queries)
        evaluate_network_query(network, names, query, cohort, query_results);
    return {.tables = {{schema::network_nodes, nodes},
                       {schema::network_edges, edges},
                       {schema::network_tables, tables},
                       {schema::network_queries, query_results}}};
}
}  // namespace

void validate_network_options(const DescribeOptions& options) {
    const NetworkStructure structure = parse_network_structure(remove_none_keyword(options.network), {});
    if (structure.nodes.empty() && !options.queries.empty()) throw InputError("queries need a network");
    std::vector<ClinicalVariable> variables;
    for (const std::string& node : structure.nodes) variables.push_back({node, {}, {"low", "high"}});
    (void)BayesNetwork(variables, structure.edges);
}

void describe_network(DescriptionContext& context) {
    const DescribeOptions& options = context.options;
    const NetworkStructure structure =
        parse_network_structure(remove_none_keyword(options.network), context.signature_genes);
    if (structure.nodes.empty()) return;
    for (const ScoredCohort& scored : context.scored)
        context.try_analysis("Bayesian network", scored.cohort.name, [&] {
            std::vector<ClinicalVariable> variables;
            for (const std::string& node : structure.nodes) variables.push_back(make_network_variable(scored, node));
            BayesNetwork network(std::move(variables), structure.edges);
            if (const size_t outcome = NameIndex(structure.nodes).find("outcome"); outcome != invalid_index)
                fit_outcome_node(network.nodes[outcome], scored.cohort.find_endpoint()->survival,
                                 options.network_horizon);
            context.results.merge(make_network_results(network, structure.nodes, options.queries, scored.cohort.name));
        });
    if (context.results.find_table(schema::network_nodes) != nullptr)
        context.results.methods.push_back(
            {"Bayesian network",
             format_text(
                 "A Bayesian network of a given structure was fitted in each cohort, with numbers cut at their "
                 "median and one patient of prior weight in each row of a table. Its outcome is an event within "
                 "{} years, by the Kaplan-Meier estimate.",
                 options.network_horizon),
             {}});
}
}  // namespace progsig
