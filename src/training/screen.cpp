#include "training/screen.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "core/options.hpp"
#include "results/tables/training.hpp"
#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// Constant features come last.
Indices order_by_significance(const std::vector<UnivariateCox>& fits) {
    Vector absolute_z;
    absolute_z.reserve(fits.size());
    for (const UnivariateCox& fit : fits)
        absolute_z.push_back(std::isnan(fit.get_ranking_z()) ? -1 : std::abs(fit.get_ranking_z()));
    return argsort_descending(absolute_z);
}
}  // namespace

void declare_options(Options& options, ScreenOptions& screen) {
    options.add_number("p", screen.p_threshold, "Keep features whose univariate Cox p is under this; 1 keeps all",
                       {0, 1});
    options.add_count("max", screen.max_count, "Keep at most this many, the smallest p first", {1, 1e9});
}

ScreenResult screen_features(const Matrix& x, const RiskSets& risk_sets, const ScreenOptions& options) {
    ScreenResult screen{fit_univariate_cox(x, risk_sets)};
    const Indices order = order_by_significance(screen.fits);
    for (const size_t j : order) {
        const double p = screen.fits[j].get_ranking_p();
        if (screen.selected_indices.size() == options.max_count || std::isnan(p) ||
            (p >= options.p_threshold && options.p_threshold < 1))
            break;
        screen.selected_indices.push_back(j);
    }
    std::sort(screen.selected_indices.begin(), screen.selected_indices.end());
    return screen;
}

std::string describe_empty_screen(const ScreenResult& screen, const ScreenOptions& options) {
    const double best_p = screen.fits[order_by_significance(screen.fits).front()].get_ranking_p();
    if (std::isnan(best_p)) return "every candidate is constant among the patients at risk";
    return format_text("the screen's p = {} left none of {} candidates (the best has {:.2g})", options.p_threshold,
                       screen.fits.size(), best_p);
}

Table make_screen_table(const ScreenResult& screen, const Names& features) {
    Vector p;
    p.reserve(screen.fits.size());
    for (const UnivariateCox& fit : screen.fits) p.push_back(fit.get_ranking_p());
    const Vector fdr = compute_fdr(p);
    TypedTable table(schema::screen);
    for (const size_t j : order_by_significance(screen.fits)) {
        const UnivariateCox& fit = screen.fits[j];
        table.add_row({features[j], fit.coefficient, fit.standard_error, std::exp(fit.coefficient),
                       std::exp(fit.coefficient - z_95 * fit.standard_error),
                       std::exp(fit.coefficient + z_95 * fit.standard_error), fit.get_ranking_z(), p[j], fdr[j],
                       std::binary_search(screen.selected_indices.begin(), screen.selected_indices.end(), j)});
    }
    return table;
}
}  // namespace progsig
