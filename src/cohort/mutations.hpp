#pragma once
#include <optional>

#include "core/assay.hpp"
#include "core/results.hpp"
#include "io/maf.hpp"

namespace progsig {
class Options;

struct BurdenOptions {
    double exome_mb = 38;
    double high_tmb = 10;
    InputSource sequenced_list;  // lists sequenced samples, so that those without calls are included

    [[nodiscard]] const char* classify_burden(double tmb) const { return tmb >= high_tmb ? "high" : "low"; }
};
void declare_options(Options& options, BurdenOptions& burden);

/// Tumour mutational burden of the sequenced samples, with the underlying calls if available.
struct Mutations {
    MutationCalls calls;
    Vector counts;  // one for each of calls.samples
    Vector tmb;     // per megabase

    /// Returns up to `max_count` genes, in descending order of how many of `samples` have a mutation in them.
    [[nodiscard]] Indices select_most_mutated_genes(const Indices& samples, size_t max_count) const;
    /// Samples x genes: 1 for a non-synonymous call, otherwise 0. A gene at `invalid_index` gives a column of zeros.
    [[nodiscard]] Matrix make_status_matrix(const Indices& genes) const;
};

/// Reads MAF files or directories, or one table with a row per sample and a column of burdens or counts. Returns
/// std::nullopt for any other table. Notes are prefixed with `label`.
[[nodiscard]] std::optional<Mutations> read_mutations(const InputSources& inputs, const BurdenOptions& options,
                                                      const std::string& label, Results& results);

/// Adds the tables `tmb`, `mutated_genes` and `oncoplot` for `samples`, and the Methods paragraph.
void describe_mutations(const Mutations& mutations, const Indices& samples, const BurdenOptions& options,
                        const std::string& cohort, Results& results);
}  // namespace progsig
