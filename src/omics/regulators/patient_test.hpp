#pragma once
#include "omics/enrichment.hpp"
#include "omics/unit_columns.hpp"

namespace progsig {
struct PatientTest {
    double mean_r = missing;      // the regulator's mean partial correlation with the pathway's genes
    double activity_r = missing;  // its partial correlation with the pathway's activity
    double p = missing;           // two-sided, for that one pair
};

/// Tests a regulator against a pathway under the null of permuted patients, which preserves the genes' correlation.
///
/// The mean correlation with a pathway's genes is the inner product with their mean unit residual, the pathway's
/// activity, so the permutation null depends only on that vector. Its values are replaced by their normal scores. The
/// permuted correlation with normal scores has Student's distribution however skewed or sparse the regulator is, so no
/// permutations are drawn.
class PatientTester {
public:
    /// `covariate_direction` is the covariate's unit residual, or empty. The arguments must outlive the tester.
    PatientTester(const UnitColumns& genes, const std::vector<MatchedSet>& pathways, Values covariate_direction);
    /// `self_index` is the regulator's index among the genes, or `invalid_index`; it is excluded from the pathway's
    /// activity.
    [[nodiscard]] PatientTest test_pathway(Values regulator, size_t pathway, size_t self_index) const;

private:
    struct Activity {
        Vector mean;
        Vector normal_scores;  // a unit residual; empty if the pathway's genes cancel out
    };
    [[nodiscard]] Activity compute_activity(const Indices& members) const;

    const UnitColumns& genes_;
    const std::vector<MatchedSet>& pathways_;
    Values covariate_direction_;
    std::vector<Activity> activities_;
};
}  // namespace progsig
