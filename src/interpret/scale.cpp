#include "interpret/scale.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "core/format.hpp"
#include "core/text.hpp"
#include "io/cell_parsing.hpp"
#include "io/matrix_terms.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// The total of fewer features does not measure sequencing depth.
constexpr size_t min_library_feature_count = 200;
/// Rounding to one decimal makes a tenth of all values whole. Estimated counts are whole for most genes.
constexpr double min_whole_fraction = 0.3;

/// Selects the features of about 30,000 cells by a hash of their names, so that their order has no effect.
Indices sample_features_by_name(const Assay& assay) {
    const size_t feature_count = assay.features.size();
    const size_t target_count = std::max<size_t>(30'000 / std::max<size_t>(assay.samples.size(), 1), 100);
    if (feature_count <= target_count) return make_index_range(feature_count);
    std::vector<std::pair<size_t, size_t>> hashes;
    hashes.reserve(feature_count);
    for (size_t j = 0; j < feature_count; ++j) hashes.emplace_back(std::hash<std::string>{}(assay.features[j]), j);
    std::ranges::nth_element(hashes, hashes.begin() + static_cast<std::ptrdiff_t>(target_count));
    Indices indices(target_count);
    for (size_t k = 0; k < target_count; ++k) indices[k] = hashes[k].second;
    return indices;
}

/// The cells of the whole matrix whose magnitude exceeds `max_log2_value`.
struct LargeCells {
    size_t count = 0;
    double min_magnitude = infinity;
    double max_magnitude = 0;
    size_t large_feature_index = invalid_index;  // a feature of which they are the majority

    explicit LargeCells(const Matrix& values) {
        for (size_t j = 0; j < values.column_count(); ++j) {
            const size_t previous_count = count;
            for (const double value : values.column(j)) {
                if (!(std::abs(value) > max_log2_value)) continue;
                ++count;
                min_magnitude = std::min(min_magnitude, std::abs(value));
                max_magnitude = std::max(max_magnitude, std::abs(value));
            }
            if (count > previous_count + 1 && 2 * (count - previous_count) > values.row_count())
                large_feature_index = j;
            if (count > values.row_count() && !is_rare(values) && min_magnitude != max_magnitude) return;
        }
    }
    /// True for at most 1% of the cells, for one repeated code in at most 20%, or for one feature of a panel.
    [[nodiscard]] bool is_rare(const Matrix& values) const {
        const size_t cell_count = values.values().size();
        if (large_feature_index != invalid_index && count <= values.row_count() && values.row_count() >= 10 &&
            values.column_count() >= 6)
            return true;
        return 100 * count <= cell_count ||
               (cell_count >= 100 && min_magnitude == max_magnitude && 5 * count <= cell_count);
    }
};

/// Compares two models of each feature in which abundances are log-normal: the values are abundances, or they are
/// log2(abundance + 1). The two coincide for values near zero, so low expression favours neither.
struct ShapeEvidence {
    double log_likelihood_ratio = 0;  // mean per value; positive for abundances, which are right-skewed
    size_t feature_count = 0;

    ShapeEvidence(const Matrix& values, const Indices& feature_indices) {
        for (const size_t j : feature_indices) add_feature(values.column(j));
        if (feature_count > 0) log_likelihood_ratio /= static_cast<double>(feature_count);
    }
    /// Above this the values are abundances, and below half of it logarithms. Half of it is about the 99th percentile
    /// of the ratio in random six-gene panels of real log2 RNA-seq and miRNA-seq values.
    [[nodiscard]] double get_threshold() const {
        return std::max(0.05, 0.09 / std::sqrt(static_cast<double>(std::max<size_t>(feature_count, 1))));
    }

private:
    void add_feature(Values values) {
        Vector logs_if_linear;
        Vector logs_if_log2;
        double log_jacobian_ratio = 0;
        double maximum = 0;
        for (const double value : values) {
            if (!(value > 1e-6 && value <= max_log2_value)) continue;
            logs_if_linear.push_back(std::log(value));
            logs_if_log2.push_back(std::log(std::exp2(value) - 1));
            log_jacobian_ratio +=
                logs_if_log2.back() - logs_if_linear.back() - value * std::numbers::ln2 - std::log(std::numbers::ln2);
            maximum = std::max(maximum, value);
        }
        if (logs_if_linear.size() < 10 || maximum < 2 || is_constant(logs_if_linear)) return;
        const double deviation = compute_standard_deviation(logs_if_linear);
        const double ratio = std::log(compute_standard_deviation(logs_if_log2) / deviation) +
                             log_jacobian_ratio / static_cast<double>(logs_if_linear.size());
        // Abundances vary by more than half a log2 unit between tumours; skewness within a narrower range is no
        // evidence.
        log_likelihood_ratio += deviation > 0.5 * std::numbers::ln2 ? ratio : std::min(ratio, 0.0);
        ++feature_count;
    }
};

/// Returns the fraction of the smallest positive abundances that are whole numbers; 0 if there are too few to tell.
/// Large values are skipped because rounding to significant digits makes them whole. The most frequent whole number is
/// skipped because it may be a detection floor.
double compute_whole_fraction(Values cells, bool is_logged) {
    for (const size_t limit : {10, 100, 1000}) {
        const auto max_count = static_cast<double>(limit);
        const double max_cell = is_logged ? std::log2(max_count + 1) : max_count;
        Indices frequencies(limit + 1);
        size_t cell_count = 0;
        size_t whole_count = 0;
        for (const double cell : cells) {
            if (cell <= 0 || cell >= max_cell) continue;
            ++cell_count;
            const double nearest = std::round(is_logged ? std::exp2(cell) - 1 : cell);
            // The tolerance admits logarithms with 2, 3 or 4 decimals, and at most 7% of other values.
            if (is_logged ? std::abs(std::log2(nearest + 1) - cell) > 0.051 / max_count : nearest != cell) continue;
            ++whole_count;
            ++frequencies[static_cast<size_t>(nearest)];
        }
        const size_t mode_count = std::ranges::max(frequencies);
        if (cell_count - mode_count < 100) continue;
        if (std::ranges::count_if(frequencies, [](size_t count) { return count > 0; }) < 5) return 0;
        return static_cast<double>(whole_count - mode_count) / static_cast<double>(cell_count - mode_count);
    }
    return 0;
}

class ScaleClassifier {
public:
    ScaleClassifier(const Assay& assay, const MatrixMetadata& metadata)
        : assay_(assay),
          is_array_(metadata.is_array),
          name_tokens_(tokenise_name(metadata.measure.empty() ? metadata.file_name : metadata.measure)),
          feature_indices_(sample_features_by_name(assay)) {
        if (make_name_key(metadata.file_name).contains("zscore")) name_tokens_.emplace_back("zscore");
        cells_.reserve(feature_indices_.size() * assay.samples.size());
        for (const size_t j : feature_indices_)
            for (const double value : assay.values.column(j)) {
                if (std::isnan(value)) continue;
                cells_.push_back(value);
                are_whole_ = are_whole_ && value == std::floor(value);
                if (std::abs(value) > max_log2_value) continue;
                min_small_ = std::min(min_small_, value);
                max_small_ = std::max(max_small_, value);
            }
    }

    Inference<ValueScale> classify_values() {
        if (cells_.empty()) return {{Scale::log2}, Origin::values, "no value is present"};
        const double negative_fraction = compute_fraction_below(0);
        if (negative_fraction > 0.05 && has_name_term("file_z_scores"))
            return {{Scale::centred}, Origin::name, "the file's name says z-scores, and values are negative"};
        if (negative_fraction >= 0.2 && select_quantile(0.25) < 0 && select_quantile(0.75) > 0 &&
            select_quantile(0.75) - select_quantile(0.25) < 3)
            return {{Scale::centred}, Origin::values, "the quartiles are close to 0, on either side"};
        const LargeCells large(assay_.values);
        if (large.count == 0) return classify_small_values();
        if (large.is_rare(assay_.values) && max_small_ > 1 && large.min_magnitude > 2 * max_small_ &&
            (min_small_ < 0 || ShapeEvidence(assay_.values, feature_indices_).log_likelihood_ratio <= 0))
            return classify_outliers(large);
        // Background subtraction also leaves negative values, but not beside so low an upper quartile.
        if (negative_fraction > 0.25 && compute_fraction_below(-1) > 0.05 && select_quantile(0.75) < 20)
            return {{Scale::centred}, Origin::values, "over a quarter of the values are negative, and some exceed 40"};
        return classify_abundances("values exceed 40");
    }

private:
    [[nodiscard]] bool has_name_term(std::string_view category) const {
        return has_matrix_term(category, name_tokens_);
    }
    [[nodiscard]] bool is_named_normalised() const {
        return has_name_term("file_normalised") && !has_name_term("file_not_normalised");
    }
    [[nodiscard]] bool has_library() const { return assay_.features.size() >= min_library_feature_count; }

    [[nodiscard]] double compute_fraction_below(double limit) const {
        return static_cast<double>(std::ranges::count_if(cells_, [limit](double x) { return x < limit; })) /
               static_cast<double>(cells_.size());
    }

    double select_quantile(double probability) {
        const auto quantile =
            cells_.begin() + static_cast<std::ptrdiff_t>(probability * static_cast<double>(cells_.size() - 1));
        std::ranges::nth_element(cells_, quantile);
        return *quantile;
    }

    /// Counts do not meet this by chance in several samples, so the first eight suffice.
    [[nodiscard]] bool are_totals_one_million(bool is_logged) const {
        for (size_t i = 0; i < std::min<size_t>(assay_.samples.size(), 8); ++i) {
            double total = 0;
            for (const double value : assay_.values.copy_row(i))
                if (!std::isnan(value)) total += is_logged ? std::exp2(value) - 1 : value;
            if (std::abs(total / 1e6 - 1) > 0.01) return false;
        }
        return true;
    }

    /// Rounded upper-quartile-normalised values are whole numbers too. Their upper quartiles vary by about 5% after
    /// genes were filtered, and those of raw counts by 20% or more. Up to 50 evenly spaced samples are compared.
    [[nodiscard]] bool are_log_upper_quartiles_equal() const {
        Vector upper_quartiles;
        for (size_t i = 0; i < assay_.samples.size(); i += assay_.samples.size() / 50 + 1) {
            Vector detected = assay_.values.copy_row(i);
            std::erase_if(detected, [](double x) { return !(x > 0); });
            if (!detected.empty()) upper_quartiles.push_back(compute_quantile(detected, 0.75));
        }
        return upper_quartiles.size() >= 5 && compute_standard_deviation(upper_quartiles) < std::log2(1.08);
    }

    /// True if the samples' totals differ more than twofold, which normalisation would have prevented.
    [[nodiscard]] bool do_totals_vary() const {
        Vector totals(assay_.samples.size());
        for (size_t j = 0; j < assay_.features.size(); ++j)
            for (size_t i = 0; i < totals.size(); ++i) totals[i] += std::fmax(assay_.values(i, j), 0);
        return std::ranges::max(totals) > 2 * std::ranges::min(totals);
    }

    /// Distinguishes counts from normalised abundances. `evidence` is what rules out a log scale.
    [[nodiscard]] Inference<ValueScale> classify_abundances(const std::string& evidence) const {
        const auto make_inference = [&](Scale scale, Origin origin, std::string_view detail) {
            return Inference<ValueScale>{{scale}, origin, format_text("{}; {}", evidence, detail)};
        };
        if (is_array_) return make_inference(Scale::linear, Origin::format, "they are array intensities");
        if (compute_fraction_below(0) > 0) return make_inference(Scale::linear, Origin::values, "some are negative");
        if (is_named_normalised() && !(are_whole_ && has_library() && do_totals_vary()))
            return make_inference(Scale::linear, Origin::name, "the file's name says that they are normalised");
        if (has_library() && are_totals_one_million(false))
            return make_inference(Scale::linear, Origin::values, "each sample's total is a million");
        if (are_whole_) return make_inference(Scale::counts, Origin::values, "they are whole numbers");
        if (const double fraction = has_library() ? compute_whole_fraction(cells_, false) : 0;
            fraction >= min_whole_fraction)
            return make_inference(
                Scale::counts, Origin::values,
                format_text("{:.0f}% of the small ones are whole numbers, as in estimated counts", 100 * fraction));
        if (has_library() && has_name_term("file_counts"))
            return make_inference(Scale::counts, Origin::name, "the file's name says counts");
        return make_inference(Scale::linear, Origin::values, "they are fractional");
    }

    [[nodiscard]] Inference<ValueScale> classify_outliers(const LargeCells& large) const {
        const std::string evidence =
            format_text("{} beyond 40, while the others look like log2 values",
                        large.count == 1 ? "1 cell is" : format_count(large.count, "cell") + " are");
        if (large.large_feature_index == invalid_index && large.min_magnitude > 100)
            return {{Scale::log2, ValueScale::Encoding::with_outliers}, Origin::values, evidence};
        const std::string location = large.large_feature_index == invalid_index
                                         ? ""
                                         : ", as in " + quote_cell(assay_.features[large.large_feature_index]);
        return {{Scale::linear, ValueScale::Encoding::plain,
                 format_text("the scale is ambiguous: {}{}. Remove or correct those cells, or if the values are not "
                             "logarithms, set scale = \"linear\"",
                             evidence, location)},
                Origin::values,
                evidence};
    }

    [[nodiscard]] Inference<ValueScale> classify_small_values() const {
        if (min_small_ >= 0 && max_small_ <= 1) return {{Scale::linear}, Origin::values, "all values lie in [0, 1]"};
        if (min_small_ < 0) return {{Scale::log2}, Origin::values, "no value exceeds 40, and some are negative"};
        if (is_array_ || (min_small_ >= 1.5 && max_small_ <= 20))
            return {{Scale::log2}, Origin::values, "the values have the range of log2 intensities"};
        if (min_small_ == 0 && !are_whole_ && has_library() && !is_named_normalised())
            if (const double fraction = compute_whole_fraction(cells_, true);
                fraction >= min_whole_fraction && !are_totals_one_million(true) && !are_log_upper_quartiles_equal())
                return {{Scale::counts, fraction > 0.99 ? ValueScale::Encoding::log_counts
                                                        : ValueScale::Encoding::log_estimated_counts},
                        Origin::values,
                        format_text("2^x - 1 is a whole number for {:.0f}% of the small values, so they are "
                                    "log2(count + 1)",
                                    100 * fraction)};
        return classify_by_shape();
    }

    [[nodiscard]] Inference<ValueScale> classify_by_shape() const {
        const ShapeEvidence shape(assay_.values, feature_indices_);
        const double ratio = shape.log_likelihood_ratio;
        // 2^24 exceeds the count of any gene in a usual library.
        const bool is_skewed = ratio > shape.get_threshold() || (ratio > 0 && max_small_ > 24);
        const bool is_named_log = has_name_term("file_log");
        const std::string evidence = "no value exceeds 40, but the features are right-skewed";
        if (is_skewed && !is_named_log) return classify_abundances(evidence);
        if (!is_skewed && ratio <= shape.get_threshold() / 2)
            return {{Scale::log2},
                    Origin::values,
                    shape.feature_count > 0 ? "no value exceeds 40, and the features are not skewed like abundances"
                                            : "no value exceeds 40; there are too few to measure their skewness"};
        if (!is_skewed && is_named_log) return {{Scale::log2}, Origin::name, "the file's name says logarithms"};
        if (!is_skewed && has_name_term("file_linear"))
            return {{Scale::linear}, Origin::name, evidence + ", and the file's name has a linear unit"};
        return {{Scale::log2, ValueScale::Encoding::plain,
                 format_text("the scale is ambiguous: {}{}. Set scale = \"linear\" or scale = \"log2\"", evidence,
                             is_named_log ? ", although the file's name says logarithms"
                                          : " to a degree that fits either scale")},
                Origin::values,
                evidence};
    }

    const Assay& assay_;
    bool is_array_;
    Names name_tokens_;
    Indices feature_indices_;
    Vector cells_;  // the observed values of `feature_indices_`, in no particular order
    bool are_whole_ = true;
    // The range of those `cells_` whose magnitude is at most `max_log2_value`.
    double min_small_ = infinity;
    double max_small_ = -infinity;
};
}  // namespace

Inference<ValueScale> infer_scale(const Assay& assay, const MatrixMetadata& metadata) {
    if (metadata.scale) return {{metadata.scale.value()}, Origin::format, "the format defines it"};
    return ScaleClassifier(assay, metadata).classify_values();
}

std::string_view get_scale_name(Scale scale) {
    return std::array{"counts", "linear", "log2", "centred"}.at(std::to_underlying(scale));
}
}  // namespace progsig
