#pragma once
#include <map>

#include "learn/scorer.hpp"

namespace progsig {
/// A model is not applied if more than this fraction of its weight is on missing features.
inline constexpr double default_max_missing_weight = 0.3;

/// A gene, or a gene pair that is 1 in a sample where `gene` exceeds `comparator_gene` and 0 otherwise.
struct Feature {
    std::string gene;
    std::string comparator_gene;  // empty for a single gene

    [[nodiscard]] bool is_pair() const { return !comparator_gene.empty(); }
    [[nodiscard]] std::string get_name() const { return is_pair() ? gene + ">" + comparator_gene : gene; }
};

[[nodiscard]] Names get_feature_names(const std::vector<Feature>& features);
[[nodiscard]] inline double compute_pair_value(double gene, double comparator_gene) {
    return gene > comparator_gene ? 1 : 0;
}

/// S(t | score) = exp(-H(t) exp(slope (score - centre))), fitted on out-of-fold scores.
struct AbsoluteRisk {
    double slope = 0;
    double centre = 0;
    Vector times;              // years, evenly spaced, so that no individual patient's time is stored
    Vector cumulative_hazard;  // H at each of `times`

    /// Returns the probability of no event within `years`; `missing` past the last time.
    [[nodiscard]] double predict_survival(double score, double years) const;
};

/// P(case | score) = 1 / (1 + exp(-intercept - slope score)) for a binary outcome, fitted on out-of-fold scores.
struct LogisticCalibration {
    double intercept = missing;
    double slope = missing;

    [[nodiscard]] double predict_probability(double score) const {
        return 1 / (1 + std::exp(-intercept - slope * score));
    }
};

/// The means and standard deviations of the features in a cohort, against which a single patient can be scaled.
struct Reference {
    std::string name;
    size_t patient_count = 0;
    std::vector<Scaling> scaling;  // one per feature
    std::string outcome;           // the cohort's outcome, if it has enough events for a baseline hazard
    AbsoluteRisk risk;
};

/// A saved model: everything that scoring requires, and no patient-level data.
struct Signature {
    enum class Input { z_scores, unscaled };  // pairs are always formed from the unscaled values
    enum class Outcome { survival, binary };

    std::string model;                 // such as "lasso+stepcox-both"
    std::string assay = "expression";  // the assay that holds the features
    std::string outcome_name;
    Outcome outcome = Outcome::survival;
    Input input = Input::z_scores;
    std::vector<Feature> features;
    Scorer scorer;                    // takes one column per feature; a higher score means a worse outcome
    Vector importance;                // one per feature
    double cut_off = missing;         // a score above it is "high"
    AbsoluteRisk risk;                // for a survival outcome
    LogisticCalibration calibration;  // for a binary outcome
    std::vector<Reference> references;
    std::map<std::string, std::string> provenance;
};
}  // namespace progsig
