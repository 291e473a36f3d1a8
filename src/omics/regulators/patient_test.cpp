#include "omics/regulators/patient_test.hpp"

#include <algorithm>

#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace progsig {
PatientTester::PatientTester(const UnitColumns& genes, const std::vector<MatchedSet>& pathways,
                             Values covariate_direction)
    : genes_(genes), pathways_(pathways), covariate_direction_(covariate_direction) {
    for (const MatchedSet& pathway : pathways) activities_.push_back(compute_activity(pathway.members));
}

PatientTester::Activity PatientTester::compute_activity(const Indices& members) const {
    const size_t patient_count = genes_.column(0).size();
    Activity activity{.mean = Vector(patient_count)};
    for (const size_t gene : members)
        for (size_t i = 0; i < patient_count; ++i) activity.mean[i] += genes_.column(gene)[i];
    for (double& value : activity.mean) value /= std::max<size_t>(1, members.size());
    for (const double rank : compute_ranks(activity.mean))
        activity.normal_scores.push_back(
            compute_normal_quantile((rank - 0.375) / (patient_count + 0.25)));  // Blom's scores
    if (!to_unit_residual(activity.normal_scores, covariate_direction_)) activity.normal_scores.clear();
    return activity;
}

PatientTest PatientTester::test_pathway(Values regulator, size_t pathway, size_t self_index) const {
    const auto test_activity = [&](const Activity& activity) -> PatientTest {
        if (activity.normal_scores.empty()) return {};
        const double r = std::clamp(compute_dot_product(regulator, activity.normal_scores), -1.0, 1.0);
        const double degrees_of_freedom = regulator.size() - (covariate_direction_.empty() ? 2.0 : 3.0);
        return {compute_dot_product(regulator, activity.mean), r,
                compute_beta_cdf(1 - r * r, degrees_of_freedom / 2, 0.5)};
    };
    if (!std::ranges::binary_search(pathways_[pathway].members, self_index)) return test_activity(activities_[pathway]);
    Indices other_members = pathways_[pathway].members;
    std::erase(other_members, self_index);
    return test_activity(compute_activity(other_members));
}
}  // namespace progsig
