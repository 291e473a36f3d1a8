#include "omics/network/tree_cut.hpp"

#include <array>

#include "core/progress.hpp"

namespace progsig {
namespace {
/// A branch that has not been split into clusters.
struct BasicBranch {
    Indices items;  // in merge order
    double merge_height = 0;
    bool absorbed = false;         // into its sibling branch
    bool fails_size_only = false;  // absorbed only for its size, so its items are assigned together
};

class BranchFinder {
public:
    BranchFinder(const Dendrogram& tree, const Distances& distances, size_t min_size, size_t deep_split)
        : distances_(distances), min_size_(min_size) {
        // The height range is from the 5th percentile of the merge heights to 99% of the distance to the root.
        const size_t reference_merge = std::max(1.0, std::nearbyint(0.05 * tree.merges.size()));
        reference_height_ = tree.merges[reference_merge - 1].height;
        const double range = 0.99 * (tree.merges.back().height - reference_height_);
        const double core_scatter_fraction = std::array{0.64, 0.73, 0.82, 0.91, 0.95}.at(deep_split);
        cut_height = reference_height_ + range;
        max_scatter_ = reference_height_ + core_scatter_fraction * range;
        min_gap_ = 0.75 * (1 - core_scatter_fraction) * range;

        const size_t item_count = distances.item_count();
        Indices branch_indices(tree.merges.size());
        for (size_t m = 0; m < tree.merges.size() && tree.merges[m].height <= cut_height; ++m) {
            const auto [left, right, height] = tree.merges[m];
            if (right < item_count) {
                branch_indices[m] = branches.size();
                branches.push_back({{left, right}, cut_height});
            } else if (left < item_count) {
                branch_indices[m] = branch_indices[right - item_count];
                if (branch_indices[m] != composite_branch) branches[branch_indices[m]].items.push_back(left);
            } else {
                branch_indices[m] =
                    merge_branches(branch_indices[left - item_count], branch_indices[right - item_count], height);
            }
        }
    }

    [[nodiscard]] bool is_cluster(const BasicBranch& branch) const {
        return !branch.absorbed && branch.items.size() >= min_size_ && is_distinct(branch, branch.merge_height);
    }

    std::vector<BasicBranch> branches;
    double cut_height;

private:
    static constexpr size_t composite_branch = invalid_index;  // sentinel for a branch that contains several clusters

    [[nodiscard]] bool is_distinct(const BasicBranch& branch, double height) const {
        const double base = min_size_ / 2.0 + 1;
        const size_t size = branch.items.size();
        const size_t core_size = base < size ? static_cast<size_t>(base + std::sqrt(size - base)) : size;
        double total = 0;
        for (size_t a = 1; a < core_size; ++a)
            for (size_t b = 0; b < a; ++b) total += distances_(branch.items[a], branch.items[b]);
        const double scatter = 2 * total / (core_size * (core_size - 1));
        return scatter <= max_scatter_ && height - scatter >= min_gap_;
    }

    /// Absorbs the smaller branch, or else the larger, into the other unless it qualifies as a cluster.
    size_t merge_branches(size_t first, size_t second, double height) {
        if (first != composite_branch && second != composite_branch &&
            branches[second].items.size() < branches[first].items.size())
            std::swap(first, second);
        for (const auto& [current, other] : {std::pair{first, second}, {second, first}}) {
            if (current == composite_branch) continue;
            BasicBranch& branch = branches[current];
            const bool distinct = is_distinct(branch, height);
            if (distinct && branch.items.size() >= min_size_ && height >= reference_height_) continue;
            branch.absorbed = true;
            branch.fails_size_only = distinct;
            if (other != composite_branch) append(branches[other].items, branch.items);
            return other;
        }
        for (const size_t current : {first, second})
            if (current != composite_branch) branches[current].merge_height = height;
        return composite_branch;
    }

    const Distances& distances_;
    size_t min_size_;
    double reference_height_;
    double max_scatter_;
    double min_gap_;
};

/// Items x clusters: the summed distance from each item to each cluster's other members.
Matrix sum_cluster_distances(const Distances& distances, const Indices& labels, size_t cluster_count) {
    Matrix sums(labels.size(), cluster_count);
    Vector item_sums(cluster_count + 1);  // the last element accumulates the unassigned items
    for (size_t i = 1; i < labels.size(); ++i) {
        const auto row = distances.row(i);
        std::ranges::fill(item_sums, 0);
        for (size_t j = 0; j < i; ++j) item_sums[std::min(labels[j], cluster_count)] += row[j];
        for (size_t c = 0; c < cluster_count; ++c) sums(i, c) += item_sums[c];
        if (labels[i] == invalid_index) continue;
        const std::span<double> own_cluster_sums = sums.column(labels[i]);
        for (size_t j = 0; j < i; ++j) own_cluster_sums[j] += row[j];
    }
    return sums;
}

/// Assigns each group to the cluster of minimum mean distance, if that is below `cut_height` or the cluster's radius.
Indices assign_groups_to_clusters(const std::vector<Indices>& groups, Indices labels, const Distances& distances,
                                  double cut_height) {
    const std::vector<Indices> members = group_by_cluster(labels);
    const Matrix sums = sum_cluster_distances(distances, labels, members.size());
    Vector max_distances(members.size(), cut_height);
    for (size_t c = 0; c < members.size(); ++c)
        for (const size_t item : members[c])
            max_distances[c] = std::max(max_distances[c], sums(item, c) / (members[c].size() - 1));
    for (const Indices& group : groups) {
        if (group.empty() || members.empty()) continue;
        Vector mean_distances(members.size());
        for (size_t c = 0; c < members.size(); ++c)
            for (const size_t item : group) mean_distances[c] += sums(item, c) / (members[c].size() * group.size());
        const size_t nearest = std::ranges::min_element(mean_distances) - mean_distances.begin();
        if (mean_distances[nearest] >= max_distances[nearest]) continue;
        for (const size_t item : group) labels[item] = nearest;
    }
    return labels;
}
}  // namespace

Indices cut_tree_dynamically(const Dendrogram& tree, const Distances& distances, size_t min_size, size_t deep_split) {
    const size_t item_count = distances.item_count();
    Indices labels(item_count, invalid_index);
    if (item_count < std::max<size_t>(min_size, 2)) return labels;
    const BranchFinder finder(tree, distances, min_size, deep_split);
    throw_if_cancelled();
    Indices groups = make_index_range(item_count);  // an item is assigned individually unless it is on a small branch
    size_t cluster_count = 0;
    for (size_t b = 0; b < finder.branches.size(); ++b) {
        const BasicBranch& branch = finder.branches[b];
        if (branch.fails_size_only)
            for (const size_t item : branch.items) groups[item] = item_count + b;
        if (!finder.is_cluster(branch)) continue;
        for (const size_t item : branch.items) labels[item] = cluster_count;
        ++cluster_count;
    }
    for (size_t item = 0; item < item_count; ++item)
        if (labels[item] != invalid_index) groups[item] = invalid_index;
    return assign_groups_to_clusters(group_by_cluster(groups), std::move(labels), distances, finder.cut_height);
}
}  // namespace progsig
