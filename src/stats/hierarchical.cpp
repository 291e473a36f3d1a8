#include "stats/hierarchical.hpp"

#include "core/progress.hpp"

namespace progsig {
namespace {
/// The active clusters, each stored in the distance row of one of its items.
class Agglomeration {
public:
    Agglomeration(Distances distances, Linkage linkage)
        : distances_(std::move(distances)),
          linkage_(linkage),
          active_(make_index_range(distances_.item_count())),
          sizes_(distances_.item_count(), 1) {}

    /// Returns the merges in the order found, identifying each cluster by one of its items.
    std::vector<Dendrogram::Merge> compute_merges() {
        std::vector<Dendrogram::Merge> merges;
        Vector merge_heights(active_.size(), -infinity);
        Indices chain;
        while (active_.size() > 1) {
            if (chain.empty()) chain.push_back(active_.front());
            const size_t tip = chain.back();
            const size_t previous = chain.size() > 1 ? chain[chain.size() - 2] : invalid_index;
            const size_t next = find_nearest_cluster(tip, previous);
            if (next != previous) {
                chain.push_back(next);
                continue;
            }
            throw_if_cancelled();
            chain.resize(chain.size() - 2);
            const auto [target, source] = std::minmax(tip, next);
            // Rounding must not make a merge lower than its child merges.
            merge_heights[target] =
                std::max({double{distances_(target, source)}, merge_heights[target], merge_heights[source]});
            merges.push_back({target, source, merge_heights[target]});
            merge_clusters(target, source);
        }
        return merges;
    }

private:
    /// Ties resolve to the previous element of the chain, which prevents cycles.
    [[nodiscard]] size_t find_nearest_cluster(size_t tip, size_t previous) const {
        size_t best = previous != invalid_index ? previous : active_[active_.front() == tip ? 1 : 0];
        float min_distance = distances_(tip, best);
        const auto update_nearest = [&](size_t other, float distance) {
            if (distance >= min_distance) return;
            min_distance = distance;
            best = other;
        };
        const auto tip_iterator = std::ranges::lower_bound(active_, tip);
        const auto row = distances_.row(tip);
        for (auto other = active_.begin(); other != tip_iterator; ++other) update_nearest(*other, row[*other]);
        for (auto other = tip_iterator + 1; other != active_.end(); ++other)
            update_nearest(*other, distances_.row(*other)[tip]);
        return best;
    }

    /// The updates of Lance and Williams (1967).
    void merge_clusters(size_t target, size_t source) {
        active_.erase(std::ranges::lower_bound(active_, source));
        const double merge_distance = distances_(target, source);
        const double a = sizes_[target];
        const double b = sizes_[source];
        const auto update_distances = [&](auto combine_distances) {
            for (const size_t other : active_)
                if (other != target)
                    distances_(target, other) =
                        combine_distances(distances_(target, other), distances_(source, other), sizes_[other]);
        };
        if (linkage_ == Linkage::average)
            update_distances([weight = b / (a + b)](double x, double y, double) { return x + weight * (y - x); });
        else if (linkage_ == Linkage::complete)
            update_distances([](double x, double y, double) { return std::max(x, y); });
        else
            update_distances([&](double x, double y, double c) {
                return std::sqrt(((a + c) * x * x + (b + c) * y * y - c * merge_distance * merge_distance) /
                                 (a + b + c));
            });
        sizes_[target] += b;
    }

    Distances distances_;
    Linkage linkage_;
    Indices active_;  // ascending
    Vector sizes_;
};
}  // namespace

Dendrogram cluster_hierarchically(Distances distances, Linkage linkage) {
    const size_t item_count = distances.item_count();
    if (item_count == 0) return {};
    Dendrogram tree{.merges = Agglomeration(std::move(distances), linkage).compute_merges()};
    std::ranges::stable_sort(tree.merges, {}, &Dendrogram::Merge::height);
    Indices node_by_item = make_index_range(item_count);
    for (size_t m = 0; m < tree.merges.size(); ++m) {
        Dendrogram::Merge& merge = tree.merges[m];
        const size_t target = merge.left;
        merge = {std::min(node_by_item[target], node_by_item[merge.right]),
                 std::max(node_by_item[target], node_by_item[merge.right]), merge.height};
        node_by_item[target] = item_count + m;
    }
    for (Indices pending{2 * item_count - 2}; !pending.empty();) {
        const size_t node = pending.back();
        pending.pop_back();
        if (node < item_count)
            tree.order.push_back(node);
        else
            append(pending, Indices{tree.merges[node - item_count].right, tree.merges[node - item_count].left});
    }
    return tree;
}

Indices Dendrogram::cut_into_clusters(size_t cluster_count) const {
    const size_t item_count = order.size();
    const size_t merge_count = item_count - std::min(item_count, std::max<size_t>(cluster_count, 1));
    Indices roots = make_index_range(item_count + merge_count);
    for (size_t m = merge_count; m-- > 0;) roots[merges[m].left] = roots[merges[m].right] = roots[item_count + m];
    Indices label_by_root(roots.size(), invalid_index);
    Indices labels(item_count);
    size_t label_count = 0;
    for (size_t item = 0; item < item_count; ++item) {
        if (label_by_root[roots[item]] == invalid_index) label_by_root[roots[item]] = label_count++;
        labels[item] = label_by_root[roots[item]];
    }
    return labels;
}

Indices Dendrogram::cut_at_height(double height) const {
    return cut_into_clusters(1 +
                             std::ranges::count_if(merges, [&](const Merge& merge) { return merge.height > height; }));
}

Vector Dendrogram::compute_adjacent_merge_heights() const {
    Indices rightmost_leaf(order.size() + merges.size());  // for each node, the index of its rightmost leaf
    for (size_t index = 0; index < order.size(); ++index) rightmost_leaf[order[index]] = index;
    Vector heights(order.size(), missing);
    for (size_t m = 0; m < merges.size(); ++m) {
        heights[rightmost_leaf[merges[m].left]] = merges[m].height;
        rightmost_leaf[order.size() + m] = rightmost_leaf[merges[m].right];
    }
    return heights;
}

std::vector<Indices> group_by_cluster(const Indices& clusters) {
    std::vector<Indices> members;
    for (size_t item = 0; item < clusters.size(); ++item) {
        if (clusters[item] == invalid_index) continue;
        members.resize(std::max(members.size(), clusters[item] + 1));
        members[clusters[item]].push_back(item);
    }
    return members;
}
}  // namespace progsig
