#pragma once
#include "core/cohort.hpp"
#include "core/options.hpp"
#include "immune/therapy/submap.hpp"
#include "io/references/therapy_references.hpp"
#include "study/describe/sample_method.hpp"

// TIDE, subtypes, drug response and subclass mapping, shared by the commands and the describe stage.
namespace progsig {
/// From TCGA's code, "melanoma" or "nsclc".
[[nodiscard]] TideCancer parse_tide_cancer(const std::string& code);
void declare_tide_model(Options& options, InputSource& model);
[[nodiscard]] SampleMethod make_tide_method(const TideOptions& options, const InputSource& model = "tide_model");

struct SubtypeOptions {
    InputSource templates = "cms_templates";
    bool centre = false;
};
void declare_options(Options& options, SubtypeOptions& values);
/// The classifier ssp, rf or ntp. Its measures are the subtypes, and its diagnostics include each sample's
/// `nearest` subtype and its `call`, as subtype indices. Throws InputError for another name.
[[nodiscard]] SampleMethod make_subtype_method(const std::string& name, const SubtypeOptions& options,
                                               double min_coverage, std::uint64_t seed);
/// The `call` or `nearest` diagnostic of such a method, as a clinical variable whose levels are the `subtypes`.
[[nodiscard]] ClinicalVariable make_subtype_variable(const Assay& diagnostics, const Names& subtypes,
                                                     std::string_view diagnostic_name);
/// The same for one sample: the name of its subtype, or NA.
[[nodiscard]] Cell get_subtype_cell(const Assay& diagnostics, const Names& subtypes, std::string_view diagnostic_name,
                                    size_t sample_index);

struct DrugOptions {
    InputSource cell_lines;
    InputSource responses;
    DrugMeasure measure = DrugMeasure::ln_ic50;
    Names drugs;
    double min_accuracy = 0.2;
};
void declare_options(Options& options, DrugOptions& values);
[[nodiscard]] DrugScreen load_drug_screen(const DrugOptions& options);
/// Returns schema::DrugAccuracies.
[[nodiscard]] Table make_drug_accuracy_table(const DrugResponses& responses, const DrugOptions& options);
[[nodiscard]] Results::Method make_drug_paragraph(const DrugOptions& options);
/// "ln IC50" or "AUC": what the imputed values are.
[[nodiscard]] const char* get_drug_scale_label(const DrugOptions& options);

/// Returns a class per sample, from a GenePattern .cls file in sample order or from `class_column` of a table.
[[nodiscard]] ClinicalVariable read_classes(const InputSource& input, const std::string& class_column,
                                            const Names& samples);
/// Returns the table `submap`.
[[nodiscard]] Results map_subclasses(const Transcriptome& expression, const ClinicalVariable& classes,
                                     const Transcriptome& reference, const ClinicalVariable& reference_classes,
                                     const SubmapOptions& options);
}  // namespace progsig
