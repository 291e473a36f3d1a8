#pragma once
#include "study/describe/describe.hpp"
#include "study/jobs/evaluate.hpp"

// The commands `immune`, `tide`, `cms`, `drugs` and `submap`, from input files to results. Each returns a table named
// after the command, with samples in rows for all but `submap`.
namespace progsig {
struct ExpressionInput {
    InputSource source;
    AssayInput input{.keep_unnamed = true};
};

struct ImmuneRequest {
    ExpressionInput expression;
    Names methods{"all"};
    CellOptions cells;
    bool diagnostics = false;
};
/// With several methods, failures are reported and the other methods still run; columns are named METHOD:MEASURE.
[[nodiscard]] Results estimate_cell_types(ImmuneRequest request, std::uint64_t seed);

[[nodiscard]] Results predict_immunotherapy(const ExpressionInput& file, const SampleMethod& tide);
[[nodiscard]] Results call_subtypes(const ExpressionInput& file, const SampleMethod& classifier);

struct DrugRequest {
    enum class OutputSelection { predictable, all, accuracy };
    ExpressionInput expression;
    DrugOptions drugs;
    OutputSelection output_selection = OutputSelection::predictable;
    double min_coverage = default_min_coverage;
};
[[nodiscard]] Results impute_drugs(const DrugRequest& request);

struct LabelledCohort {
    ExpressionInput expression;
    InputSource classes;
    std::string class_column;  // a column of `classes`
};
[[nodiscard]] Results map_cohort_subclasses(const LabelledCohort& cohort, const LabelledCohort& reference,
                                            const SubmapOptions& options);

struct DescribeRequest {
    EvaluateRequest scoring{.basis = EvaluateRequest::BasisOption::training, .needs_outcome = false};
    InputSource mrna;  // for a model that scores another assay
    InputSource methylation;
    DescribeOptions options;
};
/// Runs the describe stage for one cohort, scored by a saved model or by a column.
[[nodiscard]] Results describe_cohort(DescribeRequest request, std::uint64_t seed);

/// Reads a list of genes or miRNAs and maps ids to symbols.
[[nodiscard]] Names read_gene_symbols(const InputSource& input);
}  // namespace progsig
