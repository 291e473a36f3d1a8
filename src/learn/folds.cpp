#include "learn/folds.hpp"

#include <algorithm>

namespace progsig {
Indices Folds::get_held_out_indices(size_t fold) const {
    return find_indices(fold_indices.size(), [&](size_t i) { return fold_indices[i] == fold; });
}

Indices Folds::get_training_indices(size_t fold) const {
    return find_indices(fold_indices.size(), [&](size_t i) { return fold_indices[i] != fold; });
}

Folds make_folds(const Indices& classes, size_t fold_count, Random random) {
    Indices shuffled = random.draw_sample(classes.size(), classes.size());
    std::stable_sort(shuffled.begin(), shuffled.end(), [&](size_t a, size_t b) { return classes[a] < classes[b]; });
    Folds folds{std::min(fold_count, classes.size()), Indices(classes.size())};
    for (size_t k = 0; k < shuffled.size(); ++k) folds.fold_indices[shuffled[k]] = k % folds.fold_count;
    return folds;
}

Folds make_folds(const Survival& y, size_t fold_count, Random random) {
    Indices classes(y.size());
    for (size_t i = 0; i < y.size(); ++i) classes[i] = y.get_stratum(i) + (y.event[i] != 0 ? 0 : y.size());
    return make_folds(classes, fold_count, random);
}
}  // namespace progsig
