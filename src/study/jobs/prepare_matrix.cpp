#include "study/jobs/prepare_matrix.hpp"

#include <cmath>

#include "cohort/sample_sheet.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "io/resources.hpp"

namespace progsig {
namespace {
/// A numeric variable gives one column; a categorical one gives an indicator for each level except the first.
void add_protected_columns(const ClinicalVariable& variable, const Names& samples, Matrix& columns) {
    for (size_t i = 0; i < samples.size(); ++i)
        if (std::isnan(variable.values[i]))
            throw InputError("sample '{}' has no value of '{}', which is to be protected", samples[i], variable.name);
    if (variable.levels.empty()) columns.append_column(variable.values);
    for (size_t level = 1; level < variable.levels.size(); ++level) {
        Vector indicators(samples.size());
        for (size_t i = 0; i < indicators.size(); ++i) indicators[i] = variable.values[i] == level ? 1 : 0;
        columns.append_column(indicators);
    }
}
}  // namespace

Assay prepare_matrix(const PrepareRequest& request, Results& results) {
    const AssaySource& source = request.source;
    if (source.files.empty()) throw InputError("specify the matrix to prepare");
    if (source.batch.empty() != request.samples.empty() || (source.batch.empty() && !request.protected_columns.empty()))
        throw InputError(
            "--batch and --protect refer to columns of --samples: specify --samples together with --batch");
    std::vector<Assay> assays;
    Names labels;
    for (const InputSource& input : source.files) {
        labels.push_back(get_resource_label(input));
        assays.push_back(
            prepare_assay(load_assay(input, source.input, results), source.preparation, labels.back(), results));
    }
    const std::string label = join_strings(labels, " and ");
    Assay assay =
        assays.size() == 1 ? std::move(assays.front()) : merge_batches(std::move(assays), labels, label, results);
    if (source.batch.empty()) return assay;
    const TextTable samples =
        read_clinical_sample_sheet(assay.samples, {request.samples}, {.expression = source}).clinical;
    Matrix protected_design;

    if (!request.protected_columns.empty())
        for (const ClinicalVariable& variable :
             read_clinical_variables(samples, request.protected_columns, {results, label}))
            add_protected_columns(variable, assay.samples, protected_design);
    return correct_batch_effects(std::move(assay), samples.get_column(source.batch), protected_design, label, results);
}
}  // namespace progsig
