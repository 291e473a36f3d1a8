#pragma once
#include <memory>

#include "core/input_source.hpp"
#include "core/results.hpp"
#include "immune/estimates.hpp"

namespace progsig {
/// A reference-based method that computes measures per sample: cell types, TIDE's scores, subtypes.
struct SampleMethod {
    using Estimator = std::function<Estimates(const Transcriptome&)>;
    std::string name;
    Results::Method paragraph;
    InputSources resources;
    /// Reads the reference, once for any number of cohorts.
    std::function<Estimator()> load;
    bool fractions = false;  // a sample's measures add up to 1
    bool needs_tpm = false;  // it compares genes with each other, and counts are biased towards longer genes
};

/// The input of the methods: a matrix without its failed libraries, whose genes are matched by any synonym.
class TumourExpression {
public:
    /// `assay` must outlive this object. Excluded samples are recorded in `results`, under `label`. `is_count_derived`
    /// means that the values derive from read counts without gene length correction, as log2 CPM do.
    TumourExpression(const Assay& assay, std::string label, Results& results, bool all_aliases = false,
                     bool is_count_derived = false);
    [[nodiscard]] const Transcriptome& expression() const { return *expression_; }
    /// The same, but count-derived values are TPM if `method` needs it. They are converted once, with a note in
    /// `results`. Throws InputError if the gene lengths are not installed.
    [[nodiscard]] const Transcriptome& get_method_input(const SampleMethod& method, Results& results) const;

private:
    std::string label_;
    bool is_count_derived_;
    std::unique_ptr<Assay> filtered_assay_;  // a copy, made only if a sample is excluded
    std::unique_ptr<Transcriptome> expression_;
    mutable std::unique_ptr<Assay> tpm_;
    mutable std::unique_ptr<Transcriptome> tpm_expression_;
};

/// As require_resources(), but with a message of one line that holds no path, for a table of the report.
void require_installed_resources(const InputSources& sources);

/// Returns `citations`, followed by the citation of `reference` if it is a resource.
[[nodiscard]] Names append_resource_citation(const InputSource& reference, Names citations);

/// Adds the table `gene_coverage`, and warns in the report's `section` of
/// failed samples and of multi-gene sets with less than half of their genes measured.
void report_gene_coverage(const Estimates& estimates, const std::string& method, const std::string& cohort,
                          const char* section, Results& results);

/// The features of both, for the same samples.
[[nodiscard]] Assay concatenate_columns(Assay first, const Assay& second);
}  // namespace progsig
