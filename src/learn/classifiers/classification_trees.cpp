#include <algorithm>

#include "learn/classifiers/classifier.hpp"
#include "learn/trees/forest.hpp"
#include "learn/trees/threshold.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// The features with each value replaced by its dense rank, so that no node needs a sort.
class RankedFeatures {
public:
    explicit RankedFeatures(const LabelledSet& data)
        : case_count(static_cast<size_t>(compute_sum(data.is_case))),
          unique_values_(data.x.column_count()),
          ranks_(compute_dense_ranks(data.x), argsort_descending(data.is_case)) {}

    /// The cases come first.
    [[nodiscard]] const FloatColumns& ranks() const { return ranks_; }

    /// Converts thresholds between ranks to thresholds between values.
    [[nodiscard]] TreeScorer to_value_thresholds(TreeScorer trees) const {
        for (TreeScorer::Node& node : trees.nodes) {
            if (node.feature < 0) continue;
            const float* adjacent_values = &unique_values_[node.feature][static_cast<size_t>(node.value)];
            node.value = compute_split_threshold(adjacent_values[0], adjacent_values[1]);
        }
        return trees;
    }

    size_t case_count;

private:
    Matrix compute_dense_ranks(const Matrix& x) {
        Matrix result(x.row_count(), x.column_count());
        for (size_t j = 0; j < x.column_count(); ++j)
            for (const size_t row : argsort_ascending(x.column(j))) {
                const auto value = static_cast<float>(x(row, j));
                if (unique_values_[j].empty() || value > unique_values_[j].back()) unique_values_[j].push_back(value);
                result(row, j) = unique_values_[j].size() - 1;
            }
        return result;
    }

    std::vector<std::vector<float>> unique_values_;
    FloatColumns ranks_;
};

/// A set of ranks, one bit per rank.
class RankBitSet {
public:
    explicit RankBitSet(size_t rank_count) : words_(rank_count / 64 + 1) {}

    void insert(size_t rank) { words_[rank / 64] |= std::uint64_t{1} << (rank % 64); }

    /// Visits the ranks in ascending order, and clears the set.
    template <class Visit>
    void visit_and_clear(Visit visit) {
        for (size_t first = 0; first < words_.size(); first += 64) {
            std::uint64_t nonzero_mask = 0;  // computed branch-free, since most words are zero in a small node
            for (size_t k = std::min<size_t>(64, words_.size() - first); k-- > 0;)
                nonzero_mask = 2 * nonzero_mask + (words_[first + k] != 0 ? 1 : 0);
            for (; nonzero_mask != 0; nonzero_mask &= nonzero_mask - 1) {
                const size_t word_index = first + std::countr_zero(nonzero_mask);
                for (std::uint64_t bits = std::exchange(words_[word_index], 0); bits != 0; bits &= bits - 1)
                    visit(64 * word_index + std::countr_zero(bits));
            }
        }
    }

private:
    std::vector<std::uint64_t> words_;
};

/// Classification trees (Breiman et al. 1984): the exact cut that most lowers the Gini impurity, c (n - c) / n for c
/// cases among n rows. A leaf's value is its proportion of cases.
class GiniRule final : public SplitRule {
public:
    GiniRule(const RankedFeatures& features, size_t leaf_size, float min_gain)
        : total_case_count_(features.case_count),
          leaf_size_(static_cast<int>(leaf_size)),
          min_gain_(min_gain),
          packed_counts_(features.ranks().row_count()),
          occupied_(packed_counts_.size()) {}

    bool begin_node(TreeRows rows) override {
        case_count_ = count_cases(rows);
        return static_cast<int>(rows.size()) >= 2 * leaf_size_ && case_count_ > 0 && case_count_ < rows.size();
    }

    /// With l of the n rows and k of the c cases on the left, the gain is (k n - l c)^2 / (n l (n - l)).
    Cut find_best_cut(std::span<const float> values, Random& /*random*/) override {
        for (size_t i = 0; i < values.size(); ++i) {
            const auto rank = static_cast<std::uint32_t>(values[i]);
            packed_counts_[rank] += i < case_count_ ? case_increment + 1 : 1;
            occupied_.insert(rank);
        }
        const auto row_count = static_cast<std::int64_t>(values.size());
        std::int64_t cumulative_counts = 0;
        std::uint64_t best = 0;  // gain in the high bits, rank in the low: positive floats order as integers
        occupied_.visit_and_clear([&](size_t rank) {
            cumulative_counts += std::exchange(packed_counts_[rank], 0);
            const std::int64_t left_count = cumulative_counts & (case_increment - 1);
            if (left_count < leaf_size_ || row_count - left_count < leaf_size_) return;
            const auto deviation = static_cast<float>((cumulative_counts >> 32U) * row_count -
                                                      left_count * static_cast<std::int64_t>(case_count_));
            const float gain = deviation * deviation / static_cast<float>(left_count * (row_count - left_count));
            best = std::max(best, std::uint64_t{std::bit_cast<std::uint32_t>(gain)} << 32U | rank);
        });
        const float gain =
            std::bit_cast<float>(static_cast<std::uint32_t>(best >> 32U)) / static_cast<float>(row_count);
        return gain > min_gain_ ? Cut{gain, static_cast<float>(static_cast<std::uint32_t>(best))} : Cut{};
    }

    [[nodiscard]] double compute_leaf_value(TreeRows rows) const override {
        return static_cast<double>(count_cases(rows)) / rows.size();
    }

private:
    static constexpr std::int64_t case_increment = std::int64_t{1} << 32U;

    [[nodiscard]] size_t count_cases(TreeRows rows) const {
        return std::ranges::lower_bound(rows, total_case_count_) - rows.begin();
    }

    size_t total_case_count_;
    int leaf_size_;
    float min_gain_;
    size_t case_count_ = 0;
    std::vector<std::int64_t> packed_counts_;  // per rank: case count << 32 | row count. All zero between calls
    RankBitSet occupied_;
};
}  // namespace

Fit fit_decision_tree(const LabelledSet& data, const ClassifierOptions& options, const LearnOptions& learn) {
    const auto fit_tree = [&](const LabelledSet& subset, double gain) -> Scorer {
        const RankedFeatures features(subset);
        GiniRule rule(features, options.leaf_size,
                      static_cast<float>(gain * features.case_count * (1 - compute_mean(subset.is_case))));
        const Indices rows = make_index_range(subset.x.row_count());
        Random random(learn.seed, "decision tree");
        TreeScorer tree;
        tree.add_tree(grow_tree(features.ranks(), {rows.begin(), rows.end()}, rule, subset.x.column_count(), random));
        return features.to_value_thresholds(std::move(tree));
    };
    return make_classifier_fit(fit_tree(data, tune_classifier(data, options.tree_gain, learn.seed, fit_tree)),
                               data.x.column_count());
}

Fit fit_random_forest(const LabelledSet& data, const ClassifierOptions& options, const LearnOptions& learn) {
    const RankedFeatures features(data);
    const ForestSettings settings{options.forest_tree_count, static_cast<size_t>(std::sqrt(data.x.column_count())),
                                  learn.seed,
                                  [&] { return std::make_unique<GiniRule>(features, options.leaf_size, 0); }};
    return make_classifier_fit(
        features.to_value_thresholds(make_forest_scorer(grow_forest(features.ranks(), settings))),
        data.x.column_count());
}
}  // namespace progsig
