#include "io/matrix_metadata.hpp"

#include "core/text.hpp"
#include "io/file_set.hpp"
#include "io/lines.hpp"

namespace progsig {
namespace {
/// Returns the rest of each line of `text` that contains `label`, concatenated.
std::string collect_labelled_text(std::string_view text, std::string_view label) {
    std::string values;
    for (size_t start = text.find(label); start != std::string_view::npos; start = text.find(label, start)) {
        start += label.size();
        const std::string_view rest = text.substr(start, text.find_first_of("\r\n", start) - start);
        values += rest;
        start += rest.size();
    }
    return values;
}

std::string find_platform_accession(std::string_view text) {
    const size_t start = text.find("GPL");
    if (start == std::string_view::npos) return {};
    const std::string_view accession = text.substr(start, text.find_first_not_of("0123456789", start + 3) - start);
    return std::string(accession.size() > 3 ? accession : "");
}
}  // namespace

void read_series_metadata(std::string_view text, MatrixMetadata& metadata) {
    text = text.substr(0, text.find("!series_matrix_table_begin"));
    metadata.platform = find_platform_accession(collect_labelled_text(text, "!Sample_platform_id"));
    // A series can have several types, but the samples of one matrix share theirs.
    metadata.is_array = collect_labelled_text(text, "!Series_type").contains("array") &&
                        !collect_labelled_text(text, "!Sample_type").contains("SRA");
}

void read_study_metadata(const FileSet& files, MatrixMetadata& metadata) {
    for (const size_t file : files.find_files([](std::string_view name) { return name.starts_with("meta_"); })) {
        const FileBytes bytes = files.read_bytes(file);
        if (trim_whitespace(collect_labelled_text(bytes.view, "data_filename:")) == metadata.file_name &&
            make_name_key(collect_labelled_text(bytes.view, "datatype:")) == "zscore")
            metadata.scale = Scale::centred;
    }
}

std::string find_annotation_platform(std::string_view text, std::string_view file_name) {
    if (text.substr(0, 8).contains('^')) {
        text = text.substr(0, text.find("!platform_table_begin"));
        for (const std::string_view label : {"!Annotation_platform =", "^PLATFORM ="})
            if (std::string platform = find_platform_accession(collect_labelled_text(text, label)); !platform.empty())
                return platform;
    }
    return find_platform_accession(file_name);
}
}  // namespace progsig
