#pragma once
#include "core/assay.hpp"
#include "interpret/inference.hpp"

namespace progsig {
/// Returns the index of each feature that is an outcome, a covariate or a model's output rather than a measurement, in
/// ascending order. The values are evidence only if `has_samples_in_rows`: other tables rarely have clinical variables.
[[nodiscard]] std::vector<Inference<size_t>> infer_clinical_features(const Assay& assay, bool has_samples_in_rows);

/// True if most of `names` are probe IDs of Affymetrix, Illumina or Agilent arrays.
[[nodiscard]] bool are_probe_ids(const Names& names);
}  // namespace progsig
