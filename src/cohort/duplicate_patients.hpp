#pragma once
#include "core/cohort.hpp"
#include "core/results.hpp"

namespace progsig {
/// Finds patients present in two cohorts, by global ID (TCGA barcode, GSM accession) or by matching expression, and
/// keeps each in one cohort, by priority: train, validate, test, then listing order. Throws InputError if a cohort
/// would have no patients left.
void drop_duplicate_patients(std::vector<Cohort>& cohorts, Results& results);
}  // namespace progsig
