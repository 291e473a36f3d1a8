#pragma once
#include <functional>

#include "omics/enrichment.hpp"

namespace progsig {
class Options;

struct RegulatorOptions {
    size_t permutation_count = 1000;  // random gene sets for every pair; up to ten times as many near the thresholds
    double score = 0.995;             // published_call requires |score| above this
    double fdr = 0.05;                // and the FDR below this
    double error_rate = 0.005;        // maximum rate of `call` among regulators unrelated to every pathway
    size_t min_genes = 3;             // a pathway with fewer measured genes is not tested
};
void declare_options(Options& options, RegulatorOptions& regulators);

struct RegulatorPair {
    double es = 0;  // enrichment of the pathway among the genes ranked by signed -log10 p with the regulator
    double nes = 0;
    double p = 1;                // against random gene sets
    double fdr = 1;              // Benjamini-Hochberg, over the regulator's pathways
    double score = 0;            // 1 - 2p, with the sign of es
    size_t draw_count = 0;       // random sets drawn
    size_t same_sign_count = 0;  // draws whose score has the sign of es: p >= 1 / (1 + this)
    double mean_r = 0;
    double activity_r = 0;
    double patient_p = 1;  // against permuted patients, times the number of pathways (Bonferroni)
    bool published_call = false;
    bool call = false;  // published_call, patient_p under the error rate, and activity_r of the sign of es
};

struct RegulatorScreen {
    Names regulators;                  // those tested, in their order
    Names untested;                    // constant, or wholly explained by purity
    std::vector<MatchedSet> pathways;  // those tested
    Names small_pathways;
    size_t gene_count = 0;             // ranked genes; the others are constant
    std::vector<RegulatorPair> pairs;  // regulators x pathways, row-major

    [[nodiscard]] std::span<const RegulatorPair> get_pairs(size_t regulator) const {
        return {pairs.data() + regulator * pathways.size(), pathways.size()};
    }
};

/// Regulators are tested in batches, each of which returns its pairs. A runner returns run_batch(0) ...
/// run_batch(count - 1), possibly from a cache; it must not run two batches concurrently.
using RegulatorBatch = std::function<std::vector<RegulatorPair>(size_t)>;
using RegulatorBatchRunner =
    std::function<std::vector<std::vector<RegulatorPair>>(size_t count, const RegulatorBatch& run_batch)>;

/// ImmLnc (Li et al. 2020) and ImmuMiRNA, with a second null that allows for co-expression. Both assays have the same
/// samples in the same order, on a log scale, without missing values. `purity` has one value per sample, or is empty.
/// A regulator that is also among the genes counts as uncorrelated with itself. Memory beyond the inputs is half their
/// size plus about 300 MB.
[[nodiscard]] RegulatorScreen screen_regulators(const Assay& regulators, const Assay& genes, const GeneSets& pathways,
                                                Values purity, const RegulatorOptions& options, std::uint64_t seed,
                                                const RegulatorBatchRunner& runner = {});
}  // namespace progsig
