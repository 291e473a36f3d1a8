#include "io/references/cell_references.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/assay_reader.hpp"
#include "io/file_reader.hpp"
#include "io/gene_sets.hpp"
#include "io/r_data.hpp"
#include "io/resources.hpp"
#include "io/text_table.hpp"

namespace progsig {
namespace {
Profiles validate_profiles(Profiles profiles, const InputSource& source) {
    if (profiles.genes.size() != profiles.values.row_count() ||
        profiles.cell_types.size() != profiles.values.column_count())
        throw InputError("{}: the reference needs names for its genes and its cell types", source);
    for (size_t k = 0; k < profiles.values.column_count(); ++k)
        for (size_t g = 0; g < profiles.values.row_count(); ++g)
            if (!std::isfinite(profiles.values(g, k)))
                throw InputError("{}: {} has no value for {}; a reference must be complete", source, profiles.genes[g],
                                 profiles.cell_types[k]);
    return profiles;
}

/// Two columns without a header. A table in memory has one, which is replaced.
TextTable read_two_column_table(const InputSource& input, std::string_view header) {
    std::string text = read_file(input);
    if (std::get_if<Table>(input.data()) != nullptr) text.erase(0, text.find('\n') + 1);
    return parse_text_table(format_text("{}\n{}", header, text), input.label());
}

/// Returns the mRNA content of each cell type, falling back to the file's `default` entry.
Vector read_mrna_amounts(const InputSource& source, const Names& types) {
    const InputSource input = resolve_resource(source);
    Names names;
    Vector amounts;
    if (is_r_file(input)) {
        const RObject vector = read_r_object(input);
        names = vector.get_item_names();
        amounts = vector.get_numbers();
    } else {
        const TextTable table = read_two_column_table(input, "type\tamount");
        names = table.get_cells("type");
        amounts = table.parse_numbers("amount");
    }
    const NameIndex index(names);
    Indices indices = index.find_each(types);
    for (size_t k = 0; k < types.size(); ++k) {
        if (indices[k] == invalid_index) indices[k] = index.find("default");
        if (indices[k] == invalid_index || !(amounts[indices[k]] > 0))
            throw InputError("{}: there is no positive amount of mRNA for {}, nor one named default", input, types[k]);
    }
    return select_elements(amounts, indices);
}

EpicReference read_epic_table(const InputSource& input) {
    const Profiles table = read_profiles(input);
    const NameIndex columns(table.cell_types);
    const size_t signature_index = columns.find("signature");
    const Indices mean_indices = find_indices(table.cell_types.size(), [&](size_t k) {
        return k != signature_index && !table.cell_types[k].ends_with(".var");
    });
    EpicReference reference{
        {table.genes, select_elements(table.cell_types, mean_indices), table.values.select_columns(mean_indices)}};
    Names variabilities = reference.profiles.cell_types;
    for (std::string& name : variabilities) name += ".var";
    const Indices variability_indices = columns.find_present(variabilities);
    if (!variability_indices.empty() && variability_indices.size() != mean_indices.size())
        throw InputError("{}: give a TYPE.var column for every cell type, or for none", input);
    if (!variability_indices.empty()) reference.variability = table.values.select_columns(variability_indices);
    reference.signature_genes =
        select_elements(table.genes, find_indices(table.genes.size(), [&](size_t g) {
                            return signature_index == invalid_index || table.values(g, signature_index) != 0;
                        }));
    return reference;
}

EpicReference read_epic_r_list(const InputSource& input) {
    const RObject list = read_r_object(input);
    const RObject means = list["refProfiles"];
    EpicReference reference{
        validate_profiles({means.get_row_names(), means.get_column_names(), means.to_matrix()}, input)};
    if (list.has_member("refProfiles.var")) {
        reference.variability = list["refProfiles.var"].to_matrix();
        if (reference.variability.values().size() != reference.profiles.values.values().size())
            throw InputError("{}: refProfiles and refProfiles.var differ in size", input);
    }
    reference.signature_genes = list["sigGenes"].to_strings();
    return reference;
}

Names read_timer_markers(const InputSource& input, const std::string& cancer) {
    if (!is_r_file(input)) return read_gene_list(input);
    const RObject list = read_r_object(input);
    if (list.is_text()) return list.to_strings();
    if (cancer.empty())
        throw InputError("TIMER needs the type of cancer: set cancer to one of {}",
                         join_strings(list.get_item_names()));
    if (!list.has_member(cancer))
        throw InputError("TIMER has no markers for '{}'. {}", cancer, format_suggestion(cancer, list.get_item_names()));
    return list[cancer].to_strings();
}

XcellCalibration parse_xcell_calibration(const RObject& spill, const Names& types) {
    const Names fitted_types = spill["fv"].get_row_names();
    const Matrix fits = spill["fv"].to_matrix().select_rows(NameIndex(fitted_types).find_present(types)).transpose();
    const Names spillover_types = spill["K"].get_row_names();
    const Indices order = NameIndex(spillover_types).find_present(types);
    return {fits.copy_row(1), fits.copy_row(2), spill["K"].to_matrix().select_rows(order).select_columns(order)};
}
}  // namespace

Profiles read_profiles(const InputSource& source) {
    const InputSource input = resolve_resource(source);
    const Assay table = read_assay(input);
    return validate_profiles({table.features, table.samples, table.values.transpose()}, input);
}

GeneSets read_mcp_markers(const InputSource& source) {
    if (!source.path().starts_with("mcpcounter_") || find_resource(source) == nullptr) return load_gene_sets(source);
    const InputSource input = resolve_resource(source);
    const TextTable table =
        source == "mcpcounter_genes" ? read_text_table(input) : read_two_column_table(input, "probe\tpopulation");
    GeneSets sets;
    for (size_t row = 0; row < table.row_count(); ++row) {
        const std::string& population = table.columns[1].cells[row];
        if (find_by_name(sets, population) == nullptr) sets.push_back({population, {}});
        find_by_name(sets, population)->genes.push_back(table.columns[0].cells[row]);
    }
    return sets;
}

QuantiseqReference read_quantiseq_reference() {
    QuantiseqReference reference{read_profiles("quantiseq_signature")};
    reference.mrna_per_cell = read_mrna_amounts("quantiseq_mrna_scaling", reference.signature.cell_types);
    reference.noisy_genes = read_gene_list(resolve_resource("quantiseq_noisy_genes"));
    reference.tumour_genes = read_gene_list(resolve_resource("quantiseq_tumour_genes"));
    TextTable hgnc = read_text_table(resolve_resource("quantiseq_hgnc"),
                                     {.selected_columns = {"Status", "ApprovedSymbol", "PreviousSymbols"}});
    const Names& status = hgnc.get_cells("Status");
    hgnc = hgnc.select_rows(find_indices(status.size(), [&](size_t row) { return status[row] == "Approved"; }));
    reference.symbols = hgnc.get_cells("ApprovedSymbol");
    reference.former_symbols = hgnc.get_cells("PreviousSymbols");
    return reference;
}

EpicReference read_epic_reference(const InputSource& profiles, const InputSource& mrna_per_cell) {
    const InputSource input = resolve_resource(profiles);
    EpicReference reference = is_r_file(input) ? read_epic_r_list(input) : read_epic_table(input);
    if (!mrna_per_cell.empty())
        reference.mrna_per_cell =
            read_mrna_amounts(mrna_per_cell, compute_name_union(reference.profiles.cell_types, {"otherCells"}));
    return reference;
}

TimerReference read_timer_reference(const InputSource& purified, const InputSource& markers,
                                    const std::string& cancer) {
    TimerReference reference{{}, read_timer_markers(resolve_resource(markers), cancer)};
    if (is_r_file(purified)) {
        const RObject list = read_r_object(purified);
        reference.purified = validate_profiles(
            {list["genes"].get_row_names(), list["celltypes"].get_item_names(), list["genes"].to_matrix()}, purified);
    } else {
        reference.purified = read_profiles(purified);
        for (std::string& type : reference.purified.cell_types) type.resize(std::min(type.find('|'), type.size()));
    }
    return reference;
}

XcellReference read_xcell_reference() {
    const RObject data = read_r_object(resolve_resource("xcell"));
    XcellReference reference{data["genes"].to_strings()};
    const RObject signatures = data["signatures"];
    for (size_t k = 0; k < signatures.size(); ++k)
        reference.signatures.push_back(
            {signatures.get_item(k)["setName"].to_strings().at(0), signatures.get_item(k)["geneIds"].to_strings()});
    reference.cell_types = data["spill"]["K"].get_row_names();
    reference.rnaseq = parse_xcell_calibration(data["spill"], reference.cell_types);
    reference.arrays = parse_xcell_calibration(data["spill.array"], reference.cell_types);
    return reference;
}

std::vector<IpsFactor> read_ips_factors() {
    const TextTable table = read_text_table(resolve_resource("ips_genes"));
    const Vector weights = table.parse_numbers("WEIGHT");
    std::vector<IpsFactor> factors;
    for (size_t row = 0; row < table.row_count(); ++row) {
        const std::string& name = table.get_cells("NAME")[row];
        if (find_by_name(factors, name) == nullptr)
            factors.push_back({name, table.get_cells("CLASS")[row], weights[row], {}});
        find_by_name(factors, name)->genes.push_back(table.get_cells("GENE")[row]);
    }
    return factors;
}
}  // namespace progsig
