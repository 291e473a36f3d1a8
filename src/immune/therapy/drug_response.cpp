#include "immune/therapy/drug_response.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "immune/therapy/kernel_ridge.hpp"
#include "omics/combat.hpp"
#include "stats/correlation_tests.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
constexpr size_t min_cell_lines = 10;

/// (Tumours, then cell lines) x cell lines: the mean product of two samples' genes, standardised by the cell lines.
Matrix compute_cell_line_kernel(Matrix merged, size_t tumour_count) {
    const size_t row_count = merged.row_count();
    Vector variances(merged.column_count());
    for (size_t g = 0; g < variances.size(); ++g) variances[g] = compute_variance(merged.column(g));
    const double min_variance = compute_quantile(variances, 0.2);
    size_t selected_count = 0;
    for (size_t g = 0; g < variances.size(); ++g) {
        // ComBat does not adjust a gene that is constant in a batch, so it would shift every tumour.
        if (variances[g] < min_variance || is_constant(merged.column(g).first(tumour_count))) continue;
        const Scaling scaling = compute_scaling(merged.column(g).subspan(tumour_count));
        for (size_t i = 0; i < row_count; ++i) merged(i, selected_count) = scaling.to_z_score(merged(i, g));
        ++selected_count;
    }
    if (selected_count == 0) throw InputError("no gene of the cell lines varies among the tumours");
    Matrix kernel(row_count, row_count - tumour_count);
    const double* genes = merged.values().data();
    parallel_for_blocks(kernel.column_count(), 256, [&](size_t begin, size_t end) {
        gemm(Transpose::no, Transpose::yes, row_count, end - begin, selected_count, 1.0 / selected_count, genes,
             row_count, genes + tumour_count + begin, row_count, 0.0, kernel.column(begin).data(), row_count);
    });
    return kernel;
}

DrugAccuracy compute_drug_accuracy(const RidgeFit& fit, Values responses) {
    const Vector observed = remove_missing_values(responses);
    if (observed.size() < min_cell_lines || is_constant(observed)) return {observed.size()};
    const Vector predicted = remove_missing_values(fit.loo_predictions);
    double sum_of_squares = 0;
    for (size_t k = 0; k < observed.size(); ++k) sum_of_squares += std::pow(observed[k] - predicted[k], 2);
    const TestResult test = run_pearson_test(predicted, observed);
    return {observed.size(), fit.penalty, test.effect,
            1 - sum_of_squares / (compute_variance(observed) * (observed.size() - 1)),
            test.effect > 0 ? test.p / 2 : 1 - test.p / 2};
}
}  // namespace

DrugResponses impute_drug_responses(const Transcriptome& expression, const DrugScreen& screen, double min_coverage) {
    const size_t tumour_count = expression.size();
    const size_t cell_line_count = screen.expression.samples.size();
    if (tumour_count < 3) throw InputError("merging tumours with cell lines needs at least three tumours");
    if (cell_line_count < min_cell_lines)
        throw InputError("{} cell lines have both expression and responses; at least {} are needed", cell_line_count,
                         min_cell_lines);
    DrugResponses result{Estimates(expression.samples(), screen.responses.features), {}};
    const Overlap overlap("cell-line", expression.find_columns(screen.expression.features));
    result.imputed.record_coverage(overlap.coverage, min_coverage);

    Indices batch(tumour_count, 0);
    batch.resize(tumour_count + cell_line_count, 1);
    Matrix stacked =
        stack_samples_above(screen.expression.values.select_columns(overlap.gene_indices), tumour_count,
                            overlap.column_indices, [&](const Indices& block) { return expression.get_log2(block); });
    const Matrix kernel = compute_cell_line_kernel(apply_combat(std::move(stacked), batch), tumour_count);
    Indices cell_line_rows = make_index_range(cell_line_count);
    for (size_t& row : cell_line_rows) row += tumour_count;
    // The kernel's diagonal is about 1, so a penalty is the ratio of noise variance to explained variance.
    const std::vector<RidgeFit> fits =
        fit_kernel_ridge(kernel.select_rows(cell_line_rows), screen.responses.values, {0.03, 0.1, 0.3, 1, 3, 10, 30});

    for (size_t d = 0; d < fits.size(); ++d) {
        result.accuracy.push_back(compute_drug_accuracy(fits[d], screen.responses.values.column(d)));
        if (std::isnan(result.accuracy.back().penalty)) continue;
        const Vector predicted = multiply_matrix(kernel, fits[d].weights);
        for (size_t i = 0; i < tumour_count; ++i) result.imputed.values.values(i, d) = fits[d].intercept + predicted[i];
    }
    return result;
}
}  // namespace progsig
