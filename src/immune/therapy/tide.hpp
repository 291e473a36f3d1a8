#pragma once
#include "immune/estimates.hpp"

namespace progsig {
/// TIDE's published model, whose genes are Entrez ids, or another of its form.
struct TideModel {
    Profiles signatures;       // Dysfunction and Exclusion; missing where a gene is not in one
    Profiles exclusion_cells;  // the cell types that exclude T cells: MDSC, CAF, TAM M2
    Profiles msi;              // the coefficients of MSI and MSS
    Profiles reference_sd;     // rows are cohorts: the standard deviation of the two signatures' correlations in each
    Names cytotoxic;           // CD8A, CD8B, GZMA, GZMB and PRF1
    GeneSets biomarkers;       // CD274, CD8, IFNG
    std::unordered_map<std::string, std::string> entrez_by_name;  // by upper-case symbol or Ensembl id
};

enum class TideCancer { other, melanoma, nsclc };

struct TideOptions {
    TideCancer cancer = TideCancer::other;
    bool pretreated = false;  // after earlier immunotherapy only exclusion counts
    double min_coverage = default_min_coverage;
};

/// TIDE (Jiang et al. 2018). Each gene is centred over the samples, unless the values are centred already. A sample's
/// correlations with the two signatures are divided by their standard deviation in a reference cohort, or in the input
/// if the model has none. Its TIDE score is its dysfunction if all five cytotoxic genes are above average, otherwise
/// its exclusion; below 0 predicts response. Diagnostics, each 0 or 1: ctl_high, responder, no_benefit.
[[nodiscard]] Estimates run_tide(const Transcriptome& expression, const TideModel& model,
                                 const TideOptions& options = {});
}  // namespace progsig
