#include "immune/cells/mcp_counter.hpp"

#include "stats/linear_algebra.hpp"

namespace progsig {
Estimates run_mcp_counter(const Transcriptome& expression, const GeneSets& markers, double min_coverage) {
    Estimates estimates(expression.samples(), get_names(markers));
    const auto sets = match_sets(expression.to_feature_names(markers), expression.assay().features);
    estimates.record_coverage(sets, "marker", min_coverage);
    for (size_t k = 0; k < sets.size(); ++k) {
        const Indices& members = sets[k].members;
        if (members.empty()) continue;
        const Vector means =
            multiply_matrix(expression.get_log2(members), Vector(members.size(), 1.0 / members.size()));
        std::copy(means.begin(), means.end(), estimates.values.values.column(k).begin());
    }
    return estimates;
}
}  // namespace progsig
