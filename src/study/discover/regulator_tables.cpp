#include "study/discover/regulator_tables.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/parallel.hpp"
#include "results/tables/discovery.hpp"

namespace progsig {
Table make_regulator_pairs_table(const RegulatorScreen& screen, bool include_all_pairs) {
    TypedTable table(schema::regulators);
    for (size_t r = 0; r < screen.regulators.size(); ++r)
        for (size_t k = 0; k < screen.pathways.size(); ++k)
            if (const RegulatorPair& pair = screen.get_pairs(r)[k]; include_all_pairs || pair.published_call)
                table.add_row({screen.regulators[r], screen.pathways[k].name, pair.es, pair.p, pair.fdr, pair.score,
                               pair.published_call, pair.call, pair.nes, pair.mean_r, pair.activity_r, pair.patient_p});
    return table;
}

Table make_regulator_calls_table(const RegulatorScreen& screen) {
    const auto make_sort_key = [](const RegulatorPair& pair) {
        return std::tuple(!pair.call, !pair.published_call,
                          std::isnan(pair.activity_r) ? 0 : -std::abs(pair.activity_r));
    };
    const auto find_best_pair = [&](size_t r) {
        return std::ranges::min_element(screen.get_pairs(r), {}, make_sort_key);
    };
    const auto sort_keys =
        parallel_map(screen.regulators.size(), [&](size_t r) { return make_sort_key(*find_best_pair(r)); });
    Indices order = make_index_range(screen.regulators.size());
    std::ranges::stable_sort(order, {}, [&](size_t r) { return sort_keys[r]; });
    TypedTable table(schema::regulator_calls);
    for (const size_t r : order) {
        const auto pairs = screen.get_pairs(r);
        const auto best = find_best_pair(r);
        table.add_row({screen.regulators[r], std::ranges::count_if(pairs, &RegulatorPair::call),
                       std::ranges::count_if(pairs, &RegulatorPair::published_call),
                       screen.pathways[best - pairs.begin()].name, best->nes, best->activity_r, best->patient_p});
    }
    return table;
}

Table make_regulator_pathways_table(const RegulatorScreen& screen) {
    TypedTable table(schema::regulator_pathways);
    for (size_t k = 0; k < screen.pathways.size(); ++k) {
        size_t positive_count = 0;
        size_t negative_count = 0;
        size_t published_count = 0;
        for (size_t r = 0; r < screen.regulators.size(); ++r) {
            const RegulatorPair& pair = screen.get_pairs(r)[k];
            (pair.es > 0 ? positive_count : negative_count) += pair.call ? 1 : 0;
            published_count += pair.published_call ? 1 : 0;
        }
        const MatchedSet& pathway = screen.pathways[k];
        table.add_row({pathway.name, pathway.listed_count, pathway.members.size(), positive_count, negative_count,
                       published_count});
    }
    return table;
}
}  // namespace progsig
