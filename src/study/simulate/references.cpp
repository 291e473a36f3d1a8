#include "core/format.hpp"
#include "core/names.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "io/output.hpp"
#include "io/resources.hpp"
#include "results/tables/commands.hpp"
#include "stats/summary.hpp"
#include "study/simulate/simulate.hpp"

namespace progsig {
namespace {
std::string format_rounded_matrix(Assay assay) {
    for (double& value : assay.values.values()) value = std::round(value * 1e3) / 1e3;
    return format_assay(assay);
}

/// Each cell type expresses its own markers at their mean tumour level, and other markers at a tenth of that.
Assay simulate_signature_matrix(const GeneSets& cell_types, const Assay& tumours) {
    Assay signature{get_names(cell_types)};
    const NameIndex gene_index(tumours.features);
    for (size_t k = 0; k < cell_types.size(); ++k)
        for (const std::string& gene : cell_types[k].genes) {
            const double level = std::exp2(compute_mean(tumours.values.column(gene_index.find(gene))));
            Vector profile(cell_types.size(), level / 10);
            profile[k] = level;
            signature.features.push_back(gene);
            signature.values.append_column(profile);
        }
    return signature;
}

/// Of every three drugs, one depends on the simulated risk, one on the first cell type's markers, and one is noise.
Assay simulate_drug_responses(const SimulatedStudy& study, const Assay& cell_lines) {
    Vector risk(cell_lines.samples.size());
    const Vector effects = study.truth.numbers(schema::truth.effect);
    for (size_t j = 0; j < cell_lines.features.size(); ++j)
        for (size_t i = 0; i < risk.size(); ++i) risk[i] += effects[j] * cell_lines.values(i, j);
    standardise_values(risk);
    const Indices marker_indices = NameIndex(cell_lines.features).find_present(study.cell_types.front().genes);
    Vector immune(risk.size());
    for (size_t i = 0; i < risk.size(); ++i)
        immune[i] = compute_mean(select_elements(cell_lines.values.copy_row(i), marker_indices));
    standardise_values(immune);
    Random random(1, "simulated drugs");
    Assay responses{cell_lines.samples};
    for (size_t d = 0; d < 12; ++d) {
        Vector response = d % 3 == 0 ? risk : immune;
        const double slope = d % 3 == 2 ? 0 : d % 2 == 0 ? 1.5 : -1.5;
        for (double& value : response) value = 2 + slope * value + 0.7 * random.draw_normal();
        responses.features.push_back(format_text("Drug_{}", d + 1));
        responses.values.append_column(response);
    }
    return responses;
}

/// Returns the features of each simulated component except the cell types. Regulators are assigned to the pathways
/// round-robin, as in the simulation design.
GeneSets simulate_process_sets(const SimulatedStudy& study) {
    GeneSets processes = study.pathways;
    const Names regulators = study.truth.filter_rows(schema::truth.part, "regulator")
                                 .filter_rows(schema::truth.type, "lncRNA")
                                 .get_strings(schema::truth.feature);
    for (size_t r = 0; r < regulators.size(); ++r) processes[r % study.pathways.size()].genes.push_back(regulators[r]);
    for (const std::string& component : study.truth.get_unique_strings(schema::truth.part))
        if (component.starts_with("block "))
            processes.push_back(
                {"Block_" + split_string(component, ' ').back(),
                 study.truth.filter_rows(schema::truth.part, component).get_strings(schema::truth.feature)});
    return processes;
}

/// Returns `processes` plus compartments that each contain a random third of their features.
GeneSets simulate_go_annotations(GeneSets processes) {
    const Names genes = collect_set_genes(processes);
    Random random(1, "simulated compartments");
    for (size_t k = 1; k <= 8; ++k)
        processes.push_back({format_text("Compartment_{}", k),
                             select_elements(genes, random.draw_sample(genes.size(), genes.size() / 3))});
    return processes;
}

/// The pathways are immune processes, and the blocks other processes.
Table simulate_ontology(const GeneSets& terms) {
    Table edges({"go_id", "Ontology", "relationship", "parent"});
    edges.add_row({"process", "BP", "is_a", "all"});
    edges.add_row({"immunity", "BP", "is_a", "process"});
    edges.add_row({"cell", "CC", "is_a", "all"});
    for (const GeneSet& term : terms)
        if (term.name.starts_with("Compartment"))
            edges.add_row({term.name, "CC", "part_of", "cell"});
        else
            edges.add_row({term.name, "BP", "is_a", term.name.starts_with("Pathway") ? "immunity" : "process"});
    return edges;
}

/// The first gene of each process regulates the others.
GeneSets simulate_factor_targets(GeneSets processes) {
    for (GeneSet& set : processes) {
        set.name = set.genes.front();
        set.genes.erase(set.genes.begin());
    }
    return processes;
}

/// Hot tumours, and one subtype for each of the last three processes.
GeneSets simulate_subtype_templates(const GeneSets& cell_types, const GeneSets& processes) {
    GeneSets subtypes{{"Subtype_1", compute_name_union(cell_types[0].genes, cell_types[1].genes)}};
    for (size_t k = 1; k <= std::min<size_t>(3, processes.size()); ++k)
        subtypes.push_back({format_text("Subtype_{}", k + 1), processes[processes.size() - k].genes});
    return subtypes;
}

/// Dysfunction increases with CD8 T cell markers, MSI with the second cell type's; exclusion decreases with all.
Assay simulate_tide_model(const GeneSets& cell_types, const Assay& tumours) {
    Assay model{{"Dysfunction", "Exclusion", "MSI"}, tumours.features, Matrix(3, tumours.features.size())};
    const NameIndex gene_index(tumours.features);
    for (size_t k = 0; k < cell_types.size(); ++k)
        for (const size_t g : gene_index.find_present(cell_types[k].genes)) {
            model.values(0, g) = k == 0 ? 1 : 0;
            model.values(1, g) = -1;
            model.values(2, g) = k == 1 ? 0.1 : 0;
        }
    return model;
}

Table make_response_class_table(const Cohort& treated) {
    Table classes({"sample", "class"});
    for (size_t i = 0; i < treated.patients.size(); ++i)
        classes.add_row({treated.patients[i],
                         treated.find_clinical_variable("response")->values[i] == 1 ? "responder" : "non-responder"});
    return classes;
}
}  // namespace

void add_methylation(SimulatedStudy& study, std::uint64_t seed) {
    Cohort& cohort = study.cohorts.front();
    const Assay& genes = cohort.assays.front().tumours;
    const Vector effects = study.truth.numbers(schema::truth.effect);
    const Names factors = get_names(simulate_factor_targets(simulate_process_sets(study)));
    const NameIndex factor_index(factors);
    CohortAssay methylation{"methylation", genes.select_features(find_indices(genes.features.size(), [&](size_t j) {
                                return effects[j] != 0 || factor_index.contains(genes.features[j]);
                            }))};
    Assay& tumours = methylation.tumours;
    if (tumours.features.empty()) return;
    methylation.normals = tumours.select_samples(make_index_range(cohort.assays.front().normals.samples.size()));
    Random random(seed, "simulated methylation");
    const auto draw_beta_value = [&](double log_odds) {
        return 1 / (1 + std::exp(0.6 * random.draw_normal() - log_odds));
    };
    for (size_t j = 0; j < tumours.features.size(); ++j) {
        standardise_values(tumours.values.column(j));
        for (double& value : tumours.values.column(j)) value = draw_beta_value(-0.6 * value);
        for (double& value : methylation.normals.values.column(j)) value = draw_beta_value(-1.5);
    }
    cohort.assays.push_back(std::move(methylation));
}

std::string add_reference_files(const SimulatedStudy& study, std::vector<OutputFile>& files) {
    const Assay& cell_lines = study.reference_cohorts.front().assays.front().tumours;
    const Cohort& treated = study.reference_cohorts.back();
    const Assay& tumours = study.cohorts.front().assays.front().tumours;
    const GeneSets processes = simulate_process_sets(study);
    const GeneSets annotations = simulate_go_annotations(processes);
    const GeneSets subtypes = simulate_subtype_templates(study.cell_types, processes);
    append(files,
           std::vector<OutputFile>{
               {"signature_matrix.tsv", format_rounded_matrix(simulate_signature_matrix(study.cell_types, tumours))},
               {"tide_model.tsv", format_assay(simulate_tide_model(study.cell_types, tumours))},
               {"cell_lines.tsv", format_rounded_matrix(cell_lines)},
               {"drug_responses.tsv", format_rounded_matrix(simulate_drug_responses(study, cell_lines))},
               {"treated.tsv", format_rounded_matrix(treated.assays.front().tumours)},
               {"treated_classes.tsv", table_text(make_response_class_table(treated))},
               {"subtypes.gmt", format_gmt(subtypes)},
               {"processes.gmt", format_gmt(processes)},
               {"ontology.tsv", table_text(simulate_ontology(annotations))},
               {"annotations.gmt", format_gmt(annotations)},
               {"factors.gmt", format_gmt(simulate_factor_targets(processes))}});
    return R"(
# Every reference here is made up. Real studies leave most of these keys out, and use the published references.
[describe]
methods = ["ssgsea", "mcpcounter", "nusvr"]
sets = "cell_types.gmt"
markers = "cell_types.gmt"
signature = "signature_matrix.tsv"
max_p = 1
permutations = 0
tide_model = "tide_model.tsv"
cell_lines = "cell_lines.tsv"
drug_responses = "drug_responses.tsv"
submap_expression = "treated.tsv"
submap_classes = "treated_classes.tsv"
gsea = "none"
enrich = "none"
pathways = "processes.gmt"
subtypes = "ntp"
templates = "subtypes.gmt"
go_graph = "ontology.tsv"
go_annotations = "annotations.gmt"
factor_libraries = "factors.gmt"
network = "signature"
)";
}
}  // namespace progsig
