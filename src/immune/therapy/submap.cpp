#include "immune/therapy/submap.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "omics/enrichment.hpp"
#include "stats/distributions.hpp"
#include "stats/fast_order.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// The genes in order of their signal to noise for one class.
struct ClassRanking {
    Indices markers;
    std::vector<std::uint32_t> positions;
    Vector weights;  // by list position

    ClassRanking(Values signal_to_noise, size_t marker_count) {
        const Indices order = argsort_descending_simd(signal_to_noise);
        markers.assign(order.begin(), order.begin() + marker_count);
        positions = compute_list_positions(order);
        weights = select_elements(signal_to_noise, order);
        for (double& weight : weights) weight = std::abs(weight);
    }
};
using ClassRankings = std::vector<ClassRanking>;

/// A cohort in single precision, which suffices for ranking. Sums over a class are then one matrix product.
class ClassRanker {
public:
    ClassRanker(Subclasses cohort, size_t marker_count)
        : class_labels_(std::move(cohort.class_labels)),
          class_count_(*std::ranges::max_element(class_labels_) + 1),
          gene_count_(cohort.values.column_count()),
          marker_count_(marker_count),
          z_(cohort.values.values().size()),
          squares_(z_.size()) {
        for (size_t g = 0; g < gene_count_; ++g)
            constant_.push_back(standardise_values(cohort.values.column(g)).sd == 0);
        std::ranges::copy(cohort.values.values(), z_.begin());
        std::ranges::transform(z_, squares_.begin(), [](float z) { return z * z; });
    }

    [[nodiscard]] ClassRankings rank_observed() const { return compute_rankings({class_labels_}).front(); }

    /// Calls visit(draw, rankings) for each permutation of the labels, from several threads.
    void visit_permutations(std::string_view task, const SubmapOptions& options,
                            const std::function<void(size_t, const ClassRankings&)>& visit) const {
        parallel_for_blocks(options.permutation_count, 25, [&](size_t begin, size_t end) {
            std::vector<Indices> labels(end - begin, class_labels_);
            for (size_t draw = begin; draw < end; ++draw)
                Random(options.seed, task, draw).shuffle(labels[draw - begin]);
            const std::vector<ClassRankings> ranked = compute_rankings(labels);
            for (size_t draw = begin; draw < end; ++draw) visit(draw, ranked[draw - begin]);
        });
    }

private:
    [[nodiscard]] std::vector<ClassRankings> compute_rankings(const std::vector<Indices>& labellings) const {
        const size_t n = class_labels_.size();
        const size_t count = labellings.size() * class_count_;
        std::vector<float> indicators(n * count);
        for (size_t l = 0; l < labellings.size(); ++l)
            for (size_t i = 0; i < n; ++i) indicators[(l * class_count_ + labellings[l][i]) * n + i] = 1;
        const auto sum_by_class = [&](const std::vector<float>& values) {
            std::vector<float> sums(gene_count_ * count);
            gemm(Transpose::yes, Transpose::no, gene_count_, count, n, 1.0F, values.data(), n, indicators.data(), n,
                 0.0F, sums.data(), gene_count_);
            return sums;
        };
        const std::vector<float> sums = sum_by_class(z_);
        const std::vector<float> sums_of_squares = sum_by_class(squares_);

        constexpr double min_noise = 1e-3;  // in standard deviations of the gene
        std::vector<ClassRankings> ranked(labellings.size());
        Vector ratio(gene_count_);
        for (size_t c = 0; c < count; ++c) {
            const double class_size = std::ranges::count(class_labels_, c % class_count_);
            const double complement_size = n - class_size;
            // A standardised gene sums to 0 and its squares to n - 1, which gives the sums of the complement.
            for (size_t g = 0; g < gene_count_; ++g) {
                const double total = sums[c * gene_count_ + g];
                const double sum_of_squares = sums_of_squares[c * gene_count_ + g];
                const double noise =
                    std::sqrt(std::max(sum_of_squares - total * total / class_size, 0.0) / (class_size - 1)) +
                    std::sqrt(std::max(n - 1 - sum_of_squares - total * total / complement_size, 0.0) /
                              (complement_size - 1));
                ratio[g] = constant_[g] ? -1 / min_noise
                                        : total * (1 / class_size + 1 / complement_size) / std::max(noise, min_noise);
            }
            ranked[c / class_count_].emplace_back(ratio, marker_count_);
        }
        return ranked;
    }

    Indices class_labels_;
    size_t class_count_;
    size_t gene_count_;
    size_t marker_count_;
    std::vector<bool> constant_;
    std::vector<float> z_;
    std::vector<float> squares_;
};

/// Classes of `source` x classes of `target`.
Matrix compute_marker_enrichment(const ClassRankings& source, const ClassRankings& target) {
    Matrix scores(source.size(), target.size());
    for (size_t s = 0; s < source.size(); ++s)
        for (size_t t = 0; t < target.size(); ++t)
            scores(s, t) =
                find_enrichment_peak(get_hit_positions(source[s].markers, target[t].positions), target[t].weights)
                    .score;
    return scores;
}

/// The scores of all pairs of classes under all permutations.
class PooledNull {
public:
    explicit PooledNull(const std::vector<Matrix>& draws) {
        for (const Matrix& draw : draws) append(scores_, draw.values());
        std::ranges::sort(scores_);
    }
    [[nodiscard]] Matrix compute_p_values(Matrix scores) const {
        for (double& score : scores.values())
            score = (scores_.end() - std::ranges::lower_bound(scores_, score) + 1.0) / (scores_.size() + 1);
        return scores;
    }

private:
    Vector scores_;
};

Matrix compute_fisher_statistics(Matrix p, const Matrix& other_p) {
    for (size_t k = 0; k < p.values().size(); ++k) p.values()[k] = -2 * std::log(p.values()[k] * other_p.values()[k]);
    return p;
}
}  // namespace

SubmapResult run_submap(Subclasses a, Subclasses b, const SubmapOptions& options) {
    if (a.values.column_count() < 2 * options.marker_count)
        throw InputError("the cohorts share {} genes, and {} markers for each class need at least {}",
                         a.values.column_count(), options.marker_count, 2 * options.marker_count);
    const ClassRanker ranker_a(std::move(a), options.marker_count);
    const ClassRanker ranker_b(std::move(b), options.marker_count);
    const ClassRankings rankings_a = ranker_a.rank_observed();
    const ClassRankings rankings_b = ranker_b.rank_observed();

    std::vector<Matrix> b_in_shuffled_a(options.permutation_count);
    std::vector<Matrix> a_in_shuffled_b(options.permutation_count);
    std::vector<Matrix> shuffled_b_in_a(options.permutation_count);
    ranker_a.visit_permutations("submap a", options, [&](size_t draw, const ClassRankings& shuffled) {
        b_in_shuffled_a[draw] = compute_marker_enrichment(rankings_b, shuffled).transpose();
    });
    ranker_b.visit_permutations("submap b", options, [&](size_t draw, const ClassRankings& shuffled) {
        a_in_shuffled_b[draw] = compute_marker_enrichment(rankings_a, shuffled);
        shuffled_b_in_a[draw] = compute_marker_enrichment(shuffled, rankings_a).transpose();
    });

    const PooledNull null_in_b(a_in_shuffled_b);
    SubmapResult result;
    result.a_in_b = compute_marker_enrichment(rankings_a, rankings_b);
    result.b_in_a = compute_marker_enrichment(rankings_b, rankings_a).transpose();
    result.p_a_in_b = null_in_b.compute_p_values(result.a_in_b);
    result.p_b_in_a = PooledNull(b_in_shuffled_a).compute_p_values(result.b_in_a);
    result.published_p = compute_fisher_statistics(result.p_a_in_b, result.p_b_in_a);
    for (double& value : result.published_p.values()) value = compute_chi_squared_upper_p(value, 4);

    const PooledNull null_in_a(shuffled_b_in_a);
    const Matrix observed = compute_fisher_statistics(result.p_a_in_b, null_in_a.compute_p_values(result.b_in_a));
    result.p = Matrix(rankings_a.size(), rankings_b.size(), 1);
    for (size_t draw = 0; draw < options.permutation_count; ++draw) {
        const Matrix random = compute_fisher_statistics(null_in_b.compute_p_values(a_in_shuffled_b[draw]),
                                                        null_in_a.compute_p_values(shuffled_b_in_a[draw]));
        for (size_t k = 0; k < random.values().size(); ++k)
            if (random.values()[k] >= observed.values()[k]) ++result.p.values()[k];
    }
    for (double& value : result.p.values()) value /= options.permutation_count + 1;
    return result;
}
}  // namespace progsig
