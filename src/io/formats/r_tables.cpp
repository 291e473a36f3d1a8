// Matrices, data frames and Bioconductor's containers in R files.
#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/clinical_columns.hpp"
#include "io/formats/formats.hpp"
#include "io/limits.hpp"
#include "io/matrix_parser.hpp"
#include "io/r_data.hpp"

namespace progsig {
namespace {
struct RTable {
    std::string name;
    RObject object;
};

bool is_expression_set(const RObject& object) {
    return !object.get_attribute("assayData").is_null() && !object.get_attribute("phenoData").is_null();
}

bool is_summarized_experiment(const RObject& object) {
    return !object.get_attribute("assays").is_null() && !object.get_attribute("colData").is_null();
}

bool is_dge_list(const RObject& object) {
    return object.inherits("DGEList") && object.has_member("counts") && object.has_member("samples");
}

bool is_r_container(const RObject& object) {
    return is_expression_set(object) || is_summarized_experiment(object) || is_dge_list(object);
}

bool is_sparse_matrix(const RObject& object) {
    return object.inherits("dgCMatrix") || object.inherits("dgRMatrix") || object.inherits("dgTMatrix");
}

bool is_r_table(const RObject& object) {
    return object.is_matrix() || object.inherits("data.frame") || is_r_container(object) || is_sparse_matrix(object);
}

/// Returns the row or column index of each stored value, from the slot `name`, or else from the offsets in the slot p.
Indices read_sparse_indices(const RObject& matrix, const char* name, size_t extent, const std::string& source) {
    const size_t value_count = matrix["x"].size();
    const bool is_compressed = !matrix.has_member(name);
    const RObject slot = matrix[is_compressed ? "p" : name];
    const Vector& numbers = slot.get_numbers();
    const auto is_in_range = [&](double number) {
        return number >= 0 && number < static_cast<double>(is_compressed ? value_count + 1 : extent);
    };
    Indices indices;
    if (std::ranges::all_of(numbers, is_in_range)) {
        if (!is_compressed) indices = Indices(numbers.begin(), numbers.end());
        if (is_compressed && numbers.size() == extent + 1 && std::ranges::is_sorted(numbers))
            for (size_t k = 0; k < extent; ++k) indices.resize(static_cast<size_t>(numbers[k + 1]), k);
    }
    if (indices.size() != value_count) throw InputError("{}: the sparse matrix has invalid indices.", source);
    return indices;
}

/// Returns a dense or sparse matrix in R's orientation: `samples` names its rows.
Assay read_r_matrix(const RObject& matrix, const std::string& source) {
    if (!is_sparse_matrix(matrix)) return {matrix.get_row_names(), matrix.get_column_names(), matrix.to_matrix()};
    Assay dense{matrix["Dimnames"].get_item(0).to_strings(), matrix["Dimnames"].get_item(1).to_strings()};
    const size_t row_count = dense.samples.size();
    const size_t column_count = dense.features.size();
    if (row_count == 0 ||
        matrix["Dim"].get_numbers() != Vector{static_cast<double>(row_count), static_cast<double>(column_count)})
        throw InputError("{}: the matrix needs both row and column names.", source);
    require_memory(2.0 * sizeof(double) * static_cast<double>(row_count * column_count), source);
    const Indices row_indices = read_sparse_indices(matrix, "i", row_count, source);
    const Indices column_indices = read_sparse_indices(matrix, "j", column_count, source);
    const RObject stored = matrix["x"];
    dense.values = Matrix(row_count, column_count);
    // Repeated triplets of a dgTMatrix add up.
    for (size_t k = 0; k < row_indices.size(); ++k)
        dense.values(row_indices[k], column_indices[k]) += stored.get_numbers()[k];
    return dense;
}

/// `with_members` also lists the tables inside a DGEList.
std::vector<RTable> find_r_tables(const FileSet& files, bool with_members = false) {
    constexpr size_t max_object_count = 10'000;  // references between environments may be cyclic
    std::vector<RTable> queue{{"", parse_r_bytes(files.read_bytes(0).view, files.source())}};
    std::vector<RTable> tables;
    for (size_t k = 0; k < queue.size(); ++k) {
        const RTable next = queue[k];
        const bool is_table = is_r_table(next.object);
        if (is_table) tables.push_back(next);
        if ((!is_table || (with_members && is_dge_list(next.object))) && next.object.is_list() &&
            std::count(next.name.begin(), next.name.end(), '$') < 3) {
            const Names names = next.object.get_item_names();
            for (size_t i = 0; i < next.object.size() && queue.size() < max_object_count; ++i) {
                const std::string name = names.empty() || names[i].empty() ? std::to_string(i + 1) : names[i];
                if (name.size() < 200)
                    queue.push_back({k == 0 ? name : next.name + "$" + name, next.object.get_item(i)});
            }
        }
    }
    if (tables.empty()) throw InputError("{}: it contains no matrix, data frame or ExpressionSet.", files.source());
    return tables;
}

RTable select_r_table(const FileSet& files, const std::string& requested) {
    const std::vector<RTable> tables = find_r_tables(files, !requested.empty());
    Indices matches =
        find_indices(tables.size(), [&](size_t k) { return requested.empty() || tables[k].name == requested; });
    if (matches.empty())
        matches = find_indices(tables.size(), [&](size_t k) { return tables[k].name.ends_with("$" + requested); });
    if (matches.size() != 1)
        throw InputError("{}: set `sheet` to the object to read: {}.", files.source(),
                         format_truncated_list(get_names(tables), 20));
    const RTable& table = tables[matches.front()];
    return {table.name.empty() ? files.source() : format_text("{}, object {}", files.source(), quote_cell(table.name)),
            table.object};
}

/// Writes columns as tab-separated text. Numbers round-trip exactly.
class RFrameWriter {
public:
    RFrameWriter(std::string source, const Names& row_names) : source_(std::move(source)) {
        if (!row_names.empty()) add_cells("row_names", row_names);
    }
    void add_cells(const std::string& name, const Names& cells) {
        if (lines_.empty()) lines_.resize(cells.size() + 1);
        if (cells.size() + 1 != lines_.size()) throw InputError("{}: its columns differ in length.", source_);
        const char* const tab = lines_[0].empty() ? "" : "\t";
        (lines_[0] += tab) += name.empty() ? "V" : escape_field(name);
        for (size_t i = 0; i < cells.size(); ++i) {
            (lines_[i + 1] += tab) += cells[i].empty() ? "NA" : escape_field(cells[i]);
            byte_count_ += cells[i].size() + 3;
        }
        require_memory(2.0 * byte_count_, source_);
    }
    void add_numbers(const std::string& name, Values numbers) {
        Names cells;
        for (const double number : numbers) cells.push_back(std::isnan(number) ? "" : format_text("{}", number));
        add_cells(name, cells);
    }
    /// Skips columns that are lists or matrices.
    void add_columns(const RObject& list) {
        const Names names = list.get_item_names();
        for (size_t j = 0; j < names.size(); ++j) {
            const RObject column = list.get_item(j);
            if (column.is_numeric() && !column.is_matrix()) add_numbers(names[j], column.get_numbers());
            if (column.is_text() && !column.is_matrix()) add_cells(names[j], column.to_strings());
        }
    }
    [[nodiscard]] TableText to_table_text() const {
        return {FileBytes(join_strings(lines_, "\n")), source_, Decimal::point};
    }

private:
    std::string source_;
    Names lines_;
    size_t byte_count_ = 0;
};

TableText format_r_table(const RTable& table) {
    const RObject& object = table.object;
    if (is_summarized_experiment(object)) {
        const RObject samples = object["colData"];
        RFrameWriter writer(table.name, samples["rownames"].to_strings());
        writer.add_columns(samples["listData"]);
        return writer.to_table_text();
    }
    if (is_sparse_matrix(object)) {
        const Assay dense = read_r_matrix(object, table.name);
        RFrameWriter writer(table.name, dense.samples);
        for (size_t j = 0; j < dense.features.size(); ++j)
            writer.add_numbers(dense.features[j], dense.values.column(j));
        return writer.to_table_text();
    }
    const RObject frame = is_expression_set(object) ? object["phenoData"]["data"]
                          : is_dge_list(object)     ? object["samples"]
                                                    : object;
    // Subsetting a data frame leaves row numbers as row names, which must not override an ID column.
    const bool numbered = !frame.is_matrix() && frame.get_attribute("row.names").is_numeric() && frame.size() > 0 &&
                          frame.get_item(0).is_text();
    RFrameWriter writer(table.name, numbered ? Names() : frame.get_row_names());
    if (!frame.is_matrix()) {
        writer.add_columns(frame);
        return writer.to_table_text();
    }
    const Names columns = frame.get_column_names();
    if (columns.empty()) throw InputError("{}: the matrix has no column names.", table.name);
    const size_t row_count = frame.size() / columns.size();
    const Names cells = frame.is_numeric() ? Names() : frame.to_strings();
    for (size_t j = 0; j < columns.size(); ++j) {
        if (frame.is_numeric())
            writer.add_numbers(columns[j], Values(frame.get_numbers()).subspan(j * row_count, row_count));
        else
            writer.add_cells(columns[j], {cells.begin() + j * row_count, cells.begin() + (j + 1) * row_count});
    }
    return writer.to_table_text();
}

/// Returns the container's matrix named `measure`, or its default matrix if `measure` is empty.
RObject select_container_matrix(const RTable& table, const std::string& measure, Names& notes) {
    if (is_dge_list(table.object)) return table.object["counts"];
    const bool expression_set = is_expression_set(table.object);
    const RObject matrices = expression_set ? table.object["assayData"] : table.object["assays"]["data"]["listData"];
    if (!measure.empty()) return matrices[measure];
    if (expression_set) return matrices["exprs"];
    if (const Names names = matrices.get_item_names(); names.size() > 1)
        notes.push_back(
            format_text("the first of its assays is read ({}); `measure` picks another", format_truncated_list(names)));
    return matrices.get_item(0);
}

Names get_experiment_features(const RObject& experiment) {
    if (!experiment.has_member("rowRanges")) return experiment["NAMES"].to_strings();
    const RObject ranges = experiment["rowRanges"];
    return ranges[ranges.has_member("partitioning") ? "partitioning" : "ranges"]["NAMES"].to_strings();
}
}  // namespace

bool is_r_data(const FileSet& files) {
    if (!files.is_single_file() || files.has_decimal_points()) return false;
    const std::string_view bytes = files.read_bytes(0).view;
    return is_r_file(files.source()) || bytes.starts_with("RDX2\n") || bytes.starts_with("RDX3\n") ||
           bytes.starts_with(std::string_view("X\n\0\0", 4)) || bytes.starts_with(std::string_view("B\n\3\0\0\0", 6));
}

Names list_r_tables(const FileSet& files) {
    return get_names(find_r_tables(files));
}

bool is_r_matrix(const FileSet& files, const std::string& object) {
    const RObject table = select_r_table(files, object).object;
    return table.is_matrix() ? table.is_numeric() : !table.inherits("data.frame");
}

TableText read_r_table_text(const FileSet& files, const std::string& object) {
    return format_r_table(select_r_table(files, object));
}

Measurements read_r_measurements(const FileSet& files, const AssayOptions& options) {
    const RTable table = select_r_table(files, options.sheet);
    const bool container = is_r_container(table.object);
    const std::string name = options.sheet.empty() ? get_base_name(files.source()) : options.sheet;
    if (!container && !is_sparse_matrix(table.object) &&
        (!table.object.is_matrix() || !table.object.is_numeric() ||
         has_clinical_columns(table.object.get_column_names(), options.clinical_columns))) {
        AssayOptions frame_options = options;
        frame_options.decimal = Decimal::point;
        const TableText text = format_r_table(table);
        Measurements frame = parse_matrix(find_table(text.bytes.view, text.source), std::move(frame_options));
        frame.metadata.file_name = name;
        return frame;
    }
    Measurements result{.metadata = {.file_name = name, .measure = container ? options.measure : ""}};
    if (is_dge_list(table.object)) result.metadata.scale = Scale::counts;
    const RObject matrix = container ? select_container_matrix(table, options.measure, result.notes) : table.object;
    Assay& assay = result.assay;
    assay = read_r_matrix(matrix, table.name);
    if (is_summarized_experiment(table.object)) {
        if (assay.samples.empty()) assay.samples = get_experiment_features(table.object);
        if (assay.features.empty()) assay.features = table.object["colData"]["rownames"].to_strings();
    }
    if (assay.samples.size() != assay.values.row_count() || assay.features.size() != assay.values.column_count())
        throw InputError("{}: the matrix needs both row and column names.", table.name);
    if (container || !options.samples_in_rows)
        assay = {std::move(assay.features), std::move(assay.samples), assay.values.transpose()};
    require_matrix_fits(assay.samples.size(), assay.features.size(), table.name);
    const Values values = assay.values.values();
    if (const size_t infinite_index =
            std::find_if(values.begin(), values.end(), [](double x) { return std::isinf(x); }) - values.begin();
        infinite_index < values.size())
        throw InputError("{}, {} in {}: {}", table.name,
                         quote_cell(assay.features[infinite_index / assay.samples.size()]),
                         quote_cell(assay.samples[infinite_index % assay.samples.size()]),
                         format_invalid_number_error(format_text("{}", values[infinite_index])));
    if (container) {
        const TableText samples = format_r_table(table);
        result.clinical = {parse_text_table(samples.bytes.view, samples.source, {.decimal = Decimal::point})};
    }
    return result;
}
}  // namespace progsig
