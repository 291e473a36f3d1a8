#include "results/summary.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/format.hpp"
#include "core/text.hpp"

namespace progsig {
std::string_view get_null_model_name(NullModel null_model) {
    constexpr std::array names{"shuffled outcomes", "shuffled outcomes, best of the grid",
                               "refits on shuffled outcomes", "random genes"};
    return names.at(std::to_underlying(null_model));
}

const PermutationTest* StudySummary::find_permutation_test(NullModel null_model) const {
    const auto match = std::ranges::find(permutation_tests, null_model, &PermutationTest::null_model);
    return match == permutation_tests.end() ? nullptr : &*match;
}

std::string format_cohort_aucs(std::span<const CohortAuc> aucs) {
    Names labels;
    for (const CohortAuc& auc : aucs)
        labels.push_back(format_text("{:.3f} in {} ({})", auc.value, auc.cohort, get_basis_name(auc.basis)));
    return join_strings(labels);
}
}  // namespace progsig
