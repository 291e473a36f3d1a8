#include "interpret/scale.hpp"

#include "interpret/matrix_fixture.hpp"
#include "stats/summary.hpp"

namespace progsig::testing {
namespace {
using ScaleEncoding = ValueScale::Encoding;

Scale infer_named_scale(const Assay& assay, const std::string& file_name = "matrix.tsv") {
    const ValueScale inferred = infer_scale(assay, {.file_name = file_name}).value;
    EXPECT_EQ(inferred.conflict, "");
    return inferred.scale;
}

/// Depths vary eightfold.
Assay simulate_read_counts(std::uint64_t seed, size_t feature_count = 600) {
    Assay counts = simulate_log2_assay(seed, 16, feature_count, -2, 14);
    for (size_t j = 0; j < feature_count; ++j)
        for (size_t i = 0; i < 16; ++i)
            counts.values(i, j) = std::round(std::exp2(counts.values(i, j) + static_cast<double>(i % 4)));
    return counts;
}

double round_to_decimals(double value, int decimal_count) {
    return std::round(value * std::pow(10, decimal_count)) / std::pow(10, decimal_count);
}

TEST(ScaleInference, LowPanelGetsItsScaleOrRefusal) {
    size_t refusal_count = 0;
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
        const Assay linear = transform_assay_values(simulate_log2_assay(seed, 100, 6 + seed % 10, 0, 2),
                                                    [](double x) { return std::min(std::exp2(x), 39.0); });
        const Assay logged = transform_assay_values(linear, [](double x) { return std::log2(x + 1); });
        for (const auto& [assay, expected] : {std::pair(linear, Scale::linear), {logged, Scale::log2}}) {
            const ValueScale inferred = infer_scale(assay, {}).value;
            refusal_count += inferred.conflict.empty() ? 0 : 1;
            EXPECT_TRUE(inferred.scale == expected || inferred.conflict.contains("scale = \"linear\"")) << seed;
        }
    }
    EXPECT_LE(refusal_count, 5);
}

TEST(ScaleInference, RefusesSkewedValuesInFileNamedLog) {
    const Assay linear = transform_assay_values(simulate_log2_assay(1, 100, 10, 1, 2),
                                                [](double x) { return std::min(std::exp2(x), 39.0); });
    MatrixFiles files;
    EXPECT_ERROR(files.load_text(format_matrix_text(linear), "log2_fpkm.tsv"), InputError, "scale = \"log2\"");
    EXPECT_EQ(
        files.load_text(format_matrix_text(linear), "log2_fpkm.tsv", {.scale = AssayInput::ScaleOption::linear}).scale,
        Scale::linear);
}

TEST(ScaleInference, IgnoresFeatureOrder) {
    const Assay linear =
        transform_assay_values(simulate_log2_assay(2, 60, 2000, -8, 2), [](double x) { return std::exp2(x); });
    const std::string expected_evidence = infer_scale(linear, {}).evidence;
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        const Inference<ValueScale> inference = infer_scale(shuffle_assay_features(linear, seed), {});
        EXPECT_EQ(inference.value.scale, Scale::linear);
        EXPECT_EQ(inference.evidence, expected_evidence);
    }
}

TEST(ScaleInference, ReadsImpossibleLog2CellAsMissing) {
    MatrixFiles files;
    for (const double code : {9999.0, -999.0, 7572.0}) {
        Assay assay = simulate_log2_assay(3, 30, 12, 5, 11);
        assay.values(4, 2) = code;
        const Assay loaded =
            files.load_text(format_matrix_text(assay), "matrix.tsv", {.impute = AssayInput::Missing::keep});
        assay.values(4, 2) = missing;
        EXPECT_EQ(loaded.scale, Scale::log2);
        EXPECT_TRUE(
            are_all_near(loaded.values.values(), {assay.values.values().begin(), assay.values.values().end()}, 0));
    }
}

TEST(ScaleInference, RefusesOneLinearRowAmongLog2Rows) {
    for (const size_t feature_count : {8, 200}) {
        Assay assay = simulate_log2_assay(4, 30, feature_count, 5, 11);
        for (double& value : assay.values.column(1)) value *= 100;
        EXPECT_THAT(infer_scale(assay, {}).value.conflict, ::testing::HasSubstr("'EGFR'"));
    }
}

TEST(ScaleInference, DistinguishesEstimatedCountsFromRoundedAbundances) {
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        const Assay counts = simulate_read_counts(seed);
        EXPECT_EQ(infer_named_scale(counts), Scale::counts);
        EXPECT_EQ(infer_named_scale(counts, "tumour_norm_counts.tsv"),
                  Scale::counts);  // the totals contradict the name
        Assay estimated = counts;
        for (size_t j = 0; j < estimated.features.size(); j += 2)
            for (double& value : estimated.values.column(j)) value *= 1.037;
        EXPECT_EQ(infer_named_scale(estimated), Scale::counts);
        const Assay abundances = simulate_log2_assay(seed, 16, 600, -2, 14);
        for (const int decimal_count : {1, 2, 4}) {
            const Assay rounded = transform_assay_values(
                abundances, [&](double x) { return std::max(round_to_decimals(std::exp2(x), decimal_count), 1.0); });
            EXPECT_EQ(infer_named_scale(rounded), Scale::linear);
            EXPECT_EQ(infer_named_scale(rounded, "normalized_counts.tsv"), Scale::linear);
            EXPECT_EQ(infer_named_scale(rounded, "gene_counts_length_scaled.tsv"), Scale::counts);
        }
    }
}

TEST(ScaleInference, RoundedTpmIsLinear) {
    Assay tpm = simulate_read_counts(5);
    for (size_t i = 0; i < tpm.samples.size(); ++i) {
        double total = 0;
        for (const double count : tpm.values.copy_row(i)) total += count;
        for (size_t j = 0; j < tpm.features.size(); ++j) tpm.values(i, j) = std::round(1e6 * tpm.values(i, j) / total);
    }
    EXPECT_EQ(infer_named_scale(tpm), Scale::linear);
    EXPECT_EQ(infer_named_scale(transform_assay_values(tpm, [](double x) { return std::log2(x + 1); })), Scale::log2);
}

TEST(ScaleInference, RoundedLogValuesWithEqualUpperQuartilesAreNotCounts) {
    Assay normalised = simulate_read_counts(10);
    for (size_t i = 0; i < normalised.samples.size(); ++i) {
        Vector detected = normalised.values.copy_row(i);
        std::erase(detected, 0.0);
        const double factor = 5000 / compute_quantile(detected, 0.75);
        for (size_t j = 0; j < normalised.features.size(); ++j)
            normalised.values(i, j) = std::log2(std::ceil(factor * normalised.values(i, j)) + 1);
    }
    EXPECT_EQ(infer_named_scale(normalised), Scale::log2);
}

TEST(ScaleInference, DetectsLogCountsAtAnyPrecision) {
    for (const int decimal_count : {2, 3, 4, 12}) {
        const auto to_log = [&](double x) { return round_to_decimals(std::log2(x + 1), decimal_count); };
        const Assay counts = simulate_read_counts(6);
        EXPECT_EQ(infer_scale(transform_assay_values(counts, to_log), {}).value.encoding, ScaleEncoding::log_counts);
        const Assay abundances = transform_assay_values(simulate_log2_assay(6, 16, 600, -6, 10),
                                                        [&](double x) { return x < -4 ? 0 : to_log(std::exp2(x)); });
        EXPECT_EQ(infer_named_scale(abundances), Scale::log2);
    }
}

TEST(ScaleInference, LoadsLogCountsAsCountsUnlessScaleIsSet) {
    const Assay counts = simulate_read_counts(7);
    const std::string text =
        format_matrix_text(transform_assay_values(counts, [](double x) { return std::log2(x + 1); }));
    MatrixFiles files;
    const Assay loaded = files.load_text(text);
    EXPECT_EQ(loaded.scale, Scale::counts);
    EXPECT_TRUE(loaded.values == counts.values);
    EXPECT_EQ(files.results.table("interpretation").get_string(0, "value"), "counts");
    EXPECT_EQ(files.load_text(text, "matrix.tsv", {.scale = AssayInput::ScaleOption::log2}).scale, Scale::log2);
    EXPECT_EQ(files.results.table("interpretation").get_string(0, "origin"), "user");
}

TEST(ScaleInference, WholeArrayIntensitiesAreLinear) {
    Assay intensities = simulate_read_counts(8, 20);
    MatrixFiles files;
    const auto load_series_scale = [&](const std::string& sample_type) {
        return files
            .load_text("!Series_type\t\"Expression profiling by array\"\n!Sample_geo_accession\t" +
                       join_strings(intensities.samples, "\t") + "\n!Sample_type\t" + sample_type +
                       "\n!series_matrix_table_begin\n" + format_matrix_text(intensities) +
                       "!series_matrix_table_end\n")
            .scale;
    };
    EXPECT_EQ(load_series_scale("RNA"), Scale::linear);
    EXPECT_EQ(load_series_scale("SRA"), Scale::counts);
    for (size_t j = 0; j < 20; ++j) intensities.features[j] = format_text("{}_s_at", 1000 + j);
    EXPECT_EQ(files.load_text(format_matrix_text(intensities)).scale, Scale::linear);
}

TEST(ScaleInference, DetectsWideZScoresFromMetadataNameOrValues) {
    const Assay z_scores = simulate_log2_assay(9, 20, 50, -4, 8);
    EXPECT_EQ(infer_named_scale(z_scores), Scale::log2);
    EXPECT_EQ(infer_named_scale(z_scores, "mRNA Z-Scores.txt"), Scale::centred);
    EXPECT_EQ(infer_named_scale(
                  transform_assay_values(z_scores, [](double x) { return x < 0 ? x : x * x / 2 + std::exp(x - 5); })),
              Scale::centred);
    MatrixFiles files;
    files.directory.write_file("study/data_mrna.txt", format_matrix_text(z_scores));
    files.directory.write_file("study/meta_mrna.txt", "datatype: Z-SCORE\ndata_filename: data_mrna.txt\n");
    EXPECT_EQ(load_assay(files.directory.get_path("study"), {}, files.results).scale, Scale::centred);
}

TEST(ScaleInference, DetectsScaleOfRealMatrices) {
    NEEDS_REAL_DATA();
    for (const auto& [name, expected] : {std::pair("cohorts/crc/GSE16125.expr.tsv.gz", Scale::log2),
                                         {"cohorts/melanoma-ici/Riaz.expr.tsv.gz", Scale::log2},
                                         {"resources/expected/mcpcounter/probes_input.tsv", Scale::log2},
                                         {"resources/expected/timer/standin_reference.tsv", Scale::log2},
                                         {"omics/cptac-colon/mrna_log2.tsv.gz", Scale::log2},
                                         {"omics/cptac-ucec/mirna_mature_log2.tsv.gz", Scale::log2},
                                         {"cohorts/ovarian/GSE8842.expr.tsv.gz", Scale::centred},
                                         {"cohorts/irls-example/Training_Dataset.expr.tsv.gz", Scale::centred},
                                         {"omics/tcga-chol-matched/mrna_rsem.tsv.gz", Scale::linear},
                                         {"formats/gsea/Leukemia_hgu95av2.gct", Scale::linear},
                                         {"omics/crc-tumour-normal/gse104836_counts.tsv.gz", Scale::counts}}) {
        Results results;
        EXPECT_EQ(load_assay(get_data_path(name), {}, results).scale, expected) << name;
    }
}
}  // namespace
}  // namespace progsig::testing
