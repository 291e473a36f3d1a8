// Ct values of quantitative PCR.
#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/clinical_columns.hpp"
#include "io/formats/formats.hpp"
#include "io/limits.hpp"
#include "io/name_interner.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// The header of an export with a row for each well.
struct WellHeader {
    size_t line = 0;
    char separator = '\t';
    size_t sample = invalid_index;
    size_t gene = invalid_index;
    size_t ct = invalid_index;
    size_t task = invalid_index;
    size_t omit = invalid_index;
};

std::optional<WellHeader> find_well_header(const std::vector<Line>& lines) {
    for (size_t line = 0; line < lines.size(); ++line)
        for (const char separator : {'\t', ',', ';'}) {
            if (lines[line].text.size() > 4000) continue;
            Names keys;
            for (const std::string_view field : split_fields(lines[line].text, separator))
                keys.push_back(make_name_key(field));
            const NameIndex columns(keys);
            const auto find_first_column = [&](const Names& names) {
                const Indices matches = columns.find_present(names);
                return matches.empty() ? invalid_index : matches.front();
            };
            // StepOne writes the t of Ct in Cyrillic.
            const WellHeader header{
                line,
                separator,
                find_first_column({"samplename", "sample", "sampleid"}),
                find_first_column({"targetname", "detectorname", "detector", "target", "gene", "genename"}),
                find_first_column({"ct", "cq", "cp", "c\u0442", "crt", "ctvalue"}),
                find_first_column({"task", "content"}),
                find_first_column({"omit"})};
            if (header.sample != invalid_index && header.gene != invalid_index && header.ct != invalid_index)
                return header;
        }
    return std::nullopt;
}

bool is_undetermined_label(std::string_view cell) {
    return is_one_of(make_name_key(cell), {"undetermined", "undet", "undetected", "notdetected", "nd", "noct", "nocq"});
}

/// Returns the Ct of each cell; `infinity` if there was no amplification.
Vector parse_ct_values(TextColumn column, bool missing_is_undetermined) {
    const Indices undetermined_indices = find_indices(column.cells.size(), [&](size_t row) {
        return is_undetermined_label(column.cells[row]) || (missing_is_undetermined && column.is_missing(row));
    });
    for (const size_t row : undetermined_indices) column.cells[row].clear();
    // No Ct reaches a thousand, so a comma can only be a decimal mark.
    const auto has_comma = [](const std::string& cell) { return cell.find(',') != std::string::npos; };
    column.decimal = std::any_of(column.cells.begin(), column.cells.end(), has_comma) ? Decimal::comma : Decimal::point;
    Vector cycles = column.parse_numbers();
    for (size_t row = 0; row < cycles.size(); ++row) {
        if (cycles[row] > 60 && cycles[row] != 999)
            column.throw_cell_error(row, format_text("{} is not a valid Ct value.", quote_cell(column.cells[row])));
        if (cycles[row] <= 0) cycles[row] = infinity;  // instruments encode no amplification as <= 0 or 999
    }
    for (const size_t row : undetermined_indices) cycles[row] = infinity;
    return cycles;
}

class PlateCollector {
public:
    explicit PlateCollector(const AssayOptions& options) : options_(options) {}

    void add_plate(const TableText& text) {
        source_ = source_.empty() ? text.source : source_;
        const std::vector<Line> lines = split_lines(text.bytes.view, text.source);
        if (const auto header = find_well_header(lines)) return add_export(lines, *header, text.source);
        add_table(to_text_table(find_table(lines, text.source)));
    }

    Measurements compute_delta_ct() {
        if (wells_.empty()) throw InputError("{}: it contains no Ct values.", source_);
        require_matrix_fits(samples_.names().size(), genes_.names().size(), source_);
        const Indices reference_indices = find_reference_indices();
        const Indices target_indices = find_indices(genes_.names().size(), [&](size_t gene) {
            return std::find(reference_indices.begin(), reference_indices.end(), gene) == reference_indices.end();
        });
        if (target_indices.empty()) throw InputError("{}: it contains only reference genes.", source_);
        const Matrix cycles = compute_mean_cycles();
        Assay& assay = result_.assay;
        assay = {samples_.names(), select_elements(genes_.names(), target_indices),
                 cycles.select_columns(target_indices), Scale::centred};
        const Matrix reference_cycles = cycles.select_columns(reference_indices);
        size_t undetermined_count = 0;
        Names failed_samples;
        for (size_t i = 0; i < assay.samples.size(); ++i) {
            const double reference = compute_mean(reference_cycles.copy_row(i));
            if (!std::isfinite(reference)) failed_samples.push_back(assay.samples[i]);
            for (size_t j = 0; j < target_indices.size(); ++j) {
                double& value = assay.values(i, j);
                undetermined_count += std::isinf(value) && std::isfinite(reference);
                value = std::isfinite(reference) ? reference - (std::isinf(value) ? options_.max_ct : value) : missing;
            }
        }
        result_.notes.push_back(format_text("qPCR: each value is the mean Ct of {} less the gene's",
                                            join_strings(select_elements(genes_.names(), reference_indices), " and ")));
        if (undetermined_count > 0)
            result_.notes.push_back(format_text("{} with every replicate undetermined, taken as Ct {:g} (`max_ct`)",
                                                format_count(undetermined_count, "value"), options_.max_ct));
        if (!failed_samples.empty())
            result_.warnings.push_back("a reference gene has no Ct in " + format_truncated_list(failed_samples));
        return std::move(result_);
    }

private:
    void add_well(const std::string& sample, const std::string& gene, double ct) {
        const size_t row = samples_.intern_name(sample);
        const std::string& spelling = spellings_.try_emplace(to_lower_case(gene), gene).first->second;
        Vector& replicates = wells_[{row, genes_.intern_name(spelling)}];
        if (!std::isnan(ct)) replicates.push_back(ct);
    }

    void add_export(const std::vector<Line>& lines, const WellHeader& header, const std::string& source) {
        TextColumn cycles{unescape_field(split_fields(lines[header.line].text, header.separator)[header.ct]), source};
        std::vector<std::pair<std::string, std::string>> wells;
        for (size_t k = header.line + 1; k < lines.size(); ++k) {
            const Fields fields = split_fields(lines[k].text, header.separator);
            const auto get_cell = [&](size_t j) {
                return j < fields.size() ? unescape_field(fields[j]) : std::string();
            };
            const bool unused = get_cell(header.sample).empty() || get_cell(header.gene).empty();
            // A summary or another section follows the wells, after an empty line.
            if (unused && lines[k].number > lines[k - 1].number + 1) break;
            if (fields.size() <= std::max({header.sample, header.gene, header.ct}))
                throw InputError("{}, row {}: it ends before the well's Ct. The file may be truncated.", source,
                                 lines[k].number);
            const std::string task = make_name_key(get_cell(header.task));
            if (unused || task.starts_with("ntc") || task.starts_with("std") || task == "standard" ||
                make_name_key(get_cell(header.sample)) == "ntc" || make_name_key(get_cell(header.omit)) == "true")
                continue;
            if (task == "endogenouscontrol")
                marked_references_ = compute_name_union(marked_references_, {get_cell(header.gene)});
            wells.emplace_back(get_cell(header.sample), get_cell(header.gene));
            cycles.cells.push_back(get_cell(header.ct));
            cycles.line_numbers.push_back(lines[k].number);
        }
        const Vector values = parse_ct_values(std::move(cycles), true);
        for (size_t k = 0; k < wells.size(); ++k) add_well(wells[k].first, wells[k].second, values[k]);
    }

    /// Samples in rows if a reference gene has a column; else genes in rows.
    void add_table(const TextTable& table) {
        const bool by_sample = table.find_any_column(options_.reference_genes) != nullptr;
        const auto is_ct_column = [](const TextColumn& column) {
            const size_t number_count =
                std::count_if(column.cells.begin(), column.cells.end(), [](const std::string& cell) {
                    return is_numeric_text(cell) || is_undetermined_label(cell) || is_missing_text(cell);
                });
            return 2 * number_count >= column.cells.size();
        };
        const TextColumn& first = table.columns.front();
        const TextColumn* ids = options_.id_column.empty() ? &first : &table.get_column(options_.id_column);
        const auto has_fraction = [](const std::string& cell) { return cell.find_first_of(".,") != std::string::npos; };
        if (by_sample && options_.id_column.empty() && is_ct_column(first) &&
            std::any_of(first.cells.begin(), first.cells.end(), has_fraction))
            ids = nullptr;
        Names row_names = ids != nullptr ? ids->cells : Names();
        while (row_names.size() < table.row_count()) row_names.push_back(std::to_string(row_names.size() + 1));
        if (ids == nullptr)
            result_.notes.emplace_back("no column names the samples, so each row is one, numbered from 1");
        TextTable clinical{table.source};
        clinical.add_column(ids != nullptr && !ids->name.empty() ? ids->name : "sample", row_names);
        for (const TextColumn& column : table.columns) {
            if (&column == ids || is_one_of(make_name_key(column.name), {"well", "replicate", "rep", "plate"}))
                continue;
            if (!is_ct_column(column) || (by_sample && is_clinical_column(column.name, options_.clinical_columns))) {
                clinical.columns.push_back(column);
                clinical.columns.back().decimal = options_.decimal;
                continue;
            }
            const Vector cycles = parse_ct_values(column, false);
            for (size_t k = 0; k < row_names.size(); ++k)
                add_well(by_sample ? row_names[k] : column.name, by_sample ? column.name : row_names[k], cycles[k]);
        }
        if (by_sample) result_.clinical.push_back(std::move(clinical));
    }

    [[nodiscard]] Indices find_reference_indices() const {
        const Names& requested = options_.reference_genes.empty() ? marked_references_ : options_.reference_genes;
        if (requested.empty())
            throw InputError("{}: it contains Ct values. Set `reference_genes` to one or more of {}.", source_,
                             format_truncated_list(genes_.names(), 20));
        const Names keys = make_name_keys(genes_.names());
        Indices indices;
        for (const std::string& gene : requested) {
            indices.push_back(NameIndex(keys).find(make_name_key(gene)));
            if (indices.back() == invalid_index)
                throw InputError("{}: it has no reference gene {}. {}", source_, quote_cell(gene),
                                 format_suggestion(gene, genes_.names()));
        }
        return indices;
    }

    /// The mean of the replicates that were determined; `infinity` if none was.
    Matrix compute_mean_cycles() {
        Matrix cycles(samples_.names().size(), genes_.names().size(), missing);
        Names high_variance_wells;
        for (auto [well, replicates] : wells_) {
            if (replicates.empty()) continue;
            std::erase_if(replicates, [&](double ct) { return ct >= options_.max_ct; });
            cycles(well.first, well.second) = replicates.empty() ? infinity : compute_mean(replicates);
            if (replicates.size() > 1 && compute_standard_deviation(replicates) > 0.5)
                high_variance_wells.push_back(
                    format_text("{} in {}", genes_.names()[well.second], samples_.names()[well.first]));
        }
        if (!high_variance_wells.empty())
            result_.warnings.push_back("replicates have a standard deviation above half a cycle for " +
                                       format_truncated_list(high_variance_wells));
        return cycles;
    }

    const AssayOptions& options_;
    std::string source_;
    NameInterner samples_;
    NameInterner genes_;
    std::map<std::string, std::string> spellings_;       // gene name case can differ between plates
    std::map<std::pair<size_t, size_t>, Vector> wells_;  // by sample and gene
    Names marked_references_;
    Measurements result_;
};
}  // namespace

bool is_well_export(std::string_view text, const std::string& source) {
    return find_well_header(split_lines(text.substr(0, 8000), source)).has_value();
}

Measurements parse_delta_ct_measurements(const std::vector<TableText>& plates, const AssayOptions& options) {
    PlateCollector collector(options);
    for (const TableText& plate : plates) collector.add_plate(plate);
    return collector.compute_delta_ct();
}
}  // namespace progsig
