#include "study/discover/purity.hpp"

#include "cohort/lookup.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "io/resources.hpp"
#include "io/sample_ids.hpp"
#include "io/text_table.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
const TextColumn& find_purity_column(const TextTable& table, const TextColumn& ids) {
    if (const TextColumn* named_column = table.find_any_column({"purity", "tumour_purity", "TumorPurity"}))
        return *named_column;
    if (const TextColumn* value_column = table.find_value_column(ids)) return *value_column;
    throw InputError("{}: expected the samples in the first column and a column `purity`. The columns are {}",
                     table.source, format_truncated_list(get_names(table.columns)));
}

Vector read_purity_table(const InputSource& input, const Names& samples) {
    const TextTable table = read_text_table(input);
    const TextColumn& ids = table.find_id_column_or_first({"sample", "sample_id", "id"});
    const Vector file_values = find_purity_column(table, ids).parse_numbers();
    Vector purity;
    purity.reserve(samples.size());
    for (const size_t row : match_samples(samples, ids.cells))
        purity.push_back(row == invalid_index ? missing : file_values[row]);
    if (remove_missing_values(purity).empty())
        throw InputError("{}: no purity value matches the samples, whose ids include {}. Column {} contains {}", input,
                         format_truncated_list(samples, 3), quote_cell(ids.name), format_truncated_list(ids.cells, 3));
    return purity;
}
}  // namespace

void PuritySource::declare_options(Options& options) {
    options.add_file_or_keyword(
        "purity", source, {"estimate", "markers", "none"},
        "Tumour purity to adjust for: a table by sample, ESTIMATE's, or a proxy from built-in markers");
    estimate.declare_options(options);
}

PurityCovariate PuritySource::compute_purity(const Cohort& cohort, const Assay& genes) const {
    if (!variable_name.empty()) {
        const ClinicalVariable& variable = get_clinical_variable(cohort, variable_name);
        if (!variable.levels.empty())
            throw InputError("'{}' (purity_trait) is categorical, but purity must be numeric", variable_name);
        return {align_variable_to_samples(cohort, variable, genes.samples),
                format_text("the trait '{}'", variable_name)};
    }
    if (source == "none") return {};
    if (source == "markers") return {compute_marker_purity(genes), "a proxy from leukocyte and fibroblast markers"};
    if (source == "estimate")
        return {progsig::compute_estimate_scores(genes, estimate.load_reference()).purity,
                "ESTIMATE's, a proxy on platforms other than Affymetrix"};
    return {read_purity_table(source, genes.samples), "from " + get_resource_label(source)};
}
}  // namespace progsig
