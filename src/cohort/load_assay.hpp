#pragma once
#include "core/results.hpp"
#include "io/assay_options.hpp"

// Loads a matrix, and the options for cleaning and normalising it.
namespace progsig {
/// Options for reading and cleaning a matrix.
struct AssayInput {
    enum class ScaleOption { detect, counts, linear, log2, centred };
    enum class Duplicates { highest, mean, sum };
    enum class Missing { automatic, median, zero, keep };

    AssayOptions format;
    ScaleOption scale = ScaleOption::detect;
    GeneNameMode gene_names = GeneNameMode::tidy;
    InputSource id_map;                           // a GEO platform annotation, a GTF file, or a table of IDs and names
    Duplicates duplicates = Duplicates::highest;  // how rows with one name are merged; `highest` compares their means
    Missing impute = Missing::automatic;          // `automatic` is zero for sequenced miRNAs, otherwise the median
    double max_missing = 0.2;   // a feature that is missing in a larger fraction of the samples is dropped
    bool keep_unnamed = false;  // keep a row with no identifiable gene under its ID: it still affects ranks

    /// Call once per command; all its matrices share the options.
    void declare_options(Options& options);
};

/// Selects features by gene biotype.
struct BiotypeFilter {
    Names biotypes;          // "protein_coding", "lncrna", "mirna", "pseudogene", "other"; empty = any
    InputSource annotation;  // a GTF file, a table or a resource; empty = the built-in gene table
};

/// Filtering, normalisation and log transform options. The defaults convert counts to log2(CPM + 1) and other linear
/// values to log2(x + 1), per sample, and leave log values unchanged.
struct PreparationOptions {
    enum class Normalise { automatic, none, cpm, tpm, tmm, quantile, scale };
    Normalise normalise = Normalise::automatic;
    InputSource lengths;  // in bases, for TPM from counts; empty = the resource gene_lengths
    bool log2 = true;
    double min_detected = 0;    // fraction of samples
    double min_mean = missing;  // of the prepared values
    BiotypeFilter biotype_filter;
};

/// Loads `source`, in any supported format and either orientation, as a clean samples x features matrix: unique sample
/// and feature names, no missing values (unless `impute` is `keep`), and untransformed values and sample names. Notes
/// on the interpretation go to section "data" of `results`, and dropped or imputed items to its table `excluded`.
/// Throws InputError if the input is unreadable, malformed, too large, or has no usable sample or feature.
[[nodiscard]] Assay load_assay(const InputSource& source, const AssayInput& input, Results& results);
}  // namespace progsig
