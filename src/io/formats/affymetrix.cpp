// Computes expression values from CEL files.
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "io/formats/affymetrix_files.hpp"
#include "io/formats/formats.hpp"
#include "io/limits.hpp"
#include "omics/rma.hpp"

namespace progsig {
namespace {
Indices find_cel_files(const FileSet& files) {
    return files.find_files([](std::string_view name) { return name.ends_with(".cel"); });
}

ChipLayout find_chip_layout(const FileSet& files, const InputSource& cdf) {
    const Indices cdf_indices = files.find_files([](std::string_view name) { return name.ends_with(".cdf"); });
    if (cdf.empty() && cdf_indices.size() != 1) {
        const size_t first = find_cel_files(files).front();
        throw InputError("{}: CEL files need the layout of their chip, {}. Specify its CDF file as `cdf`.",
                         files.source(),
                         quote_cell(parse_cel(files.read_bytes(first).view, files.format_source(first)).chip));
    }
    const std::string source = cdf.empty() ? files.format_source(cdf_indices.front()) : cdf.label();
    ChipLayout layout = parse_cdf(cdf.empty() ? files.read_bytes(cdf_indices.front()).view : read_file(cdf), source);
    if (layout.chip.empty()) layout.chip = get_base_name(source);
    return layout;
}

/// GEO names a sample's file GSM123_whatever.CEL.gz.
std::string parse_cel_sample_name(const std::string& path) {
    std::string name = get_base_name(path);
    name.resize(name.size() - 4);
    return name.starts_with("GSM") ? name.substr(0, name.find_first_not_of("0123456789", 3)) : name;
}
}  // namespace

bool has_cel_files(const FileSet& files) {
    return !find_cel_files(files).empty();
}

Measurements read_cel_measurements(const FileSet& files, const AssayOptions& options) {
    const Indices file_indices = find_cel_files(files);
    const ChipLayout layout = find_chip_layout(files, options.cdf);
    Indices cell_indices;
    Indices set_sizes;
    for (const Indices& set : layout.cell_indices) {
        append(cell_indices, set);
        set_sizes.push_back(set.size());
    }
    require_memory(12.0 * cell_indices.size() * file_indices.size(), files.source());
    Matrix probes(cell_indices.size(), file_indices.size());
    const Names chips = parallel_map(file_indices.size(), [&](size_t i) {
        const std::string source = files.format_source(file_indices[i]);
        const CelFile cel = parse_cel(files.read_bytes(file_indices[i]).view, source);
        if (cel.column_count != layout.column_count || cel.row_count != layout.row_count)
            throw InputError("{}: its chip, {}, has {} x {} cells, and that of the CDF, {}, has {} x {}.", source,
                             quote_cell(cel.chip), cel.column_count, cel.row_count, quote_cell(layout.chip),
                             layout.column_count, layout.row_count);
        for (size_t k = 0; k < cell_indices.size(); ++k) probes(k, i) = cel.intensities[cell_indices[k]];
        return cel.chip;
    });
    Names chip_types = compute_name_union(chips, {});
    std::erase(chip_types, "");
    if (chip_types.size() > 1)
        throw InputError(
            "{}: its CEL files are from several chips ({}). Put each chip's files in a separate directory.",
            files.source(), format_truncated_list(chip_types));
    Measurements result;
    if (!chip_types.empty() && make_name_key(layout.chip).find(make_name_key(chip_types.front())) == std::string::npos)
        result.warnings.push_back(
            format_text("the arrays are {}, but the CDF is named {}; with another chip's layout the "
                        "values mean nothing",
                        quote_cell(chip_types.front()), quote_cell(layout.chip)));
    for (const size_t file : file_indices) result.assay.samples.push_back(parse_cel_sample_name(files.names()[file]));
    result.assay.features = layout.probe_sets;
    result.assay.values = compute_rma(std::move(probes), set_sizes, result.assay.samples);
    result.notes.push_back(format_text("RMA of {} with the layout {}", format_count(file_indices.size(), "array"),
                                       quote_cell(layout.chip)));
    return result;
}
}  // namespace progsig
