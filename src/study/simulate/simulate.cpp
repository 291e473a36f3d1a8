#include "study/simulate/simulate.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "stats/summary.hpp"

// Each feature is loading x factor + noise, with variance 1. The factors are a patient's immune level (hot or cold),
// one activity per immune pathway, which is correlated with that level, and one factor per co-expression block.
namespace progsig {
namespace {
constexpr size_t genes_per_pathway = 30;
constexpr size_t markers_per_cell_type = 12;
constexpr double max_simulated_values = 2.5e8;
constexpr double metastasis_shift = 1.5;
constexpr const char* metastasis_component = "metastasis";

struct SimulatedFeature {
    std::string name;
    const char* type;
    std::string component = "noise";
    size_t factor = 0;
    double loading = 0;
    double effect = 0;
    double shift = 0;  // log2 fold change of tumour against normal tissue
};

struct SimulatedDesign {
    std::vector<SimulatedFeature> features;  // genes, lncRNAs, miRNAs
    size_t first_block_factor = 0;           // factor 0 is the immune level, followed by the pathways
    size_t factor_count = 0;
};

class FeatureAllocator {
public:
    FeatureAllocator(std::vector<SimulatedFeature>& features, size_t count, const char* prefix, const char* type)
        : features_(features), next_index_(features.size()), type_(type) {
        for (size_t j = 1; j <= count; ++j) features.push_back({format_text("{}{:04}", prefix, j), type});
    }
    /// Assigns the next `count` features to `component` and returns their names.
    Names allocate_features(size_t count, const std::string& component, size_t factor, double loading) {
        if (count > get_remaining_count())
            throw InputError(
                "there are too few features of type {} for '{}'. Increase their number, or reduce the number of "
                "blocks, pathways, cell types or regulators.",
                type_, component);
        Names names;
        for (; names.size() < count; ++next_index_) {
            features_[next_index_] = {features_[next_index_].name, type_, component, factor, loading};
            names.push_back(features_[next_index_].name);
        }
        return names;
    }
    [[nodiscard]] size_t get_remaining_count() const { return features_.size() - next_index_; }

private:
    std::vector<SimulatedFeature>& features_;
    size_t next_index_;
    const char* type_;
};

/// Assigns effects of alternating sign to random regulators of `assay`, or to any features if it has no regulators.
void assign_simulated_effects(std::span<SimulatedFeature> assay, const SimulateOptions& options, Random random) {
    Indices eligible_indices = find_indices(assay.size(), [&](size_t j) { return assay[j].component == "regulator"; });
    if (eligible_indices.empty()) eligible_indices = make_index_range(assay.size());
    double sign = 1;
    for (const size_t k :
         random.draw_sample(eligible_indices.size(), std::min(options.effect_count, eligible_indices.size()))) {
        assay[eligible_indices[k]].effect = sign * options.effect_size;
        assay[eligible_indices[k]].shift = sign * options.tumour_shift;
        sign = -sign;
    }
}

/// Gives the first cell types and their first markers real names, so that the describe stage recognises them.
void assign_real_marker_names(std::vector<SimulatedFeature>& features, GeneSets& cell_types) {
    const Names types = split_string(
        "CD8 T cells,CD4 T cells,Regulatory T cells,B cells,NK cells,Macrophages,Dendritic cells,Neutrophils", ',');
    const Names markers = split_string("CD8A CD8B GZMA GZMB PRF1,PDCD1,CTLA4,HLA-DRA,TIGIT,CD274,HLA-A,HAVCR2", ',');
    for (size_t k = 0; k < std::min(types.size(), cell_types.size()); ++k) {
        cell_types[k].name = types[k];
        for (size_t m = 0; const std::string& gene : split_string(markers[k], ' ')) {
            std::string& marker = cell_types[k].genes[m++];
            find_by_name(features, marker)->name = gene;
            marker = gene;
        }
    }
}

/// For a chain of two models: the first metastasis genes are harmful, and the first genes of a pathway protective.
void assign_chained_effects(std::span<SimulatedFeature> assay, const SimulateOptions& options) {
    size_t harmful_count = 0;
    size_t protective_count = 0;
    for (SimulatedFeature& feature : assay) {
        if (feature.component == metastasis_component && harmful_count++ < options.effect_count)
            feature.effect = options.effect_size;
        if (feature.component.starts_with("pathway") && protective_count++ < options.effect_count)
            feature.effect = -options.effect_size;
    }
}

SimulatedDesign design_features(const SimulateOptions& options, std::uint64_t seed, SimulatedStudy& study) {
    SimulatedDesign design{.first_block_factor = 1 + options.immune_pathway_count};
    design.factor_count = design.first_block_factor + options.block_count;
    const auto allocate_blocks = [&](FeatureAllocator& allocator, size_t size) {
        for (size_t b = 0; b < options.block_count; ++b)
            allocator.allocate_features(size, format_text("block {}", b + 1), design.first_block_factor + b,
                                        std::sqrt(options.correlation));
    };
    FeatureAllocator gene_allocator(design.features, options.gene_count, "GENE", "protein_coding");
    for (size_t k = 1; k <= options.immune_pathway_count; ++k)
        study.pathways.push_back(
            {format_text("Pathway_{}", k),
             gene_allocator.allocate_features(genes_per_pathway, format_text("pathway {}", k), k, 0.75)});
    for (size_t k = 1; k <= options.cell_type_count; ++k)
        study.cell_types.push_back(
            {format_text("Cell_type_{}", k),
             gene_allocator.allocate_features(markers_per_cell_type, format_text("cell type {}", k), 0, 0.7)});
    if (options.include_references) assign_real_marker_names(design.features, study.cell_types);
    gene_allocator.allocate_features(options.metastasis_gene_count, metastasis_component, 0, -0.5);
    allocate_blocks(gene_allocator, std::min(options.block_size, gene_allocator.get_remaining_count() /
                                                                     std::max<size_t>(options.block_count, 1)));

    const auto add_non_coding = [&](size_t count, const char* prefix, const char* type) {
        FeatureAllocator allocator(design.features, count, prefix, type);
        for (size_t r = 0; count > 0 && r < options.regulator_count; ++r)
            allocator.allocate_features(
                1, "regulator", options.immune_pathway_count > 0 ? 1 + r % options.immune_pathway_count : 0, 0.8);
        allocate_blocks(allocator,
                        std::min(options.block_size, allocator.get_remaining_count() / (options.block_count + 1)));
    };
    add_non_coding(options.lncrna_count, "LNC", "lncRNA");
    add_non_coding(options.mirna_count, "sim-miR-", "miRNA");

    Random shift_generator(seed, "simulated shifts");
    for (SimulatedFeature& feature : design.features)
        if (feature.component == "regulator" || shift_generator.draw_index(10) == 0)
            feature.shift = shift_generator.draw_index(2) == 0 ? options.tumour_shift : -options.tumour_shift;
    const std::span features(design.features);
    if (options.metastasis_gene_count > 0)
        assign_chained_effects(features, options);
    else
        assign_simulated_effects(features.first(options.gene_count + options.lncrna_count), options,
                                 Random(seed, "simulated effects"));
    assign_simulated_effects(features.last(options.mirna_count), options, Random(seed, "simulated miRNA effects"));
    return design;
}

Matrix draw_factors(const SimulatedDesign& design, size_t patient_count, Random& random) {
    Matrix factors(patient_count, design.factor_count);
    for (size_t i = 0; i < patient_count; ++i) {
        const double immune = (random.draw_index(2) == 0 ? -0.87 : 0.87) + 0.5 * random.draw_normal();
        factors(i, 0) = immune;
        for (size_t f = 1; f < design.factor_count; ++f)
            factors(i, f) =
                f < design.first_block_factor ? 0.85 * immune + 0.53 * random.draw_normal() : random.draw_normal();
    }
    return factors;
}

Matrix draw_features(const SimulatedDesign& design, size_t patient_count, Random& random, Vector* immune = nullptr) {
    const Matrix factors = draw_factors(design, patient_count, random);
    if (immune != nullptr) append(*immune, factors.column(0));
    Matrix values(patient_count, design.features.size());
    for (size_t j = 0; j < values.column_count(); ++j) {
        const SimulatedFeature& feature = design.features[j];
        const double noise_sd = std::sqrt(1 - feature.loading * feature.loading);
        for (size_t i = 0; i < patient_count; ++i)
            values(i, j) = feature.loading * factors(i, feature.factor) + noise_sd * random.draw_normal();
    }
    return values;
}

/// Exponential survival with a median of five years at average risk, and exponential censoring.
void draw_clinical_data(Cohort& cohort, Values risk, Values immune, Values burden, const SimulateOptions& options,
                        Random& random) {
    cohort.clinical_variables = {
        {"age"},    {"sex", {}, {"female", "male"}},   {"stage", {}, {"I", "II", "III", "IV"}, true},
        {"purity"}, {"metastasis", {}, {"no", "yes"}}, {"response", {}, {"no", "yes"}},
        {"tmb"}};
    const auto draw_bernoulli = [&](double log_odds) {
        return random.draw_uniform() * (1 + std::exp(-log_odds)) < 1 ? 1.0 : 0.0;
    };
    const double rate = std::log(2.0) / 5;
    Survival survival;
    for (size_t i = 0; i < risk.size(); ++i) {
        const double stage = random.draw_index(4);
        const Vector variable_values = {std::round(62 + 10 * random.draw_normal()),
                                        static_cast<double>(random.draw_index(2)),
                                        stage,
                                        std::clamp(0.65 - 0.04 * immune[i] + 0.1 * random.draw_normal(), 0.05, 1.0),
                                        draw_bernoulli(3 * risk[i] - 0.5),
                                        draw_bernoulli(immune[i] - risk[i] - 0.5),
                                        std::exp(1.8 + burden[i] + 0.4 * random.draw_normal())};
        for (size_t t = 0; t < variable_values.size(); ++t)
            cohort.clinical_variables[t].values.push_back(variable_values[t]);
        const double event_time =
            -std::log(random.draw_uniform()) / (rate * std::exp(risk[i] + options.stage_effect * (stage - 1.5)));
        const double censoring_time =
            -std::log(random.draw_uniform()) * (1 - options.censored_fraction) / (rate * options.censored_fraction);
        survival.time.push_back(std::ceil(std::min({event_time, censoring_time, 20.0}) * 365.25) / 365.25);
        survival.event.push_back(event_time < std::min(censoring_time, 20.0) ? 1 : 0);
    }
    cohort.endpoints = {{"os", std::move(survival)}};
}

Cohort draw_cohort(const SimulatedDesign& design, const SimulateOptions& options, size_t cohort_index,
                   std::uint64_t seed) {
    Cohort cohort{format_text("Sim{}", cohort_index + 1),
                  cohort_index == 0                                                        ? Role::train
                  : cohort_index + options.test_cohort_count < options.cohort_sizes.size() ? Role::validate
                                                                                           : Role::test};
    Random random(seed, "simulated cohort", cohort_index);
    const auto patient_count = static_cast<size_t>(options.cohort_sizes[cohort_index]);
    for (size_t i = 1; i <= patient_count; ++i) cohort.patients.push_back(format_text("{}-P{:04}", cohort.name, i));
    Vector immune;
    Assay tumours{cohort.patients, {}, draw_features(design, patient_count, random, &immune)};
    Assay normals{select_elements(cohort.patients, make_index_range(std::min(options.normal_count, patient_count)))};
    normals.values = draw_features(design, normals.samples.size(), random);

    Vector risk(patient_count);
    Vector burden(patient_count);  // depends on the miRNAs with a non-zero effect
    const size_t first_mirna = design.features.size() - options.mirna_count;
    Random level_generator(seed, "simulated levels");
    for (size_t j = 0; j < design.features.size(); ++j) {
        const SimulatedFeature& feature = design.features[j];
        tumours.features.push_back(feature.name);
        const double level =
            7 + 0.8 * level_generator.draw_normal() + 0.5 * options.platform_shift * random.draw_normal();
        const double standard_deviation = std::exp(0.15 * options.platform_shift * random.draw_normal());
        for (size_t i = 0; i < patient_count; ++i) {
            risk[i] += feature.effect * tumours.values(i, j);
            if (j >= first_mirna) burden[i] += feature.effect * tumours.values(i, j);
            tumours.values(i, j) = level + standard_deviation * tumours.values(i, j);
        }
        for (double& value : normals.values.column(j)) value = level + standard_deviation * (value - feature.shift);
    }
    normals.features = tumours.features;
    draw_clinical_data(cohort, risk, immune, burden, options, random);
    const Vector& metastatic = cohort.find_clinical_variable("metastasis")->values;
    for (size_t j = 0; j < design.features.size(); ++j)
        if (design.features[j].component == metastasis_component)
            for (size_t i = 0; i < patient_count; ++i) tumours.values(i, j) += metastasis_shift * metastatic[i];

    for (const bool is_mirna : {false, true}) {
        const Indices feature_indices =
            find_indices(design.features.size(), [&](size_t j) { return (j >= first_mirna) == is_mirna; });
        if (!feature_indices.empty())
            cohort.assays.push_back({is_mirna ? "mirna" : "expression", tumours.select_features(feature_indices),
                                     normals.select_features(feature_indices)});
    }
    return cohort;
}
}  // namespace

void declare_options(Options& options, SimulateOptions& simulate_options) {
    options.add_number_list("patients", simulate_options.cohort_sizes, "The size of each cohort; the first trains",
                            {2, 1e5});
    options.add_count("test_cohorts", simulate_options.test_cohort_count,
                      "How many of the last cohorts are test cohorts");
    options.add_count("normals", simulate_options.normal_count, "Matched normal samples in each cohort");
    options.add_count("genes", simulate_options.gene_count, "Protein-coding genes", {1, 2e5});
    options.add_count("lncrnas", simulate_options.lncrna_count, "Long non-coding RNAs, in the same matrix", {0, 2e5});
    options.add_count("mirnas", simulate_options.mirna_count, "miRNAs, in a matrix of their own", {0, 1e5});
    options.add_count("blocks", simulate_options.block_count, "Blocks of co-expressed features", {0, 1e4});
    options.add_count("block_size", simulate_options.block_size, "Features of each type in a block, at most");
    options.add_number("correlation", simulate_options.correlation, "The correlation within a block", {0, 1});
    options.add_number("platform_shift", simulate_options.platform_shift,
                       "How far each gene's level and spread differ between cohorts", {0, 5});
    options.add_count("immune_pathways", simulate_options.immune_pathway_count, "Immune pathways of 30 genes",
                      {0, 1e3});
    options.add_count("cell_types", simulate_options.cell_type_count, "Immune cell types with 12 marker genes",
                      {0, 1e3});
    options.add_count("regulators", simulate_options.regulator_count,
                      "lncRNAs, and as many miRNAs, that follow an immune pathway", {0, 1e5});
    options.add_flag("references", simulate_options.include_references,
                     "Also make up the references of the describing stage, and methylation");
    options.add_count(
        "metastasis_genes", simulate_options.metastasis_gene_count,
        "Genes that are raised in metastatic and in immune-cold tumours; the effects then fall on these and "
        "on pathway genes",
        {0, 1e5});
    options.add_number("tumour_shift", simulate_options.tumour_shift,
                       "The log2 fold change from normal tissue of the regulators and a tenth of the rest", {0, 5});
    options.add_count("effects", simulate_options.effect_count,
                      "Features of each matrix that change the hazard; regulators, if there are any");
    options.add_number("effect_size", simulate_options.effect_size, "Their log hazard ratio per standard deviation",
                       {0, 5});
    options.add_number("stage_effect", simulate_options.stage_effect, "The log hazard ratio per stage", {0, 5});
    options.add_number("censored", simulate_options.censored_fraction,
                       "The share of patients, at average risk, who are censored", {0.01, 0.95});
}

SimulatedStudy simulate_study(const SimulateOptions& options, std::uint64_t seed) {
    if (options.test_cohort_count >= options.cohort_sizes.size())
        throw InputError("there must be more cohorts ({}) than test cohorts ({}).", options.cohort_sizes.size(),
                         options.test_cohort_count);
    if (const double value_count =
            compute_sum(options.cohort_sizes) * (options.gene_count + options.lncrna_count + options.mirna_count);
        value_count > max_simulated_values)
        throw InputError("{:.0f} values exceed the simulator's limit of {:.0f}.", value_count, max_simulated_values);
    SimulatedStudy study;
    const SimulatedDesign design = design_features(options, seed, study);
    for (const SimulatedFeature& feature : design.features)
        study.truth.add_row({feature.name, feature.type, feature.component, feature.effect});
    study.cohorts = parallel_map(options.cohort_sizes.size(),
                                 [&](size_t cohort_index) { return draw_cohort(design, options, cohort_index, seed); });
    if (!options.include_references) return study;
    if (options.cell_type_count < 2 || options.immune_pathway_count == 0)
        throw InputError("references requires cell_types >= 2 and immune_pathways >= 1.");
    SimulateOptions extended_options = options;
    append(extended_options.cohort_sizes, Vector{100, 80});
    for (size_t cohort_index = options.cohort_sizes.size(); cohort_index < extended_options.cohort_sizes.size();
         ++cohort_index)
        study.reference_cohorts.push_back(draw_cohort(design, extended_options, cohort_index, seed));
    if (options.normal_count == 0) {  // for the methylation; drawn separately, so that the patients are unchanged
        extended_options.normal_count = 10;
        study.cohorts[0].assays[0].normals = draw_cohort(design, extended_options, 0, seed).assays[0].normals;
    }
    add_methylation(study, seed);
    return study;
}
}  // namespace progsig
