#include "io/references/therapy_references.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "io/assay_reader.hpp"
#include "io/file_reader.hpp"
#include "io/pickle.hpp"
#include "io/r_data.hpp"
#include "io/references/cell_references.hpp"
#include "io/resources.hpp"
#include "io/text_table.hpp"

namespace progsig {
namespace {
PickleValue read_pickled_resource(const std::string& name) {
    return PickleValue::parse(read_file(resolve_resource(name)), name);
}

Profiles pickle_to_profiles(const PickleValue& frame) {
    return {frame.get_labels(), frame.get_column_names(), frame.to_matrix()};
}

Names make_cell_line_keys(Names names) {
    for (std::string& name : names) {
        name = to_upper_case(name);
        for (const std::string_view prefix : {"COSMIC_", "DATA."})
            if (name.starts_with(prefix)) name.erase(0, prefix.size());
    }
    return names;
}

/// Parses GDSC's fitted curves. A drug screened under several IDs yields one feature per ID: NAME_ID.
Assay parse_long_format_responses(const TextTable& table, DrugMeasure measure) {
    Names drugs = table.get_cells("DRUG_NAME");
    if (const TextColumn* ids = table.find_column("DRUG_ID"))
        for (size_t row = 0; row < drugs.size(); ++row) drugs[row].append("_").append(ids->cells[row]);
    const Names& cell_lines =
        table.get_cells(table.find_column("COSMIC_ID") != nullptr ? "COSMIC_ID" : "CELL_LINE_NAME");
    Assay responses{compute_name_union(cell_lines, {}), compute_name_union(drugs, {}), {}};
    responses.values = Matrix(responses.samples.size(), responses.features.size(), missing);
    const Indices row_indices = NameIndex(responses.samples).find_each(cell_lines);
    const Indices column_indices = NameIndex(responses.features).find_each(drugs);
    const Vector values = table.parse_numbers(measure == DrugMeasure::auc    ? "AUC"
                                              : measure == DrugMeasure::ic50 ? "IC50"
                                                                             : "LN_IC50");
    for (size_t row = 0; row < values.size(); ++row)
        responses.values(row_indices[row], column_indices[row]) = values[row];
    return responses;
}

Assay read_responses(const InputSource& input, DrugMeasure measure) {
    if (!is_r_file(input)) {
        const TextTable table = read_text_table(input);
        if (table.find_column("DRUG_NAME") != nullptr &&
            table.find_any_column({"COSMIC_ID", "CELL_LINE_NAME"}) != nullptr)
            return parse_long_format_responses(table, measure);
    }
    return read_assay(input);
}

TideModel read_tide_table(const InputSource& input) {
    const Profiles table = read_profiles(input);
    const Indices column_indices = NameIndex(table.cell_types).find_present({"Dysfunction", "Exclusion", "MSI"});
    if (column_indices.size() < 3)
        throw InputError("{}: a TIDE model needs the columns Dysfunction, Exclusion and MSI. It has {}", input,
                         format_truncated_list(table.cell_types));
    TideModel model{.cytotoxic = {"CD8A", "CD8B", "GZMA", "GZMB", "PRF1"}};
    model.signatures = {
        table.genes, {"Dysfunction", "Exclusion"}, table.values.select_columns({column_indices[0], column_indices[1]})};
    model.msi = {table.genes, {"MSI", "MSS"}, table.values.select_columns({column_indices[2]})};
    model.msi.values.append_column(Vector(table.genes.size()));
    return model;
}

GoRelation parse_go_relation(std::string_view label) {
    if (is_one_of(label, {"isa", "is_a"})) return GoRelation::is_a;
    return is_one_of(label, {"part of", "part_of"}) ? GoRelation::part_of : GoRelation::other;
}

/// get_column(name) returns a column of the edge table.
GoGraph build_go_graph(const std::function<Names(const char*)>& get_column) {
    const Names ids = get_column("go_id");
    const Names ontologies = get_column("Ontology");
    const Names relations = get_column("relationship");
    const Names parents = get_column("parent");
    GoGraph graph;
    for (size_t row = 0; row < ids.size(); ++row) {
        GoGraph::Term& term = graph.terms[ids[row]];
        term.ontology = ontologies[row];
        term.parents.push_back({parents[row], parse_go_relation(relations[row])});
    }
    return graph;
}

std::vector<Names> collect_gene_terms(const GeneSets& sets, const Names& genes) {
    std::vector<Names> terms(genes.size());
    for (const MatchedSet& set : match_sets(sets, genes))
        for (const size_t g : set.members) terms[g].push_back(set.name);
    return terms;
}
}  // namespace

TideModel read_tide_model(const InputSource& source) {
    if (source != "tide_model") return read_tide_table(source);
    const PickleValue model = read_pickled_resource("tide_model");
    TideModel tide{pickle_to_profiles(model["tide"]["Dysfunction"]),
                   pickle_to_profiles(model["tide"]["Exclusion"]),
                   pickle_to_profiles(model["msi"]),
                   pickle_to_profiles(model["tide"]["SD"]),
                   {"925", "926", "3001", "3002", "5551"}};
    for (const std::string& name : model["biomarkers"].get_labels())
        tide.biomarkers.push_back({name, model["biomarkers"][name].get_labels()});
    const PickleValue ids = read_pickled_resource("tide_gene_ids");
    for (const char* kind : {"Symbol", "ENSG"}) {
        const Names names = ids[kind].get_labels();
        const Names entrez = ids[kind].to_strings();
        for (size_t g = 0; g < names.size(); ++g) tide.entrez_by_name.emplace(names[g], entrez[g]);
    }
    return tide;
}

Profiles read_cms_centroids() {
    const RObject table = read_r_object(resolve_resource("cms_centroids"));
    Profiles centroids{table.get_row_names(), table.get_column_names(), table.to_matrix()};
    for (std::string& name : centroids.cell_types) name.erase(0, name.rfind('.') + 1);
    return centroids;
}

SubtypeForest read_cms_forest() {
    const RObject model = read_r_file(resolve_resource("cms_forest"))["finalModel"];
    const RObject trees = model["forest"];
    SubtypeForest forest{model["importance"].get_row_names(), model["classes"].to_strings(), {}};
    // Each array has a slot for every node of every tree, and its indices are 1-based.
    const Values sizes = trees["ndbigtree"].get_numbers();
    const Values genes = trees["bestvar"].get_numbers();
    const Values thresholds = trees["xbestsplit"].get_numbers();
    const Values children = trees["treemap"].get_numbers();
    const Values votes = trees["nodepred"].get_numbers();
    const size_t slots_per_tree = genes.size() / sizes.size();
    const auto to_zero_based = [](double one_based) {
        return one_based < 1 ? invalid_index : static_cast<size_t>(one_based) - 1;
    };
    for (size_t t = 0; t < sizes.size(); ++t) {
        auto& nodes = forest.trees.emplace_back();
        for (size_t k = 0; k < sizes[t]; ++k)
            nodes.push_back({to_zero_based(genes[t * slots_per_tree + k]), thresholds[t * slots_per_tree + k],
                             to_zero_based(children[2 * t * slots_per_tree + k]),
                             to_zero_based(children[(2 * t + 1) * slots_per_tree + k]),
                             to_zero_based(votes[t * slots_per_tree + k])});
    }
    return forest;
}

GeneSets read_subtype_templates(const InputSource& source) {
    if (source != "cms_templates") return load_gene_sets(source);
    const Table table = read_r_object(resolve_resource(source)).to_table();
    GeneSets templates;
    for (const std::string& subtype : table.get_unique_strings("class"))
        templates.push_back({subtype, table.filter_rows("class", subtype).get_strings("probe")});
    return templates;
}

GoGraph read_go_graph(const InputSource& source) {
    const InputSource input = resolve_resource(source);
    if (is_r_file(input))
        return build_go_graph([table = read_r_object(input)](const char* name) { return table[name].to_strings(); });
    return build_go_graph([table = read_text_table(input)](const char* name) { return table.get_cells(name); });
}

std::vector<Names> read_go_terms(const InputSource& source, const Names& genes) {
    if (source != "go_annotations") return collect_gene_terms(load_gene_sets(source), genes);
    const RObject list = read_r_object(resolve_resource(source));
    const Names annotated = list.get_item_names();
    std::vector<Names> terms;
    for (const size_t index : NameIndex(annotated).find_each(genes))
        terms.push_back(index == invalid_index ? Names{} : list.get_item(index).to_strings());
    return terms;
}

DrugScreen read_drug_screen(Assay cell_lines, const InputSource& responses, DrugMeasure measure) {
    Assay measured = read_responses(responses, measure);
    const Names keys = make_cell_line_keys(cell_lines.samples);
    const NameIndex line_index(keys);
    if (line_index.find_present(make_cell_line_keys(measured.features)).size() >
        line_index.find_present(make_cell_line_keys(measured.samples)).size())
        measured = {measured.features, measured.samples, measured.values.transpose()};
    const Overlap overlap({}, line_index.find_each(make_cell_line_keys(measured.samples)));
    if (overlap.gene_indices.empty())
        throw InputError("{}: none of its cell lines ({}) is in the expression file, which has {}", responses,
                         format_truncated_list(measured.samples, 3), format_truncated_list(cell_lines.samples, 3));
    cell_lines = cell_lines.select_samples(overlap.column_indices);
    measured = measured.select_samples(overlap.gene_indices);
    for (double& value : measured.values.values()) {
        if (measure != DrugMeasure::ln_ic50 && value <= 0)
            throw InputError("{}: {} cannot be an IC50 or an AUC. For logarithms, set drug_measure to ln_ic50",
                             responses, value);
        if (measure == DrugMeasure::ic50) value = std::log(value);
    }
    return {std::move(cell_lines), std::move(measured)};
}
}  // namespace progsig
