#pragma once
#include "cohort/load_assay.hpp"
#include "core/errors.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "support/data.hpp"

namespace progsig::testing {
/// Returns log2 values with standard deviation 1 and uniform means. The first 12 features are real genes.
inline Assay simulate_log2_assay(std::uint64_t seed, size_t sample_count, size_t feature_count, double min_mean,
                                 double max_mean) {
    Random random(seed, "matrix fixture");
    Assay assay{{},
                split_string("TP53 EGFR KRAS MYC BRCA1 PTEN RB1 ERBB2 ESR1 MKI67 VIM FN1", ' '),
                Matrix(sample_count, feature_count)};
    for (size_t j = assay.features.size(); j < feature_count; ++j) assay.features.push_back(format_text("G{}", j));
    assay.features.resize(feature_count);
    for (size_t i = 0; i < sample_count; ++i) assay.samples.push_back(format_text("P{}", i));
    for (size_t j = 0; j < feature_count; ++j) {
        const double mean = min_mean + (max_mean - min_mean) * random.draw_uniform();
        for (double& value : assay.values.column(j)) value = mean + random.draw_normal();
    }
    return assay;
}

template <class Function>
Assay transform_assay_values(Assay assay, Function function) {
    for (double& value : assay.values.values()) value = function(value);
    return assay;
}

inline Assay shuffle_assay_features(const Assay& assay, std::uint64_t seed) {
    Indices order = make_index_range(assay.features.size());
    Random(seed, "matrix fixture order").shuffle(order);
    return assay.select_features(order);
}

inline std::string format_matrix_text(const Assay& assay, bool has_samples_in_rows = false) {
    const Names& rows = has_samples_in_rows ? assay.samples : assay.features;
    const Names& columns = has_samples_in_rows ? assay.features : assay.samples;
    std::string text = "id\t" + join_strings(columns, "\t") + '\n';
    for (size_t row = 0; row < rows.size(); ++row) {
        text += rows[row];
        for (size_t column = 0; column < columns.size(); ++column)
            text += format_text("\t{}", has_samples_in_rows ? assay.values(row, column) : assay.values(column, row));
        text += '\n';
    }
    return text;
}

struct MatrixFiles {
    TemporaryDirectory directory;
    Results results;

    Assay load_text(const std::string& text, const std::string& name = "matrix.tsv", const AssayInput& input = {}) {
        results = {};
        return load_assay(directory.write_file(name, text), input, results);
    }
};
}  // namespace progsig::testing
