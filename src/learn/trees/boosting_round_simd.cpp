#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstring>

#include "learn/trees/boosting_round.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learn/trees/boosting_round_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace progsig::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;
using std::int32_t;
using std::uint8_t;
using Ints = hn::CappedTag<int32_t, BoostingRound::max_tree_count>;
using Floats = hn::RebindToFloat<Ints>;
template <class Number>
using PerTree = std::array<Number, BoostingRound::max_tree_count>;

// A row's word packs its rounded residual (high bits) and a count of 1 (low bits): one exact addition sums both.
constexpr int count_bits = BinnedFeature::run_bits;
constexpr int32_t count_mask = (1 << count_bits) - 1;
constexpr float max_residual = (1 << (31 - 2 * count_bits)) - 1;
// A gain's lowest bits are replaced by its cut. Positive floats order as integers, so one maximum finds both.
constexpr int32_t cut_mask = 0xff;
constexpr uint8_t out_of_bag = 0x80;  // a flag bit in a row's leaf index
// A leaf of early deaths expects almost no event, and its Newton step would overshoot without bound.
constexpr float max_leaf_step = 20;

/// A round's residuals in fixed point.
struct Residuals {
    std::vector<int32_t> words;
    std::vector<int32_t> observed;
    std::vector<int32_t> expected;
    float rounded_scale = 1;
    float expected_scale = 1;

    explicit Residuals(const BoostingRound& round)
        : words(round.event.size()), observed(round.event.begin(), round.event.end()), expected(round.event.size()) {
        float max_expected = 1;
        int32_t event_count = 1;
        for (size_t i = 0; i < words.size(); ++i) {
            max_expected = round.expected[i] > max_expected ? round.expected[i] : max_expected;
            event_count += round.event[i];
        }
        rounded_scale = max_residual / max_expected;
        expected_scale = 0x1p30F / static_cast<float>(event_count);  // the expected events sum to the observed ones
        for (size_t i = 0; i < words.size(); ++i) {
            const float scaled = (static_cast<float>(round.event[i]) - round.expected[i]) * rounded_scale;
            words[i] = static_cast<int32_t>(scaled + std::copysign(0.5F, scaled)) * (1 << count_bits) + 1;
            expected[i] = static_cast<int32_t>(round.expected[i] * expected_scale);
        }
    }
};

/// Sums over the rows of a leaf that are in the bag.
struct LeafSums {
    int32_t row_count = 0;
    int32_t residual = 0;
    int32_t observed = 0;
    int32_t expected = 0;
};

/// A leaf and its best split.
struct Leaf : LeafSums {
    float gain = 0;
    int32_t feature = 0;
    int32_t cut = 0;
    std::uint32_t node = 0;
};

/// One tree as it grows. Split number s moves rows from the leaf `parent` to the new leaf s.
struct GrowingTree {
    std::vector<uint8_t> leaf_indices;  // one per row
    std::vector<Leaf> leaves;
    size_t parent = 0;
    std::vector<TreeScorer::Node> nodes;
    std::vector<float> gains;

    void reset_tree(const BoostingRound& round, Random& random) {
        const size_t row_count = round.event.size();
        leaf_indices.resize((row_count + 7) / 8 * 8);
        for (size_t i = 0; i < row_count; i += 8) {
            const std::uint64_t random_bits = random.draw_bits();
            std::memcpy(&leaf_indices[i], &random_bits, sizeof random_bits);
        }
        leaf_indices.resize(row_count);
        const auto last_in_bag = static_cast<uint8_t>(std::lround(round.options.bag_fraction * 256) - 1);
        uint8_t* HWY_RESTRICT leaf = leaf_indices.data();
        const uint8_t* HWY_RESTRICT training = round.training.data();
        for (size_t i = 0; i < row_count; ++i) leaf[i] = ((leaf[i] <= last_in_bag) & training[i]) != 0 ? 0 : out_of_bag;
        leaves.assign(round.options.split_count + 1, {});
        parent = 0;
        nodes.reserve(2 * leaves.size());
        gains.reserve(2 * leaves.size());
        nodes.assign(1, {});
        gains.assign(1, 0);
    }

    /// Sets the sums of the newest leaf, and subtracts them from its parent.
    void set_leaf_sums(size_t new_leaf, const LeafSums& sums) {
        static_cast<LeafSums&>(leaves[new_leaf]) = sums;
        if (new_leaf == 0) return;
        leaves[parent].row_count -= sums.row_count;
        leaves[parent].residual -= sums.residual;
        leaves[parent].observed -= sums.observed;
        leaves[parent].expected -= sums.expected;
    }

    void split_best_leaf(uint8_t new_leaf, const BoostingRound& round, const Residuals& residuals) {
        parent = std::ranges::max_element(leaves, {}, &Leaf::gain) - leaves.begin();
        const Leaf parent_leaf = leaves[parent];
        if (parent_leaf.gain <= 0) return;
        const BinnedFeature& feature = round.features[parent_leaf.feature];
        uint8_t* HWY_RESTRICT leaf = leaf_indices.data();
        const uint8_t* HWY_RESTRICT bins = feature.bins.data();
        const auto parent_index = static_cast<uint8_t>(parent);
        const auto cut = static_cast<uint8_t>(parent_leaf.cut);
        for (size_t i = 0, row_count = leaf_indices.size(); i < row_count; ++i) {
            const bool goes_right = (static_cast<uint8_t>(leaf[i] & ~out_of_bag) == parent_index) & (bins[i] > cut);
            leaf[i] ^= goes_right ? parent_index ^ new_leaf : 0;
        }
        const auto left = static_cast<std::uint32_t>(nodes.size());
        leaves[new_leaf].node = left + 1;
        leaves[parent].node = left;
        nodes[parent_leaf.node] = {parent_leaf.feature, left, feature.thresholds[cut]};
        gains[parent_leaf.node] = parent_leaf.gain / (residuals.rounded_scale * residuals.rounded_scale);
        nodes.resize(left + 2);
        gains.resize(left + 2);
    }

    void add_to_scores(std::span<float> scores, double rate, const Residuals& residuals) {
        if (nodes.size() == 1) return;
        for (size_t leaf_index = 0; leaf_index < leaves.size() && leaves[leaf_index].row_count > 0; ++leaf_index) {
            const float expected = static_cast<float>(leaves[leaf_index].expected) / residuals.expected_scale;
            const float step = expected > 0 ? static_cast<float>(leaves[leaf_index].observed) / expected - 1 : 0;
            const float value = static_cast<float>(rate) * std::min(step, max_leaf_step);
            nodes[leaves[leaf_index].node].value = value;
            const auto bits = std::bit_cast<int32_t>(value);
            float* HWY_RESTRICT score = scores.data();
            const uint8_t* HWY_RESTRICT leaf = leaf_indices.data();
            for (size_t i = 0; i < scores.size(); ++i) {
                const bool is_in_leaf = static_cast<uint8_t>(leaf[i] & ~out_of_bag) == static_cast<uint8_t>(leaf_index);
                score[i] += std::bit_cast<float>(bits & (is_in_leaf ? -1 : 0));
            }
        }
    }

    void append_to(BoostedTrees& output_trees) const {
        output_trees.scorer.add_tree(nodes);
        append(output_trees.gains, gains);
    }
};

/// The search for the best cut in one leaf of each tree. SIMD vectors are only locals, as scalable ones require.
struct LeafSearch {
    PerTree<float> row_count{};
    PerTree<float> mean{};
    PerTree<int32_t> best{};  // gain and cut
    PerTree<int32_t> feature{};

    void set_leaf(size_t lane, const Leaf& leaf) {
        row_count[lane] = static_cast<float>(leaf.row_count);
        mean[lane] = static_cast<float>(leaf.residual) / static_cast<float>(std::max(leaf.row_count, 1));
    }

    /// With l of the n rows on the left, their residuals summing to s: gain / n = (s - l mean)^2 / (l (n - l)).
    [[nodiscard]] HWY_INLINE hn::Vec<Ints> compute_gain(hn::Vec<Ints> left_count, hn::Vec<Ints> left_sum,
                                                        hn::Vec<Floats> min_leaf_size, int32_t cut) const {
        const Floats df;
        const Ints di;
        const auto left = hn::ConvertTo(df, left_count);
        const auto right = hn::Sub(hn::LoadU(df, row_count.data()), left);
        const auto deviation = hn::Sub(hn::ConvertTo(df, left_sum), hn::Mul(left, hn::LoadU(df, mean.data())));
        const auto gain = hn::IfThenElseZero(hn::Ge(hn::Min(left, right), min_leaf_size),
                                             hn::Div(hn::Mul(deviation, deviation), hn::Mul(left, right)));
        return hn::Or(hn::And(hn::BitCast(di, gain), hn::Set(di, ~cut_mask)), hn::Set(di, cut));
    }

    HWY_INLINE void update_best(hn::Vec<Ints> candidate, size_t feature_index) {
        const Ints di;
        const auto current_best = hn::LoadU(di, best.data());
        const auto feature_indices = hn::Set(di, static_cast<int32_t>(feature_index));
        hn::StoreU(hn::IfThenElse(hn::Gt(candidate, current_best), feature_indices, hn::LoadU(di, feature.data())), di,
                   feature.data());
        hn::StoreU(hn::Max(candidate, current_best), di, best.data());
    }

    void write_best_split(size_t lane, Leaf& leaf) const {
        leaf.gain = std::bit_cast<float>(best[lane] & ~cut_mask) * row_count[lane];
        leaf.cut = best[lane] & cut_mask;
        leaf.feature = feature[lane];
    }
};

/// Finds the best splits of as many trees as there are lanes. Only the newest leaf's histogram is summed from the
/// rows; its sibling's is obtained by subtraction from the parent's.
class SplitFinder {
public:
    SplitFinder(const BoostingRound& round, const Residuals& residuals, Random& random)
        : round_(round),
          residuals_(residuals),
          // A new random order each round, so that ties do not favour any column.
          feature_order_(random.draw_sample(round.features.size(), round.features.size())),
          members_(round.event.size()),
          words_(hwy::AllocateAligned<int32_t>(round.event.size() * hn::Lanes(Ints()))),
          cached_leaf_count_(std::max<size_t>(round.options.split_count - 1, 1)) {
        size_t run_count = 1;
        for (const BinnedFeature& feature : round.features) run_count += feature.grids[round.grid_index].size();
        histograms_ = hwy::AllocateAligned<int32_t>(run_count * cached_leaf_count_ * hn::Lanes(Ints()));
        if (!words_ || !histograms_) throw std::bad_alloc();
    }

    /// Loads leaf `new_leaf` of each tree and sets that leaf's sums. words_[row][lane] is then the row's packed word
    /// if it is in the bag and in that leaf of the lane's tree, and else 0.
    void load_leaf(std::span<GrowingTree> trees, size_t new_leaf) {
        const Ints di;
        const auto lane_bits = hn::LoadU(di, mark_members(trees, static_cast<uint8_t>(new_leaf)).data());
        const std::uint16_t* HWY_RESTRICT members = members_.data();
        const int32_t* HWY_RESTRICT row_words = residuals_.words.data();
        const int32_t* HWY_RESTRICT row_observed = residuals_.observed.data();
        const int32_t* HWY_RESTRICT row_expected = residuals_.expected.data();
        int32_t* HWY_RESTRICT words = words_.get();
        auto row_count = hn::Zero(di), residual = row_count, observed = row_count, expected = row_count;
        for (size_t i = 0; i < members_.size();) {
            auto packed = hn::Zero(di);
            for (const size_t end = std::min(i + count_mask, members_.size()); i < end; ++i) {
                const auto is_in_leaf = hn::TestBit(hn::Set(di, members[i]), lane_bits);
                const auto word = hn::IfThenElseZero(is_in_leaf, hn::Set(di, row_words[i]));
                hn::Store(word, di, words + i * hn::Lanes(di));
                packed = hn::Add(packed, word);
                observed = hn::Add(observed, hn::IfThenElseZero(is_in_leaf, hn::Set(di, row_observed[i])));
                expected = hn::Add(expected, hn::IfThenElseZero(is_in_leaf, hn::Set(di, row_expected[i])));
            }
            row_count = hn::Add(row_count, hn::And(packed, hn::Set(di, count_mask)));
            residual = hn::Add(residual, hn::ShiftRight<count_bits>(packed));
        }
        std::array<PerTree<int32_t>, 4> sums{};
        hn::StoreU(row_count, di, sums[0].data());
        hn::StoreU(residual, di, sums[1].data());
        hn::StoreU(observed, di, sums[2].data());
        hn::StoreU(expected, di, sums[3].data());
        for (size_t lane = 0; lane < trees.size(); ++lane)
            trees[lane].set_leaf_sums(new_leaf, {sums[0][lane], sums[1][lane], sums[2][lane], sums[3][lane]});
    }

    /// Finds the best splits of the loaded leaf and of its sibling.
    void find_best_splits(std::span<GrowingTree> trees, size_t new_leaf) {
        LeafSearch newest;
        LeafSearch sibling;
        PerTree<int32_t> parents{};
        for (size_t lane = 0; lane < trees.size(); ++lane) {
            parents[lane] = static_cast<int32_t>(trees[lane].parent);
            newest.set_leaf(lane, trees[lane].leaves[new_leaf]);
            sibling.set_leaf(lane, trees[lane].leaves[trees[lane].parent]);
        }
        if (new_leaf == 0)
            scan_features<true>(new_leaf, parents, newest, sibling);
        else
            scan_features<false>(new_leaf, parents, newest, sibling);
        for (size_t lane = 0; lane < trees.size(); ++lane) {
            newest.write_best_split(lane, trees[lane].leaves[new_leaf]);
            if (new_leaf > 0) sibling.write_best_split(lane, trees[lane].leaves[trees[lane].parent]);
        }
    }

private:
    /// Sets a bit in members_[row] for each tree that has the row in its bag and in that leaf. Returns each lane's bit.
    PerTree<int32_t> mark_members(std::span<const GrowingTree> trees, uint8_t leaf_index) {
        std::ranges::fill(members_, 0);
        std::uint16_t* HWY_RESTRICT members = members_.data();
        for (size_t lane = 0; lane < trees.size(); ++lane) {
            const uint8_t* HWY_RESTRICT leaf = trees[lane].leaf_indices.data();
            const auto bit = static_cast<std::uint16_t>(1U << lane);
            for (size_t i = 0, row_count = members_.size(); i < row_count; ++i)
                members[i] |= leaf[i] == leaf_index ? bit : 0;
        }
        PerTree<int32_t> bits{};
        for (size_t lane = 0; lane < bits.size(); ++lane) bits[lane] = 1 << lane;
        return bits;
    }

    static HWY_INLINE hn::Vec<Ints> sum_words(const int32_t* words, const std::uint32_t* row,
                                              const std::uint32_t* end) {
        const Ints di;
        const size_t lane_count = hn::Lanes(di);
        auto sum = hn::Zero(di);
        for (; row + 6 <= end; row += 6)
            for (size_t k = 0; k < 6; ++k) sum = hn::Add(sum, hn::Load(di, words + row[k] * lane_count));
        for (; row < end; ++row) sum = hn::Add(sum, hn::Load(di, words + *row * lane_count));
        return sum;
    }

    template <bool IsRoot>
    void scan_features(size_t new_leaf, const PerTree<int32_t>& parents, LeafSearch& newest, LeafSearch& sibling) {
        const Ints di;
        const size_t lane_count = hn::Lanes(di);
        const size_t cached_leaf_count = cached_leaf_count_;
        const auto min_leaf_size = hn::Set(Floats(), static_cast<float>(round_.options.leaf_size));
        const auto parent = hn::LoadU(di, parents.data());
        const auto count_masks = hn::Set(di, count_mask);
        const int32_t* words = words_.get();
        int32_t* histogram = histograms_.get();  // [run][leaf][lane]
        for (const size_t j : feature_order_) {
            const std::uint32_t* order = round_.features[j].order.data();
            auto row_count = hn::Zero(di), sum = row_count, best = row_count;
            auto sibling_row_count = row_count, sibling_sum = row_count, sibling_best = row_count;
            std::uint32_t begin = 0;
            for (const BinnedFeature::Run run : round_.features[j].grids[round_.grid_index]) {
                const auto word = sum_words(words, order + begin, order + run.end);
                begin = run.end;
                row_count = hn::Add(row_count, hn::And(word, count_masks));
                sum = hn::Add(sum, hn::ShiftRight<count_bits>(word));
                if (run.cut != BinnedFeature::no_cut)
                    best = hn::Max(best, newest.compute_gain(row_count, sum, min_leaf_size, run.cut));
                if constexpr (!IsRoot) {
                    auto sibling_word = hn::Zero(di);
                    for (size_t leaf = 0; leaf < new_leaf; ++leaf) {
                        const auto is_parent = hn::Eq(parent, hn::Set(di, static_cast<int32_t>(leaf)));
                        const auto remainder =
                            hn::Sub(hn::Load(di, histogram + leaf * lane_count), hn::IfThenElseZero(is_parent, word));
                        if (new_leaf < cached_leaf_count) hn::Store(remainder, di, histogram + leaf * lane_count);
                        sibling_word = hn::Or(sibling_word, hn::IfThenElseZero(is_parent, remainder));
                    }
                    sibling_row_count = hn::Add(sibling_row_count, hn::And(sibling_word, count_masks));
                    sibling_sum = hn::Add(sibling_sum, hn::ShiftRight<count_bits>(sibling_word));
                    if (run.cut != BinnedFeature::no_cut)
                        sibling_best = hn::Max(
                            sibling_best, sibling.compute_gain(sibling_row_count, sibling_sum, min_leaf_size, run.cut));
                }
                if (new_leaf < cached_leaf_count) hn::Store(word, di, histogram + new_leaf * lane_count);
                histogram += cached_leaf_count * lane_count;
            }
            newest.update_best(best, j);
            if constexpr (!IsRoot) sibling.update_best(sibling_best, j);
        }
    }

    const BoostingRound& round_;
    const Residuals& residuals_;
    Indices feature_order_;
    std::vector<std::uint16_t> members_;
    hwy::AlignedFreeUniquePtr<int32_t[]> words_;
    size_t cached_leaf_count_;  // leaves whose histogram a later search may need
    hwy::AlignedFreeUniquePtr<int32_t[]> histograms_;
};

void grow_round_in_lanes(const BoostingRound& round, Random& random, std::span<float> scores,
                         BoostedTrees* output_trees) {
    const Residuals residuals(round);
    SplitFinder finder(round, residuals, random);
    std::vector<GrowingTree> lane_trees(hn::Lanes(Ints()));
    for (size_t grown_count = 0; grown_count < round.tree_count; grown_count += lane_trees.size()) {
        const std::span trees(lane_trees.data(), std::min(lane_trees.size(), round.tree_count - grown_count));
        for (GrowingTree& tree : trees) tree.reset_tree(round, random);
        finder.load_leaf(trees, 0);
        for (size_t split = 1; split <= round.options.split_count; ++split) {
            finder.find_best_splits(trees, split - 1);
            for (GrowingTree& tree : trees) tree.split_best_leaf(static_cast<uint8_t>(split), round, residuals);
            finder.load_leaf(trees, split);
        }
        for (GrowingTree& tree : trees) {
            tree.add_to_scores(scores, round.options.learning_rate, residuals);
            if (output_trees != nullptr) tree.append_to(*output_trees);
        }
    }
}
}  // namespace
}  // namespace progsig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace progsig {
HWY_EXPORT(grow_round_in_lanes);

void grow_boosting_round(const BoostingRound& round, Random& random, std::span<float> scores,
                         BoostedTrees* output_trees) {
    HWY_DYNAMIC_DISPATCH(grow_round_in_lanes)(round, random, scores, output_trees);
}
}  // namespace progsig
#endif
