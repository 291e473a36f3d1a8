#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/output.hpp"
#include "results/tables/commands.hpp"
#include "study/simulate/simulate.hpp"

namespace progsig {
namespace {
constexpr const char* normal_suffix = "-N";

double round_to_four_decimals(double value) {
    return std::round(value * 1e4) / 1e4;
}

std::string format_simulated_matrix(const CohortAssay& assay) {
    Assay all_samples = assay.tumours;
    for (const std::string& patient : assay.normals.samples) all_samples.samples.push_back(patient + normal_suffix);
    if (!assay.normals.samples.empty()) all_samples.values.append_rows(assay.normals.values);
    for (double& value : all_samples.values.values()) value = round_to_four_decimals(value);
    return format_assay(all_samples);
}

std::string format_simulated_clinical_table(const Cohort& cohort) {
    Names columns = {"sample", "patient", "tissue", "os_days", "os_event"};
    append(columns, get_names(cohort.clinical_variables));
    Table table(columns);
    const Survival& survival = cohort.endpoints.front().survival;
    for (const bool is_normal : {false, true})
        for (size_t i = 0; i < (is_normal ? cohort.assays.front().normals.samples : cohort.patients).size(); ++i) {
            std::vector<Cell> row = {cohort.patients[i] + (is_normal ? normal_suffix : ""), cohort.patients[i],
                                     is_normal ? "normal" : "tumour", std::round(survival.time[i] * 365.25),
                                     survival.event[i]};
            for (const ClinicalVariable& variable : cohort.clinical_variables)
                row.push_back(variable.levels.empty() ? Cell(round_to_four_decimals(variable.values[i]))
                                                      : Cell(variable.levels[static_cast<size_t>(variable.values[i])]));
            table.add_row(std::move(row));
        }
    return table_text(table);
}
}  // namespace

std::string format_gmt(const GeneSets& sets) {
    std::string text;
    for (const GeneSet& set : sets) text += format_text("{}\tsimulated\t{}\n", set.name, join_strings(set.genes, "\t"));
    return text;
}

std::vector<OutputFile> make_simulated_files(const SimulatedStudy& study, std::string_view settings) {
    std::vector<OutputFile> files = {{"truth.tsv", table_text(study.truth)}};
    if (!study.pathways.empty()) files.push_back({"pathways.gmt", format_gmt(study.pathways)});
    if (!study.cell_types.empty()) files.push_back({"cell_types.gmt", format_gmt(study.cell_types)});
    const bool has_lncrnas = study.truth.filter_rows(schema::truth.type, "lncRNA").row_count() > 0;
    if (has_lncrnas) {
        Table types({"symbol", "gene_type"});
        for (size_t row = 0; row < study.truth.row_count(); ++row)
            types.add_row(
                {study.truth.get_string(row, schema::truth.feature), study.truth.get_string(row, schema::truth.type)});
        files.push_back({"genes.tsv", table_text(types)});
    }

    std::string text =
        format_text("# Simulated data: truth.tsv lists what was planted.\nsimulated = true\n{}", settings);
    for (const Cohort& cohort : study.cohorts) {
        text += format_text("\n[[cohort]]\nname = \"{}\"\nrole = \"{}\"\n", cohort.name, get_role_name(cohort.role));
        for (const CohortAssay& assay : cohort.assays) {
            files.push_back({format_text("{}.{}.tsv", cohort.name, assay.name), format_simulated_matrix(assay)});
            text += format_text("{} = \"{}\"\n", assay.name, files.back().path);
        }
        files.push_back({cohort.name + ".clinical.tsv", format_simulated_clinical_table(cohort)});
        text += format_text("clinical = \"{}\"\ntime = \"os_days\"\nevent = \"os_event\"\ntraits = [\"{}\"]\n",
                            files.back().path, join_strings(get_names(cohort.clinical_variables), "\", \""));
        if (cohort.find_assay("mirna") != nullptr)  // the burden depends on the miRNAs
            text += format_text("mutations = \"{}\"\n", files.back().path);
        if (!cohort.assays.front().normals.samples.empty())
            text += "id = \"sample\"\npatient = \"patient\"\ntissue = \"tissue\"\n";
        if (has_lncrnas) text += "annotation = \"genes.tsv\"\n";
    }
    if (!study.reference_cohorts.empty()) text += add_reference_files(study, files);
    files.push_back({"study.toml", text});
    return files;
}
}  // namespace progsig
