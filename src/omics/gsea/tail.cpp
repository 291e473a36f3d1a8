#include "omics/gsea/tail.hpp"

#include <algorithm>

#include "omics/enrichment.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// A Markov chain over the gene sets whose running sum exceeds a threshold. Each step swaps one member.
class GeneSetChain {
public:
    GeneSetChain(Values weights, size_t size, Random& random) : weights_(weights), cumulative_weights_(size + 1) {
        while (hits_.size() < size) {
            const std::uint32_t position = random.draw_index(weights.size());
            const auto iterator = std::ranges::lower_bound(hits_, position);
            if (iterator == hits_.end() || *iterator != position) hits_.insert(iterator, position);
        }
        recompute_sums();
    }
    [[nodiscard]] double height() const { return height_; }

    /// Returns the number of accepted swaps.
    size_t run_swaps(double threshold, size_t attempt_count, Random& random) {
        size_t accepted_count = 0;
        for (; attempt_count > 0; --attempt_count) {
            const size_t removed_index = random.draw_index(hits_.size());
            accepted_count += try_swap(removed_index, random.draw_index(weights_.size()), threshold) ? 1 : 0;
        }
        recompute_sums();
        return accepted_count;
    }

private:
    void recompute_sums() {
        height_ = std::ranges::max(compute_running_sum(hits_, weights_).after);
        for (size_t k = 0; k < hits_.size(); ++k)
            cumulative_weights_[k + 1] = cumulative_weights_[k] + weights_[hits_[k]];
    }

    /// A swap shifts whole segments of the running sum by constants, so it is evaluated from the stored cumulative
    /// sums, with no chain of dependent additions.
    bool try_swap(int removed_index, std::uint32_t position, double threshold) {
        const int size = hits_.size();
        int insert_index = 0;
        for (const std::uint32_t hit : hits_)
            insert_index += static_cast<int>(hit) < static_cast<int>(position) ? 1 : 0;
        if (insert_index < size && hits_[insert_index] == position) return false;
        const float added_weight = weights_[position];
        const float removed_weight = weights_[hits_[removed_index]];
        const float non_member_count = weights_.size() - size;
        const float weight_scale = non_member_count / (cumulative_weights_[size] + added_weight - removed_weight);
        const float scaled_threshold = threshold * non_member_count;
        const auto exceeds_threshold = [&](int begin, int end, float weight_offset, float member_offset) {
            const float required = scaled_threshold - weight_offset * weight_scale - member_offset;
            int exceedance_count = 0;
            for (int k = begin; k < end; ++k)
                exceedance_count +=
                    cumulative_weights_[k + 1] * weight_scale - (static_cast<int>(hits_[k]) - k) > required ? 1 : 0;
            return exceedance_count > 0;
        };
        const bool inserts_after = insert_index > removed_index;
        const int rank = inserts_after ? insert_index - 1 : insert_index;
        const float new_cumulative_weight =
            cumulative_weights_[insert_index] + added_weight - (inserts_after ? removed_weight : 0);
        if (!(new_cumulative_weight * weight_scale - (static_cast<int>(position) - rank) > scaled_threshold ||
              exceeds_threshold(0, std::min(insert_index, removed_index), 0, 0) ||
              (inserts_after ? exceeds_threshold(removed_index + 1, insert_index, -removed_weight, -1)
                             : exceeds_threshold(insert_index, removed_index, added_weight, 1)) ||
              exceeds_threshold(std::max(insert_index, removed_index + 1), size, added_weight - removed_weight, 0)))
            return false;

        for (int k = std::max(insert_index, removed_index + 1); k < size; ++k)
            cumulative_weights_[k + 1] += added_weight - removed_weight;
        if (inserts_after) {
            std::copy(hits_.begin() + removed_index + 1, hits_.begin() + insert_index, hits_.begin() + removed_index);
            for (int k = removed_index; k < rank; ++k)
                cumulative_weights_[k + 1] = cumulative_weights_[k + 2] - removed_weight;
        } else {
            std::copy_backward(hits_.begin() + insert_index, hits_.begin() + removed_index,
                               hits_.begin() + removed_index + 1);
            for (int k = removed_index; k > insert_index; --k)
                cumulative_weights_[k + 1] = cumulative_weights_[k] + added_weight;
        }
        hits_[rank] = position;
        cumulative_weights_[rank + 1] = new_cumulative_weight;
        return true;
    }

    Values weights_;
    std::vector<std::uint32_t> hits_;
    std::vector<float> cumulative_weights_;  // the total weight of the first 0, 1, ... members
    double height_ = 0;
};
}  // namespace

Vector estimate_enrichment_tails(Values weights, size_t size, Values scores, Random& random) {
    constexpr size_t population_size = 101;
    constexpr double tolerance = 1e-9;
    std::vector<GeneSetChain> sets;
    sets.reserve(population_size);
    for (size_t i = 0; i < population_size; ++i) sets.emplace_back(weights, size, random);
    const auto compute_fraction_above = [&](double threshold) {
        return std::ranges::count_if(sets, [&](const auto& set) { return set.height() > threshold; }) /
               double{population_size};
    };

    Vector tails(scores.size(), min_enrichment_tail);
    const Indices order = argsort_ascending(scores);
    auto next = order.begin();
    const double target_swap_count =
        std::max(20.0, size / 8.0);  // per set; the last acceptance rate determines the number of attempts
    double acceptance_rate = 1;
    for (double probability = 1; probability > min_enrichment_tail;) {
        std::ranges::stable_sort(sets, std::greater(), &GeneSetChain::height);
        const double median_height = sets[population_size / 2].height();
        // The margin is the resolution of single precision: sets tied with the median must not survive by rounding.
        const double threshold = median_height + 1e-6;
        const size_t survivor_count = std::lround(compute_fraction_above(threshold) * population_size);
        for (; next != order.end() && (scores[*next] <= threshold || survivor_count == 0); ++next)
            tails[*next] =
                probability * std::max(compute_fraction_above(scores[*next] - tolerance), 1.0 / population_size);
        if (next == order.end()) break;
        probability *= static_cast<double>(survivor_count) / population_size;
        const size_t attempt_count = target_swap_count / std::max(acceptance_rate, 0.02);
        double accepted_count = 0;
        for (size_t i = survivor_count; i < population_size; ++i) sets[i] = sets[random.draw_index(survivor_count)];
        for (GeneSetChain& set : sets) accepted_count += set.run_swaps(threshold, attempt_count, random);
        acceptance_rate = accepted_count / (attempt_count * population_size);
    }
    for (double& tail : tails) tail = std::max(tail, min_enrichment_tail);
    return tails;
}
}  // namespace progsig
