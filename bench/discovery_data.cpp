// bench_discovery_data DIRECTORY: writes simulated inputs of the size of the IRLS study's training cohort.
#include "core/assay.hpp"
#include "core/format.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "io/output.hpp"
#include "omics/ssgsea.hpp"

namespace progsig {
namespace {
constexpr size_t bench_sample_count = 584;
constexpr size_t bench_factor_count = 40;

/// Feature j loads on factor get_factor(j), if that is a valid index, and negatively on purity, the last factor.
template <class GetFactor>
Assay simulate_factor_assay(const char* prefix, size_t feature_count, const Matrix& factors, GetFactor get_factor) {
    Random random(1, prefix);
    Assay assay{.values = Matrix(bench_sample_count, feature_count)};
    for (size_t i = 0; i < bench_sample_count; ++i) assay.samples.push_back(format_text("s{}", i));
    for (size_t j = 0; j < feature_count; ++j) {
        assay.features.push_back(format_text("{}{}", prefix, j));
        const size_t factor = get_factor(j);
        const double baseline = 6 + 4 * random.draw_uniform();
        const double loading = 0.3 + random.draw_uniform();
        for (size_t i = 0; i < bench_sample_count; ++i) {
            const double factor_effect = factor == invalid_index ? 0 : loading * factors(i, factor);
            const double value = baseline + factor_effect - 0.2 * factors(i, bench_factor_count) + random.draw_normal();
            assay.values(i, j) = std::round(1e3 * value) / 1e3;
        }
    }
    return assay;
}

/// Writes sets of consecutive genes with these sizes.
GeneSets write_consecutive_sets(const std::string& path, const Names& genes, const Indices& sizes) {
    GeneSets sets;
    std::string text;
    auto next = genes.begin();
    for (const size_t size : sizes) {
        sets.push_back({format_text("set{}", sets.size()), Names(next, next + size)});
        text += format_text("{}\t-\t{}\n", sets.back().name, join_strings(sets.back().genes, "\t"));
        next += size;
    }
    write_file(path, text);
    return sets;
}

void write_discovery_data(const std::string& directory) {
    Random random(1, "factors");
    Matrix factors(bench_sample_count, bench_factor_count + 1);
    for (double& value : factors.values()) value = random.draw_normal();
    // The pathway genes come first and load on five factors, as do a twelfth of the regulators.
    const Assay genes =
        simulate_factor_assay("gene", 19'526, factors, [](size_t j) { return j < 2300 ? j / 460 : 5 + j % 35; });
    const Assay regulators = simulate_factor_assay(
        "lnc", 15'299, factors, [](size_t j) { return j % 60 < bench_factor_count ? j % 60 : invalid_index; });
    write_file(directory + "/genes.tsv", format_assay(genes));
    write_file(directory + "/regulators.tsv", format_assay(regulators));
    write_file(directory + "/network.tsv", format_assay(regulators.select_features(make_index_range(5000))));
    write_file(
        directory + "/purity.tsv",
        table_text(Table::from_assay({genes.samples, {"purity"}, factors.select_columns({bench_factor_count})})));
    write_consecutive_sets(directory + "/pathways.gmt", genes.features,
                           {148, 505, 150, 101, 53, 424, 307, 17, 3, 47, 42, 134, 291, 33, 12, 12, 19});
    const GeneSets cells = write_consecutive_sets(directory + "/cells.gmt", genes.features, Indices(28, 28));
    write_file(directory + "/scores.tsv", table_text(Table::from_assay(compute_ssgsea(genes, cells).normalised)));
}
}  // namespace
}  // namespace progsig

int main(int argc, char** argv) try {
    if (argc != 2) throw std::invalid_argument("usage: bench_discovery_data DIRECTORY\n");
    progsig::write_discovery_data(argv[1]);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
