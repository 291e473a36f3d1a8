#pragma once
#include "core/input_source.hpp"
#include "immune/biology/go_similarity.hpp"
#include "immune/subtypes/cms.hpp"
#include "immune/therapy/drug_response.hpp"
#include "immune/therapy/tide.hpp"

// Published models and tables for TIDE, subtype classification, drug response and GO similarity.
namespace progsig {
/// The resource tide_model, or a table of gene symbols with the columns Dysfunction, Exclusion and MSI (log odds).
[[nodiscard]] TideModel read_tide_model(const InputSource& source);
[[nodiscard]] Profiles read_cms_centroids();
[[nodiscard]] SubtypeForest read_cms_forest();
/// The resource cms_templates, or any gene sets: one for each subtype.
[[nodiscard]] GeneSets read_subtype_templates(const InputSource& source);
/// The resource go_graph, or a table with a row for each edge: go_id, Ontology, relationship, parent.
[[nodiscard]] GoGraph read_go_graph(const InputSource& source);
/// The GO terms of each gene; none for a gene that is not annotated. From the resource go_annotations, or from gene
/// sets named by their terms.
[[nodiscard]] std::vector<Names> read_go_terms(const InputSource& source, const Names& genes);

/// What a drug screen measured. Lower is more sensitive in each.
enum class DrugMeasure { ln_ic50, ic50, auc };

/// Joins the cell lines' expression with their responses: a matrix in either orientation, or GDSC's table of fitted
/// curves with one row per line and drug. Lines match by name, or by number after "COSMIC_" or "DATA.". IC50s are
/// returned as natural logarithms.
[[nodiscard]] DrugScreen read_drug_screen(Assay cell_lines, const InputSource& responses, DrugMeasure measure);
}  // namespace progsig
