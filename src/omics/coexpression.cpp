#include "omics/coexpression.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/parallel.hpp"
#include "omics/unit_columns.hpp"
#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace progsig {
void declare_options(Options& options, CoexpressionOptions& coexpression) {
    options.add_number("r", coexpression.r, "A partner's correlation must be above this", {0, 1});
    options.add_number("p", coexpression.p, "And its p-value below this", {0, 1});
    options.add_flag("negative", coexpression.negative, "Count correlations below -r too");
}

std::vector<Coexpression> find_coexpression_partners(const Assay& candidates, const Assay& partners,
                                                     const CoexpressionOptions& options) {
    const size_t sample_count = candidates.samples.size();
    if (sample_count < 4) throw InputError("co-expression needs at least 4 samples, and there are {}", sample_count);
    const double degrees_of_freedom = sample_count - 2.0;
    const double r_threshold = std::max(
        options.r, options.p > 0 ? std::sqrt(1 - compute_beta_quantile(options.p, degrees_of_freedom / 2, 0.5)) : 2);
    const UnitColumns unit_candidates(candidates.values);
    const UnitColumns unit_partners(partners.values);
    if (unit_partners.size() == 0) return {};
    const Indices self_indices = NameIndex(partners.features).find_each(candidates.features);
    const auto get_strength = [&](double r) { return options.negative ? std::abs(r) : r; };

    std::vector<Coexpression> matches(unit_candidates.size());
    parallel_for_blocks(unit_candidates.size(), 256, [&](size_t begin, size_t end) {
        std::vector<float> correlations((end - begin) * unit_partners.size());
        unit_partners.correlate(unit_partners.size(), unit_candidates, begin, end, correlations.data(),
                                unit_partners.size());
        for (size_t c = begin; c < end; ++c) {
            Coexpression& best =
                matches[c] = {.candidate_index = unit_candidates.source_indices()[c], .partner_index = invalid_index};
            double max_strength = -infinity;
            for (size_t j = 0; j < unit_partners.size(); ++j) {
                if (unit_partners.source_indices()[j] == self_indices[best.candidate_index]) continue;
                const double strength = get_strength(correlations[(c - begin) * unit_partners.size() + j]);
                best.partner_count += strength > r_threshold ? 1 : 0;
                if (strength <= max_strength) continue;
                max_strength = strength;
                best.partner_index = unit_partners.source_indices()[j];
            }
            if (best.partner_index == invalid_index) continue;
            best.r = compute_pearson_correlation(candidates.values.column(best.candidate_index),
                                                 partners.values.column(best.partner_index));
            best.p = compute_beta_cdf(std::max(0.0, 1 - best.r * best.r), degrees_of_freedom / 2, 0.5);
        }
    });
    std::erase_if(matches, [](const Coexpression& best) { return best.partner_index == invalid_index; });
    std::ranges::stable_sort(matches, std::greater(), [&](const Coexpression& best) { return get_strength(best.r); });
    return matches;
}
}  // namespace progsig
