#include "study/discover/modules.hpp"

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "io/resources.hpp"
#include "results/exclusion.hpp"
#include "results/tables/discovery.hpp"
#include "stats/correlation_tests.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
Assay select_most_variable_genes(const Assay& assay, size_t max_count, const std::string& cohort, Results& results) {
    Vector variances(assay.features.size());
    for (size_t j = 0; j < variances.size(); ++j)
        variances[j] = is_constant(assay.values.column(j)) ? 0 : compute_variance(assay.values.column(j));
    Indices selected_indices = argsort_descending(variances);
    std::erase_if(selected_indices, [&](size_t j) {
        if (variances[j] > 0) return false;
        add_exclusion(results, cohort, assay.features[j],
                      {ExclusionReason::dropped_gene, "in no module: it is the same in every sample"});
        return true;
    });
    if (selected_indices.size() > max_count) {
        results.add_note("modules", format_text("The network takes the {} most variable of {} (max_genes).", max_count,
                                                format_count(selected_indices.size(), "gene")));
        selected_indices.resize(max_count);
    }
    std::ranges::sort(selected_indices);
    return assay.select_features(selected_indices);
}

/// A clinical variable encoded as one number per sample. A nominal variable gives one indicator column per level.
struct VariableColumn {
    std::string variable_name;
    std::string name;
    Vector values;

    [[nodiscard]] TestResult test_correlation(Values x) const {
        const Indices observed_indices = find_indices(values.size(), [&](size_t i) { return !std::isnan(values[i]); });
        return run_pearson_test(select_elements(x, observed_indices), select_elements(values, observed_indices));
    }
};

std::vector<VariableColumn> make_variable_columns(const Cohort& cohort, const Names& samples) {
    constexpr size_t max_levels = 12;
    std::vector<VariableColumn> columns;
    for (const ClinicalVariable& variable : cohort.clinical_variables) {
        const Vector values = align_variable_to_samples(cohort, variable, samples);
        const size_t level_count = variable.levels.size();
        if (level_count == 0 || (variable.ordered && level_count > 2)) {
            columns.push_back({variable.name, variable.name, values});
            continue;
        }
        for (size_t level = level_count == 2 ? 1 : 0; level < level_count && level_count <= max_levels; ++level) {
            columns.push_back({variable.name, format_text("{}: {}", variable.name, variable.levels[level]), values});
            for (double& value : columns.back().values)
                if (!std::isnan(value)) value = value == level ? 1 : 0;
        }
    }
    std::erase_if(columns, [](const VariableColumn& column) {
        const Vector observed_values = remove_missing_values(column.values);
        return observed_values.size() < 4 || is_constant(observed_values);
    });
    return columns;
}

/// The module from which hubs are selected, and the clinical variable that it correlates with.
struct KeyModule {
    size_t module = invalid_index;
    const VariableColumn* variable = nullptr;
    double r = 0;
};

KeyModule correlate_modules_with_variables(const Modules& modules, const std::vector<VariableColumn>& variable_columns,
                                           const ModuleConfig& config, Results& results) {
    const size_t module_count = modules.eigengenes.column_count();
    Names names(module_count);
    for (size_t m = 0; m < module_count; ++m) names[m] = get_module_name(m);
    const size_t requested_module = NameIndex(names).find(config.module);
    if (!config.module.empty() && requested_module == invalid_index)
        throw InputError("there is no module '{}'. {}", config.module, format_suggestion(config.module, names));

    KeyModule key{requested_module};
    std::vector<TestResult> tests;
    Vector p;
    for (size_t m = 0; m < module_count; ++m)
        for (const VariableColumn& variable : variable_columns) {
            const TestResult& test = tests.emplace_back(variable.test_correlation(modules.eigengenes.column(m)));
            p.push_back(test.p);
            if (variable.variable_name == config.variable_name &&
                (requested_module == invalid_index || requested_module == m) && std::abs(test.effect) > std::abs(key.r))
                key = {m, &variable, test.effect};
        }
    const Vector fdr = compute_fdr(p);
    TypedTable table(schema::module_traits);
    for (size_t i = 0; i < tests.size(); ++i)
        table.add_row({names[i / variable_columns.size()], variable_columns[i % variable_columns.size()].name,
                       tests[i].effect, p[i], fdr[i]});
    results.add_table(schema::module_traits, table);
    return key;
}

void add_network_tables(const Modules& modules, const Assay& genes, size_t key_module, Results& results) {
    TypedTable powers(schema::module_powers);
    for (const ScaleFreeFit& fit : modules.fits)
        powers.add_row({fit.power, fit.r_squared, fit.slope, fit.mean_connectivity, fit.power == modules.power});
    results.add_table(schema::module_powers, powers);

    TypedTable tree(schema::module_tree);
    const Vector merge_heights = modules.tree.compute_adjacent_merge_heights();
    for (size_t index = 0; index < merge_heights.size(); ++index) {
        const size_t gene = modules.tree.order[index];
        tree.add_row({genes.features[gene], merge_heights[index], get_module_name(modules.unmerged_labels[gene]),
                      get_module_name(modules.labels[gene])});
    }
    results.add_table(schema::module_tree, tree);

    TypedTable sizes(schema::module_sizes);
    TypedTable eigengenes(schema::module_eigengenes);
    TypedTable correlations(schema::module_correlations);
    const Indices order = cluster_hierarchically(compute_column_distances(modules.eigengenes, Metric::pearson)).order;
    for (size_t m = 0; m < order.size(); ++m) {
        sizes.add_row({get_module_name(m), std::ranges::count(modules.labels, m), modules.variance_explained[m],
                       m == key_module});
        for (size_t i = 0; i < genes.samples.size(); ++i)
            eigengenes.add_row({get_module_name(m), genes.samples[i], modules.eigengenes(i, m)});
        for (const size_t other : order)
            correlations.add_row(
                {get_module_name(order[m]), get_module_name(other),
                 compute_pearson_correlation(modules.eigengenes.column(order[m]), modules.eigengenes.column(other))});
    }
    sizes.add_row({get_module_name(invalid_index), std::ranges::count(modules.labels, invalid_index), missing, false});
    results.add_table(schema::module_sizes, sizes);
    results.add_table(schema::module_eigengenes, eigengenes);
    results.add_table(schema::module_correlations, correlations);
}

void select_module_hubs(const Modules& modules, const Assay& genes, const KeyModule& key, const ModuleConfig& config,
                        StepResult& step_result) {
    const size_t gene_count = genes.features.size();
    Vector membership(gene_count, missing);
    Vector significance(gene_count, missing);
    parallel_for_blocks(gene_count, 256, [&](size_t begin, size_t end) {
        for (size_t j = begin; j < end; ++j) {
            if (modules.labels[j] != invalid_index)
                membership[j] =
                    compute_pearson_correlation(genes.values.column(j), modules.eigengenes.column(modules.labels[j]));
            if (key.variable != nullptr)
                significance[j] = key.variable->test_correlation(genes.values.column(j)).effect;
        }
    });
    const Indices central_indices = find_indices(gene_count, [&](size_t j) {
        return (key.module == invalid_index || modules.labels[j] == key.module) &&
               std::abs(membership[j]) > config.min_module_membership;
    });
    const auto compute_hub_strength = [&](size_t j) {
        return std::abs(key.variable != nullptr ? significance[j] : membership[j]);
    };
    Indices hub_indices = central_indices;
    std::erase_if(hub_indices, [&](size_t j) {
        return key.variable != nullptr && !(compute_hub_strength(j) > config.min_gene_significance);
    });

    TypedTable table(schema::modules);
    for (size_t j = 0; j < gene_count; ++j)
        table.add_row({genes.features[j], get_module_name(modules.labels[j]), membership[j], significance[j],
                       std::ranges::binary_search(hub_indices, j)});
    Results& results = step_result.output.results;
    results.add_table(schema::modules, table);
    std::ranges::stable_sort(hub_indices, std::greater(), compute_hub_strength);
    step_result.features = select_elements(genes.features, hub_indices);
    if (key.variable != nullptr) {
        TypedTable threshold_table(schema::module_hubs);
        threshold_table.add_row({get_module_name(key.module), key.variable->name, key.r, config.min_gene_significance,
                                 config.min_module_membership, hub_indices.size()});
        results.add_table(schema::module_hubs, threshold_table);
    }

    if (modules.eigengenes.column_count() == 0)
        step_result.features = std::unexpected(
            format_text("no module has at least {} (min_size)", format_count(config.network.min_size, "gene")));
    else if (central_indices.empty())
        step_result.features =
            std::unexpected(format_text("no gene has a module membership above {} (mm)", config.min_module_membership));
    else if (hub_indices.empty())
        step_result.features = std::unexpected(
            format_text("no central gene of the {} module correlates with {} above {} (gs); the maximum is {:.2f}",
                        get_module_name(key.module), key.variable->name, config.min_gene_significance,
                        compute_hub_strength(std::ranges::max(central_indices, {}, compute_hub_strength))));
}

void describe_modules(const Modules& modules, const Assay& genes, const KeyModule& key, const ModuleConfig& config,
                      StepResult& step_result) {
    const ModuleOptions& options = config.network;
    std::string hub_clause =
        format_text("{} had |MM| > {}", format_count(step_result.features.value_or(Names()).size(), "hub gene"),
                    config.min_module_membership);
    if (key.variable != nullptr)
        hub_clause = format_text("In the {} module, whose eigengene correlated with {} at r = {:.2f}, {} and |GS| > {}",
                                 get_module_name(key.module), key.variable->name, key.r, hub_clause,
                                 config.min_gene_significance);
    const std::string module_count_text = format_count(modules.eigengenes.column_count(), "module");
    Results& results = step_result.output.results;
    results.add_note("modules", format_text("{} among {}, at power {}. {}.", module_count_text,
                                            format_count(genes.features.size(), "gene"), modules.power, hub_clause));
    if (modules.power_is_fallback)
        results.add_warning(
            "modules",
            format_text("No power reaches a scale-free fit of {}, so the usual one for {} is used: {}. Look for "
                        "batches or distinct groups of samples, or set `power`.",
                        options.min_scale_free_fit, format_count(genes.samples.size(), "sample"), modules.power));
    results.methods.push_back(
        {"Co-expression modules",
         format_text(
             "{} weighted correlation network of {} in {} was built at power {} (scale-free R² {:.2f}). The "
             "average-linkage tree of its topological overlap was cut by the dynamic hybrid method (deep split {}, "
             "at least {} genes), and modules whose eigengenes correlated above {:g} were merged, which left {}. {}.",
             options.network == NetworkKind::shifted ? "A signed" : "An unsigned",
             format_count(genes.features.size(), "gene"), format_count(genes.samples.size(), "tumour"), modules.power,
             modules.fits[modules.power - 1].r_squared, options.deep_split, options.min_size, 1 - options.merge_height,
             module_count_text, hub_clause),
         {"Langfelder and Horvath 2008, BMC Bioinformatics 9:559", "Langfelder et al. 2008, Bioinformatics 24:719"}});
}
}  // namespace

void ModuleConfig::declare_options(Options& options) {
    options.add_count("max_genes", max_genes, "Take at most this many genes, the most variable",
                      {3, max_network_genes});
    progsig::declare_options(options, network);
    options.add_string("trait", variable_name, "Hubs come from the module that follows this trait most closely");
    options.add_string("module", module, "Or from the module of this colour");
    options.add_number("gs", min_gene_significance, "A hub's |r| with the trait is above this", {0, 1});
    options.add_number("mm", min_module_membership, "A hub's |r| with its module's eigengene is above this", {0, 1});
}

StepResult find_module_hubs(const Cohort& cohort, const ModuleConfig& config, const StepInput* input) {
    StepResult step_result;
    Results& results = step_result.output.results;
    const Assay genes = select_most_variable_genes(config.features.select_features(cohort, input), config.max_genes,
                                                   cohort.name, results);
    config.features.warn_of_unknown_biotypes(cohort, results);
    const std::vector<VariableColumn> variable_columns = make_variable_columns(cohort, genes.samples);
    if (!config.variable_name.empty() &&
        std::ranges::count(variable_columns, get_clinical_variable(cohort, config.variable_name).name,
                           &VariableColumn::variable_name) == 0)
        throw InputError(
            "the clinical variable '{}' must be non-constant, non-missing in at least 4 samples, and have at most 12 "
            "levels",
            config.variable_name);
    const Modules modules = find_modules(genes.values, config.network);
    const KeyModule key = correlate_modules_with_variables(modules, variable_columns, config, results);
    select_module_hubs(modules, genes, key, config, step_result);
    add_network_tables(modules, genes, key.module, results);
    describe_modules(modules, genes, key, config, step_result);
    return step_result;
}

Results run_modules(CohortSource source, const ModuleConfig& config) {
    require_resources({config.features.biotype_filter.annotation});
    Results results;
    const Cohort cohort = load_grouped_cohort(std::move(source), config.variable_name, results);
    return merge_step_result(std::move(results), find_module_hubs(cohort, config), "modules");
}

Step read_modules_step(Settings& settings) {
    ModuleConfig config;
    config.features.declare_options(settings);
    config.declare_options(settings);
    return make_cohort_step(
        settings, config.features.get_dependencies({config.variable_name}), {config.features.biotype_filter.annotation},
        [config](const Cohort& cohort, const StepInput& input) { return find_module_hubs(cohort, config, &input); });
}
}  // namespace progsig
