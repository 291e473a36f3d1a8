// Univariate Cox models with one gene in each vector lane.
#include <algorithm>
#include <array>

#include "core/parallel.hpp"
#include "stats/distributions.hpp"
#include "survival/cox_screen.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "survival/cox_screen_simd.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace progsig::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using GeneTag = hn::CappedTag<double, 8>;
using GeneVector = hn::Vec<GeneTag>;
constexpr size_t gene_lane_count = hn::MaxLanes(GeneTag());
using GeneArray = std::array<double, gene_lane_count>;

HWY_INLINE GeneArray to_gene_array(GeneVector vector) {
    GeneArray numbers{};
    hn::StoreU(vector, GeneTag(), numbers.data());
    return numbers;
}

/// A block of adjacent genes, row-major in the order of the risk sets.
class GeneGroup {
public:
    explicit GeneGroup(const RiskSets& risk_sets)
        : risk_sets_(risk_sets), values_(risk_sets.row_count() * gene_lane_count) {}

    /// Lanes past the last gene repeat it.
    void load_genes(const Matrix& x, size_t first) {
        std::array<const double*, gene_lane_count> columns{};
        for (size_t lane = 0; lane < gene_lane_count; ++lane)
            columns[lane] = x.column(std::min(first + lane, x.column_count() - 1)).data();
        const Indices& patients = risk_sets_.patients();
        for (size_t i = 0; i < patients.size(); ++i)
            for (size_t lane = 0; lane < gene_lane_count; ++lane)
                values_[i * gene_lane_count + lane] = columns[lane][patients[i]];
    }

    /// Computes the score and information at the coefficient for which a row with value x has risk compute_risk(x).
    template <class Risk>
    HWY_INLINE void compute_derivatives(const Risk& compute_risk, GeneVector& score, GeneVector& information) const {
        const GeneTag d;
        const bool is_efron = risk_sets_.ties() == Ties::efron;
        GeneVector origin = hn::Zero(d);
        GeneVector s0 = origin, s1 = origin, s2 = origin;  // sums of r, r x and r x^2 over the risk set
        score = information = hn::Zero(d);
        for (const RiskSets::Time& time : risk_sets_.times()) {
            if (time.is_stratum_start) {
                s0 = s1 = s2 = hn::Zero(d);
                origin = load_row(time.begin);
            }
            const auto accumulate_row = [&](size_t i, GeneVector& r0, GeneVector& r1, GeneVector& r2) HWY_ATTR {
                const GeneVector x = hn::Sub(load_row(i), origin);
                const GeneVector risk = compute_risk(x);
                r0 = hn::Add(r0, risk);
                r1 = hn::MulAdd(risk, x, r1);
                r2 = hn::MulAdd(hn::Mul(risk, x), x, r2);
            };
            for (size_t i = time.begin; i < time.first_event; ++i) accumulate_row(i, s0, s1, s2);
            GeneVector e0 = hn::Zero(d), e1 = e0, e2 = e0;  // the same over the tied events
            for (size_t i = time.first_event; i < time.end; ++i) accumulate_row(i, e0, e1, e2);
            s0 = hn::Add(s0, e0);
            s1 = hn::Add(s1, e1);
            s2 = hn::Add(s2, e2);
            const size_t tied_count = time.end - time.first_event;
            for (size_t k = 0; k < tied_count; ++k) {
                const GeneVector fraction = hn::Set(d, is_efron && k > 0 ? static_cast<double>(k) / tied_count : 0);
                const GeneVector inverse = hn::Div(hn::Set(d, 1.0), hn::NegMulAdd(fraction, e0, s0));
                const GeneVector mean = hn::Mul(hn::NegMulAdd(fraction, e1, s1), inverse);
                const GeneVector square = hn::Mul(hn::NegMulAdd(fraction, e2, s2), inverse);
                score = hn::Add(score, hn::Sub(hn::Sub(load_row(time.first_event + k), origin), mean));
                information = hn::Add(information, hn::NegMulAdd(mean, mean, square));
            }
        }
    }

    HWY_INLINE void compute_derivatives_at_zero(GeneVector& score, GeneVector& information) const {
        compute_derivatives([](GeneVector) HWY_ATTR { return hn::Set(GeneTag(), 1.0); }, score, information);
    }

    /// Computes the largest distance of an event below the maximum of its risk set, and the largest above the minimum.
    /// The likelihood has a maximum exactly when both are positive. `range` is the largest range within a stratum.
    HWY_INLINE void compute_overlap(GeneVector& max_below, GeneVector& max_above, GeneVector& range) const {
        max_below = max_above = range = hn::Zero(GeneTag());
        GeneVector minimum = max_below, maximum = max_below;
        for (const RiskSets::Time& time : risk_sets_.times()) {
            if (time.is_stratum_start) minimum = maximum = load_row(time.begin);
            for (size_t i = time.begin; i < time.end; ++i) {
                minimum = hn::Min(minimum, load_row(i));
                maximum = hn::Max(maximum, load_row(i));
            }
            for (size_t i = time.first_event; i < time.end; ++i) {
                max_below = hn::Max(max_below, hn::Sub(maximum, load_row(i)));
                max_above = hn::Max(max_above, hn::Sub(load_row(i), minimum));
            }
            range = hn::Max(range, hn::Sub(maximum, minimum));
        }
    }

private:
    HWY_INLINE GeneVector load_row(size_t i) const { return hn::LoadU(GeneTag(), &values_[i * gene_lane_count]); }

    const RiskSets& risk_sets_;
    Vector values_;
};

/// Newton's method for one gene, safeguarded by a bracket around the root of its decreasing score.
struct GeneRootFinder {
    double coefficient = 0;
    double low = 0;
    double high = 0;
    bool is_running = false;

    void take_step(double score, double information, UnivariateCox& fit) {
        const double step = score / information;
        if (information > 0 && score * step < 1e-15) {
            fit.status = UnivariateCox::Status::fitted;
            fit.coefficient = coefficient + step;
            fit.standard_error = 1 / std::sqrt(information);
            fit.z = fit.coefficient / fit.standard_error;
            fit.p = compute_normal_two_sided_p(fit.z);
            is_running = false;
            return;
        }
        (score > 0 ? low : high) = coefficient;
        coefficient += step;
        if (!(coefficient > low && coefficient < high)) coefficient = (low + high) / 2;
    }
};

void screen_gene_group(const GeneGroup& group, std::span<UnivariateCox> fits) {
    constexpr size_t iteration_limit = 60;
    constexpr double max_exponent = 600;  // beyond it the sums overflow, and the gene counts as diverging
    GeneVector score, information, max_below, max_above, range;
    group.compute_overlap(max_below, max_above, range);
    group.compute_derivatives_at_zero(score, information);
    std::array<GeneRootFinder, gene_lane_count> solvers{};
    for (size_t lane = 0; lane < fits.size(); ++lane) {
        const double limit = max_exponent / to_gene_array(range)[lane];
        if (!std::isfinite(limit)) continue;
        fits[lane].status = UnivariateCox::Status::diverging;
        fits[lane].score_z = to_gene_array(score)[lane] / std::sqrt(to_gene_array(information)[lane]);
        solvers[lane] = {0, -limit, limit, to_gene_array(max_below)[lane] > 0 && to_gene_array(max_above)[lane] > 0};
    }
    for (size_t iteration = 0; iteration < iteration_limit; ++iteration) {
        GeneArray coefficients{};
        bool is_running = false;
        for (size_t lane = 0; lane < fits.size(); ++lane) {
            GeneRootFinder& solver = solvers[lane];
            if (solver.is_running)
                solver.take_step(to_gene_array(score)[lane], to_gene_array(information)[lane], fits[lane]);
            coefficients[lane] = solver.coefficient;
            is_running = is_running || solver.is_running;
        }
        if (!is_running) break;
        const GeneVector beta = hn::LoadU(GeneTag(), coefficients.data());
        group.compute_derivatives([&](GeneVector x) HWY_ATTR { return hn::Exp(GeneTag(), hn::Mul(beta, x)); }, score,
                                  information);
    }
}

void screen_genes(const Matrix& x, const RiskSets& risk_sets, size_t begin, size_t end, std::span<UnivariateCox> fits) {
    GeneGroup group(risk_sets);
    for (size_t first = begin; first < end; first += gene_lane_count) {
        group.load_genes(x, first);
        screen_gene_group(group, fits.subspan(first, std::min(gene_lane_count, end - first)));
    }
}

void score_genes(const Matrix& x, const RiskSets& risk_sets, size_t begin, size_t end, CoxScores& scores) {
    GeneGroup group(risk_sets);
    for (size_t first = begin; first < end; first += gene_lane_count) {
        group.load_genes(x, first);
        GeneVector score, information;
        group.compute_derivatives_at_zero(score, information);
        const size_t count = std::min(gene_lane_count, end - first);
        std::copy_n(to_gene_array(score).begin(), count, &scores.score[first]);
        std::copy_n(to_gene_array(information).begin(), count, &scores.information[first]);
    }
}
}  // namespace progsig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace progsig {
HWY_EXPORT(screen_genes);
HWY_EXPORT(score_genes);

double UnivariateCox::get_ranking_p() const {
    return compute_normal_two_sided_p(get_ranking_z());
}

CoxScores cox_scores(const Matrix& x, const RiskSets& risk_sets) {
    CoxScores scores{Vector(x.column_count()), Vector(x.column_count())};
    parallel_for_blocks(x.column_count(), 1024, [&](size_t begin, size_t end) {
        HWY_DYNAMIC_DISPATCH(score_genes)(x, risk_sets, begin, end, scores);
    });
    return scores;
}

std::vector<UnivariateCox> fit_univariate_cox(const Matrix& x, const RiskSets& risk_sets) {
    std::vector<UnivariateCox> fits(x.column_count());
    parallel_for_blocks(x.column_count(), 256, [&](size_t begin, size_t end) {
        HWY_DYNAMIC_DISPATCH(screen_genes)(x, risk_sets, begin, end, fits);
    });
    return fits;
}
}  // namespace progsig
#endif
