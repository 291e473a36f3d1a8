#include "io/maf.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "io/formats/formats.hpp"
#include "io/matrix_terms.hpp"
#include "io/name_interner.hpp"

namespace progsig {
namespace {
/// `key` is a result of make_name_key.
std::optional<MutationEffect> parse_variant_class(std::string_view key) {
    const auto has_prefix = [key](std::initializer_list<std::string_view> prefixes) {
        return std::ranges::any_of(prefixes, [key](std::string_view prefix) { return key.starts_with(prefix); });
    };
    if (has_prefix({"missense", "nonsynonymous"})) return MutationEffect::missense;
    if (has_prefix({"nonsense", "stopgain"})) return MutationEffect::nonsense;
    if (has_prefix({"frameshift"})) return MutationEffect::frameshift;
    if (has_prefix({"inframe", "nonframeshift", "proteinaltering"})) return MutationEffect::in_frame;
    if (has_prefix({"splicesite", "splicing", "spliceacceptorvariant", "splicedonorvariant"}))
        return MutationEffect::splice_site;
    if (has_prefix({"nonstop", "stoplos", "startlos", "translationstartsite", "startcodon", "stopcodon"}))
        return MutationEffect::start_or_stop_lost;
    return std::nullopt;
}

bool is_silent_class(std::string_view key) {
    return std::ranges::any_of(
        std::array{"silent", "synonymous", "intron", "utr", "flank", "igr", "rna", "splice", "targetedregion",
                   "denovostart", "intergenic", "upstream", "downstream", "noncoding", "retained"},
        [key](const char* keyword) { return key.find(keyword) != std::string_view::npos; });
}

/// The GDC client writes logs/NAME.maf.gz.parcel next to each file. cBioPortal's data_mutations_uncalled.txt holds read
/// counts at sites without a call.
bool has_maf_name(std::string_view name) {
    return (name.find(".maf") != std::string::npos || name.starts_with("data_mutations")) &&
           !name.ends_with(".parcel") && !name.contains("_uncalled");
}

/// The columns of a MAF that can reject a row. Each is null if the file lacks it.
struct CallStatusColumns {
    const TextColumn* mutation_status;
    const TextColumn* validation_status;
    const TextColumn* filter;

    /// As in GDC's somatic MAFs, validation overrides the caller's filter.
    [[nodiscard]] bool is_rejected(size_t row) const {
        const auto has_term = [row](const TextColumn* column, std::string_view category) {
            return column != nullptr && is_matrix_term(category, make_name_key(column->cells[row]));
        };
        if (has_term(mutation_status, "uncounted_mutation_status") ||
            has_term(validation_status, "failed_validation_status"))
            return true;
        if (filter == nullptr || filter->is_missing(row) || has_term(validation_status, "passed_validation_status"))
            return false;
        std::string tags = filter->cells[row];
        std::ranges::replace(tags, ',', ';');
        return std::ranges::any_of(make_name_keys(split_string(tags, ';')), [](const std::string& tag) {
            return !tag.empty() && !is_matrix_term("passed_filter", tag);
        });
    }
};

class MafCollector {
public:
    void add_files(const FileSet& files) {
        if (files.is_single_file() || is_workbook(files)) {
            const TableText text = read_table_text(files, {}, Decimal::detect);
            return add_text(text.bytes.view, text.source);
        }
        const Indices file_indices = files.find_files(has_maf_name);
        if (file_indices.empty()) throw InputError("{}: it contains no .maf or .maf.gz file", files.source());
        for (const size_t file : file_indices) add_text(files.read_bytes(file).view, files.format_source(file));
    }

    MutationCalls build() && {
        result_.samples = samples_.names();
        result_.genes = genes_.names();
        return std::move(result_);
    }

private:
    /// Skips leading comments. In cBioPortal files, one comment lists all sequenced samples, even those without calls.
    std::string_view consume_comments(std::string_view text) {
        constexpr std::string_view samples_prefix = "#sequenced_samples:";
        while (text.starts_with('#')) {
            const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
            if (line.starts_with(samples_prefix))
                for (const std::string& sample : split_string(trim_whitespace(line.substr(samples_prefix.size())), ' '))
                    if (!sample.empty()) samples_.intern_name(sample);
            text.remove_prefix(std::min(text.size(), text.find_first_not_of("\r\n", line.size())));
        }
        return text;
    }

    std::optional<MutationEffect> classify_variant(const std::string& variant_class) {
        const auto [entry, inserted] = effects_.try_emplace(variant_class);
        if (inserted) {
            const std::string key = make_name_key(variant_class);
            entry->second = parse_variant_class(key);
            if (!entry->second && !is_silent_class(key)) result_.unknown_classes.push_back(quote_cell(variant_class));
        }
        return entry->second;
    }

    /// Variant callers run on one sample write a placeholder as its barcode. Returns the file's name without its
    /// extension for such a file, and otherwise an empty string.
    std::string name_placeholder_sample(const TextColumn& samples, const std::string& source) {
        const Names barcodes = compute_name_union(samples.cells, {});
        const auto placeholder = std::ranges::find_if(barcodes, [&](const std::string& barcode) {
            return is_matrix_term("placeholder_barcode", make_name_key(barcode)) && barcode != samples.name;
        });
        if (placeholder == barcodes.end()) return {};
        const std::string file_name = get_base_name(source);
        const std::string name =
            file_name.substr(0, std::min(to_lower_case(file_name).find(".maf"), file_name.rfind('.')));
        if (barcodes.size() > 1 || !placeholder_names_.insert(name).second)
            throw InputError(
                "{}: column {} contains the placeholder {}, and the file's name does not identify one sample. Write "
                "each sample's ID in that column, or give each sample a file named after it.",
                source, quote_cell(samples.name), quote_cell(*placeholder));
        ++result_.placeholder_count;
        return name;
    }

    void add_text(std::string_view text, const std::string& source) {
        throw_if_cancelled();
        if (trim_whitespace(consume_comments(text)).find_first_of("\r\n") == std::string_view::npos)
            return result_.empty_files.push_back(std::filesystem::path(source).filename().string());
        const Names sample_names{"Tumor_Sample_Barcode", "Sample_ID", "sample"};
        const Names gene_names{"Hugo_Symbol", "gene", "symbol"};
        const Names class_names{"Variant_Classification", "effect", "Consequence"};
        const std::vector<Names> site_names{
            {"Chromosome", "chr", "chrom"}, {"Start_Position", "start"}, {"Tumor_Seq_Allele2", "alt"}};
        TableOptions options{.selected_columns = {"Mutation_Status", "Validation_Status", "FILTER"}};
        for (const Names& names : {sample_names, gene_names, class_names, site_names[0], site_names[1], site_names[2]})
            append(options.selected_columns, names);
        const TextTable table = parse_text_table(text, source, options);
        const auto require_column = [&](const Names& names) -> const TextColumn& {
            if (const TextColumn* column = table.find_any_column(names)) return *column;
            throw InputError("{}: a MAF file needs the column {}", source, names.front());
        };
        const TextColumn& samples = require_column(sample_names);
        const TextColumn& genes = require_column(gene_names);
        const TextColumn& classes = require_column(class_names);
        const CallStatusColumns status{table.find_column("Mutation_Status"), table.find_column("Validation_Status"),
                                       table.find_column("FILTER")};
        const std::array site{table.find_any_column(site_names[0]), table.find_any_column(site_names[1]),
                              table.find_any_column(site_names[2])};
        const std::string file_sample = name_placeholder_sample(samples, source);
        for (size_t row = 0; row < table.row_count(); ++row) {
            // Concatenated files repeat the header.
            if (samples.cells[row] == samples.name || classes.cells[row] == classes.name ||
                genes.cells[row] == genes.name) {
                if (std::ranges::any_of(table.columns,
                                        [row](const TextColumn& column) { return column.cells[row] != column.name; }))
                    samples.throw_cell_error(
                        row, "a second header has other columns than the first. Pass the files separately");
                continue;
            }
            ++result_.row_count;
            if (file_sample.empty() && samples.is_missing(row))
                samples.throw_cell_error(row, "the call has no sample id");
            const size_t sample = samples_.intern_name(file_sample.empty() ? samples.cells[row] : file_sample);
            const std::optional<MutationEffect> kind = classify_variant(classes.cells[row]);
            if (!kind) continue;
            if (status.is_rejected(row)) {
                ++result_.rejected_count;
                continue;
            }
            if (site[0] != nullptr && site[1] != nullptr && !site[1]->is_missing(row) &&
                !sites_
                     .insert(format_text("{} {} {} {}", sample, site[0]->cells[row], site[1]->cells[row],
                                         site[2] != nullptr ? site[2]->cells[row] : ""))
                     .second) {
                ++result_.duplicate_count;
                continue;
            }
            const bool has_gene = !genes.is_missing(row) && genes.cells[row] != "Unknown";
            result_.calls.push_back({sample, has_gene ? genes_.intern_name(genes.cells[row]) : invalid_index, *kind});
        }
    }

    MutationCalls result_;
    NameInterner samples_;
    NameInterner genes_;
    std::unordered_map<std::string, std::optional<MutationEffect>> effects_;
    std::unordered_set<std::string> sites_;
    std::unordered_set<std::string> placeholder_names_;
};
}  // namespace

std::string_view get_effect_name(MutationEffect effect) {
    return std::array{"missense", "nonsense", "frameshift", "in-frame indel", "splice site", "start or stop lost"}.at(
        static_cast<size_t>(effect));
}

MutationCalls read_mutation_calls(const InputSources& inputs) {
    MafCollector collector;
    for (const InputSource& input : inputs) collector.add_files(FileSet(input));
    MutationCalls result = std::move(collector).build();
    const std::string source = format_truncated_list(get_input_labels(inputs), 3);
    if (result.samples.empty()) throw InputError("{}: it contains no mutation calls", source);
    if (result.calls.empty() && !result.unknown_classes.empty())
        throw InputError("{}: no call has a known non-synonymous class, such as Missense_Mutation; found {}", source,
                         format_truncated_list(result.unknown_classes));
    if (result.calls.empty() && result.rejected_count > 0)
        throw InputError(
            "{}: each of its {} is rejected by the column FILTER, Mutation_Status or Validation_Status. If they are "
            "somatic calls, remove that column.",
            source, format_count(result.rejected_count, "non-synonymous row"));
    return result;
}

bool is_mutation_input(const InputSource& input) {
    if (has_maf_name(to_lower_case(get_base_name(input.label())))) return true;
    const FileSet files(input);
    if (!files.is_single_file() && !is_workbook(files)) return true;
    const std::string prefix_key =
        make_name_key(read_table_text(files, {}, Decimal::detect).bytes.view.substr(0, 100'000));
    return std::ranges::any_of(std::array{"variantclassification", "consequence", "effect"},
                               [&](const char* keyword) { return prefix_key.find(keyword) != std::string::npos; });
}
}  // namespace progsig
