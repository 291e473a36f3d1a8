#include "interpret/feature_roles.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "core/format.hpp"
#include "core/text.hpp"
#include "interpret/scale.hpp"
#include "io/clinical_columns.hpp"
#include "io/gene_annotation.hpp"
#include "io/matrix_terms.hpp"

namespace progsig {
namespace {
constexpr std::string_view decimal_digits = "0123456789";

size_t count_longest_run(std::string_view text, char first, char last) {
    size_t longest = 0;
    size_t length = 0;
    for (const char character : text) {
        length = character >= first && character <= last ? length + 1 : 0;
        longest = std::max(longest, length);
    }
    return longest;
}

bool has_term_prefix(std::string_view category, std::string_view lower_name) {
    return std::ranges::any_of(get_matrix_terms(category),
                               [&](const std::string& prefix) { return lower_name.starts_with(prefix); });
}

bool is_probe_id(std::string_view name) {
    const std::string lower_name = to_lower_case(name);
    return has_term_prefix("probe_prefix", lower_name) ||
           std::ranges::any_of(get_matrix_terms("probe_suffix"),
                               [&](const std::string& suffix) { return lower_name.ends_with(suffix); });
}

/// True for an accession, a clone's name, a probe, a miRNA or an RNA family. Needs no gene annotation.
bool is_systematic_id(std::string_view name) {
    return count_longest_run(name, '0', '9') >= 3 || is_probe_id(name) ||
           has_term_prefix("feature_prefix", to_lower_case(name));
}

/// True for the form of most gene symbols: upper-case letters, digits and dashes, or C1orf43.
bool has_symbol_form(std::string_view name) {
    return std::ranges::all_of(name,
                               [](char c) { return (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-'; }) ||
           (name.starts_with('C') && name.contains("orf"));
}

/// Returns the part from the last underscore on, as in TP53_rnaseq; empty if there is none.
std::string_view get_name_suffix(std::string_view name) {
    return name.substr(std::min(name.rfind('_'), name.size()));
}

struct FeatureValues {
    bool is_whole = true;
    bool is_constant = true;
    bool is_large = false;  // most values exceed every log2 abundance

    explicit FeatureValues(Values values) {
        size_t large_count = 0;
        double previous = missing;
        for (const double value : values) {
            if (std::isnan(value)) continue;
            is_whole = is_whole && value == std::floor(value);
            is_constant = is_constant && (std::isnan(previous) || value == previous);
            large_count += value > max_log2_value ? 1 : 0;
            previous = value;
        }
        is_large = 2 * large_count > values.size();
    }
};

/// What most features of a table have in common.
struct FeatureMajority {
    std::string suffix;
    bool are_genes = false;
    bool are_identifiers = false;  // genes, or numbered names; false for cell types, pathways and scores
    bool are_upper_case = false;
    bool are_fractional = false;
    bool are_small = false;

    explicit FeatureMajority(const Assay& assay) {
        const auto is_majority = [&](auto predicate, double fraction) {
            return static_cast<double>(find_indices(assay.features.size(), predicate).size()) >
                   fraction * static_cast<double>(assay.features.size());
        };
        std::map<std::string_view, size_t> suffix_counts;
        for (const std::string& name : assay.features)
            if (2 * ++suffix_counts[get_name_suffix(name)] > assay.features.size()) suffix = get_name_suffix(name);
        const auto is_gene = [&](size_t j) {
            const std::string_view stem = remove_suffix(assay.features[j]);
            if (is_systematic_id(stem)) return true;
            const Gene* gene = get_built_in_genes().find_gene(stem);
            return gene != nullptr && to_upper_case(stem) == gene->symbol;  // NK and DC are aliases, and cell types
        };
        are_genes = is_majority(is_gene, 0.5);
        are_identifiers = are_genes || is_majority(
                                           [&](size_t j) {
                                               const std::string_view stem = remove_suffix(assay.features[j]);
                                               return !stem.empty() && decimal_digits.contains(stem.back());
                                           },
                                           0.5);
        are_upper_case = is_majority([&](size_t j) { return has_symbol_form(remove_suffix(assay.features[j])); }, 0.5);
        are_fractional = is_majority([&](size_t j) { return !FeatureValues(assay.values.column(j)).is_whole; }, 0.5);
        are_small = is_majority(
            [&](size_t j) {
                return std::ranges::none_of(assay.values.column(j), [](double x) { return x > max_log2_value; });
            },
            0.9);
    }
    [[nodiscard]] std::string_view remove_suffix(std::string_view name) const {
        return name.ends_with(suffix) ? name.substr(0, name.size() - suffix.size()) : name;
    }
};

/// Returns the role that the tokens of `name` indicate; empty if there is none. In a table of cell types or pathways,
/// such tokens are ordinary, so there every token must be a term.
std::string_view find_named_role(std::string_view name, bool needs_all_tokens) {
    const Names tokens = tokenise_name(name);
    const auto is_term = [](const std::string& token) {
        return is_matrix_term("outcome", token) || is_matrix_term("model_output", token) ||
               is_matrix_term("covariate", token);
    };
    if (needs_all_tokens && !std::ranges::all_of(tokens, is_term)) return {};
    if (has_matrix_term("outcome", tokens)) return "an outcome";
    if (has_matrix_term("model_output", tokens)) return "a model's output";
    return !needs_all_tokens && has_matrix_term("covariate", tokens) ? "a covariate" : "";
}

class FeatureRoleClassifier {
public:
    FeatureRoleClassifier(const Assay& assay, bool has_samples_in_rows)
        : assay_(assay),
          has_samples_in_rows_(has_samples_in_rows),
          has_clinical_names_(has_samples_in_rows || has_clinical_columns(assay.features, {})) {}

    /// The cheap tests come first, so that an ordinary matrix does not need the gene annotation.
    std::optional<Inference<size_t>> classify_feature(size_t j) {
        const std::string& name = assay_.features[j];
        if (has_clinical_names_ && is_clinical_name(name))
            return Inference<size_t>{j, Origin::name, "the name of a clinical variable"};
        if (has_symbol_form(name) && (!has_samples_in_rows_ || resembles_expression(j))) return std::nullopt;
        if (name.empty() || is_systematic_id(name)) return std::nullopt;
        if (!has_samples_in_rows_ && find_named_role(name, false).empty()) return std::nullopt;

        if (!majority_) majority_.emplace(assay_);
        const FeatureMajority& majority = majority_.value();
        const std::string_view stem = majority.remove_suffix(name);
        const Gene* gene = get_built_in_genes().find_gene(stem);
        if (gene != nullptr &&
            (stem == gene->symbol || (!majority.are_upper_case && to_upper_case(stem) == gene->symbol)))
            return std::nullopt;
        const bool is_alias = gene != nullptr && (has_symbol_form(stem) || !majority.are_upper_case);
        if (const std::string_view role = find_named_role(stem, !majority.are_identifiers); !role.empty() && !is_alias)
            return Inference<size_t>{j, Origin::name, format_text("not a known gene, and named like {}", role)};
        if (!has_samples_in_rows_ || !majority.are_identifiers) return std::nullopt;
        return compare_with_majority(j, majority, gene != nullptr);
    }

private:
    [[nodiscard]] bool resembles_expression(size_t j) const {
        const FeatureValues values(assay_.values.column(j));
        // Terms are words, which symbols with a digit are not.
        return !values.is_whole && !values.is_large &&
               (assay_.features[j].find_first_of(decimal_digits) != std::string::npos ||
                find_named_role(assay_.features[j], false).empty());
    }

    [[nodiscard]] std::optional<Inference<size_t>> compare_with_majority(size_t j, const FeatureMajority& majority,
                                                                         bool is_alias) const {
        const std::string& name = assay_.features[j];
        // An alias is weak evidence: ER, PR and HER2 are also the names of receptor statuses.
        if (const FeatureValues values(assay_.values.column(j)); assay_.samples.size() >= 20 && !values.is_constant) {
            if (values.is_whole && majority.are_fractional && !is_sparse_alias(j, is_alias))
                return Inference<size_t>{j, Origin::values,
                                         "not a gene symbol, and whole numbers among fractional features"};
            if (values.is_large && majority.are_small && !is_alias)
                return Inference<size_t>{j, Origin::values, "not a known gene, and far above the other features"};
        }
        if (is_alias || !majority.are_genes) return std::nullopt;
        if (!name.ends_with(majority.suffix))
            return Inference<size_t>{
                j, Origin::name, format_text("not a known gene, and without the others' suffix {}", majority.suffix)};
        const std::string_view stem = majority.remove_suffix(name);
        const auto word_count = std::ranges::count_if(
            tokenise_name(stem), [](const std::string& token) { return count_longest_run(token, 'a', 'z') >= 3; });
        if (!has_symbol_form(stem) &&
            (word_count > 1 || (majority.are_upper_case && count_longest_run(stem, 'a', 'z') >= 3 &&
                                stem.find_first_of(decimal_digits) == std::string_view::npos)))
            return Inference<size_t>{j, Origin::name, "a word among gene symbols"};
        return std::nullopt;
    }

    /// A gene with at most one read has only the log2(count + 1) values 0 and 1, and nearly all are 0.
    [[nodiscard]] bool is_sparse_alias(size_t j, bool is_alias) const {
        return is_alias && 10 * std::ranges::count(assay_.values.column(j), 0.0) >= 9 * std::ssize(assay_.samples);
    }

    const Assay& assay_;
    bool has_samples_in_rows_;
    bool has_clinical_names_;
    std::optional<FeatureMajority> majority_;  // computed on first use
};
}  // namespace

std::vector<Inference<size_t>> infer_clinical_features(const Assay& assay, bool has_samples_in_rows) {
    FeatureRoleClassifier classifier(assay, has_samples_in_rows);
    std::vector<Inference<size_t>> inferences;
    for (size_t j = 0; j < assay.features.size(); ++j)
        if (std::optional<Inference<size_t>> inference = classifier.classify_feature(j))
            inferences.push_back(std::move(inference.value()));
    return inferences;
}

bool are_probe_ids(const Names& names) {
    // The first test only saves time.
    return 2 * std::ranges::count_if(names,
                                     [](const std::string& name) {
                                         return (name.contains('_') || name.contains(".hg")) && is_probe_id(name);
                                     }) >
           std::ssize(names);
}
}  // namespace progsig
