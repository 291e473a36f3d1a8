#pragma once
#include "validation/validation_context.hpp"

namespace progsig {
struct PublishedSignature {
    std::string name;
    Names genes;
    Vector coefficients;  // a positive one means a worse outcome
    Names trained_on;     // cohorts
};

/// A table with a row for each gene of each signature: name, gene, coefficient and, optionally, trained_on (cohort
/// names with semicolons or commas between them). Throws InputError.
[[nodiscard]] std::vector<PublishedSignature> read_published_signatures(const InputSource& input);

/// Compares the score with each signature in the options' file, in every cohort with follow-up.
[[nodiscard]] Results compare_published_signatures(const ValidationContext& context);
}  // namespace progsig
