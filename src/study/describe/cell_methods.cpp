#include "study/describe/cell_methods.hpp"

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "immune/cells/mcp_counter.hpp"
#include "immune/cells/rank_scores.hpp"
#include "immune/cells/svr_fractions.hpp"
#include "io/references/cell_references.hpp"
#include "io/resources.hpp"

namespace progsig {
namespace {
bool is_microarray_platform(const CellOptions& options, const Transcriptome& expression) {
    return options.platform == CellOptions::Platform::detect ? expression.is_likely_microarray()
                                                             : options.platform == CellOptions::Platform::array;
}

SampleMethod make_ssgsea_method(const CellOptions& options, std::uint64_t) {
    return {"ssgsea",
            {"ssGSEA",
             format_text("The gene sets of {} were scored in each sample by single-sample GSEA, and {}.",
                         get_resource_label(options.sets),
                         options.raw ? "the raw scores kept" : "the scores divided by their range in the cohort"),
             append_resource_citation(options.sets, {"Barbie et al. 2009, Nature 462:108"})},
            {options.sets},
            [options] {
                return [options, sets = load_gene_sets(options.sets)](const Transcriptome& expression) {
                    return compute_gene_set_scores(expression, sets, options.raw, options.min_coverage);
                };
            }};
}

SampleMethod make_estimate_method(const CellOptions& options, std::uint64_t) {
    return {"estimate",
            {"ESTIMATE",
             "Stromal and immune scores and tumour purity were estimated by ESTIMATE, whose formula for purity was "
             "calibrated on Affymetrix arrays.",
             {get_resource_citation("estimate_sets")}},
            options.estimate.get_resources(),
            [options] {
                return [options, reference = options.estimate.load_reference()](const Transcriptome& expression) {
                    return compute_stromal_immune_scores(expression, reference, options.min_coverage);
                };
            }};
}

SampleMethod make_mcp_counter_method(const CellOptions& options, std::uint64_t) {
    return {"mcpcounter",
            {"MCP-counter",
             format_text("Cell populations were scored as the mean log2 expression of their markers ({}).",
                         get_resource_label(options.markers)),
             {get_resource_citation("mcpcounter_genes")}},
            {options.markers},
            [options] {
                return [options, markers = read_mcp_markers(options.markers)](const Transcriptome& expression) {
                    return run_mcp_counter(expression, markers, options.min_coverage);
                };
            }};
}

SampleMethod make_quantiseq_method(const CellOptions& options, std::uint64_t) {
    return {"quantiseq",
            {"quanTIseq",
             "Fractions of ten immune cell types were estimated by quanTIseq's constrained least squares, corrected "
             "for each type's mRNA content.",
             {get_resource_citation("quantiseq_signature")}},
            {"quantiseq_signature", "quantiseq_mrna_scaling", "quantiseq_noisy_genes", "quantiseq_tumour_genes",
             "quantiseq_hgnc"},
            [options] {
                return [options, reference = read_quantiseq_reference()](const Transcriptome& expression) {
                    return run_quantiseq(
                        expression, reference,
                        {options.tumour, is_microarray_platform(options, expression), options.min_coverage});
                };
            },
            /*fractions=*/true,
            /*needs_tpm=*/true};
}

SampleMethod make_epic_method(const CellOptions& options, std::uint64_t) {
    const bool uses_builtin_profiles = find_resource(options.epic_reference) != nullptr;
    InputSource mrna_source =
        options.epic_mrna.empty() && uses_builtin_profiles ? "epic_mrna_per_cell" : options.epic_mrna;
    if (mrna_source == "none") mrna_source = {};
    return {"epic",
            {"EPIC",
             format_text("Shares of {} were estimated by EPIC's weighted constrained least squares on the profiles {}.",
                         mrna_source.empty() ? "mRNA" : "cells", get_resource_label(options.epic_reference)),
             {get_resource_citation("epic_tref")}},
            {options.epic_reference, mrna_source},
            [options, mrna_source] {
                return [options, reference = read_epic_reference(options.epic_reference, mrna_source)](
                           const Transcriptome& expression) {
                    return run_epic(expression, reference, options.min_coverage);
                };
            },
            /*fractions=*/true,
            /*needs_tpm=*/true};
}

SampleMethod make_timer_method(const CellOptions& options, std::uint64_t) {
    return {"timer",
            {"TIMER",
             format_text("Immune cell types were scored by TIMER's regression on the purified cells of {}.",
                         get_resource_label(options.timer_reference)),
             {get_resource_citation("timer_markers")}},
            {options.timer_reference.empty() ? "" : options.timer_markers},
            [options] {
                if (options.timer_reference.empty())
                    throw InputError("TIMER's purified cells cannot be downloaded: give your copy as timer_reference");
                return [options, reference = read_timer_reference(options.timer_reference, options.timer_markers,
                                                                  to_lower_case(options.cancer))](
                           const Transcriptome& expression) {
                    return run_timer(expression, reference, options.min_coverage);
                };
            },
            /*fractions=*/false,
            /*needs_tpm=*/true};
}

SampleMethod make_xcell_method(const CellOptions& options, std::uint64_t) {
    return {"xcell",
            {"xCell",
             "64 cell types were scored within each cohort by xCell, with compensation for spill-over.",
             {get_resource_citation("xcell")}},
            {"xcell"},
            [options] {
                return [options, reference = read_xcell_reference()](const Transcriptome& expression) {
                    return run_xcell(expression, reference, is_microarray_platform(options, expression),
                                     options.min_coverage);
                };
            },
            /*fractions=*/false,
            /*needs_tpm=*/true};
}

Estimates exclude_poor_fits(Estimates estimates, double max_p) {
    const Values p = estimates.get_diagnostic("p");
    for (size_t i = 0; i < p.size(); ++i) {
        if (max_p >= 1 || !(p[i] >= max_p)) continue;
        for (size_t j = 0; j < estimates.values.features.size(); ++j) estimates.values.values(i, j) = missing;
        estimates.failures.push_back(
            {i, format_text("the signature matrix fits it no better than chance, p = {:.2g}", p[i])});
    }
    return estimates;
}

SampleMethod make_svr_method(const CellOptions& options, std::uint64_t seed) {
    return {"nusvr",
            {"Support vector deconvolution",
             format_text("Relative fractions were estimated by the CIBERSORT method with the signature matrix {}, "
                         "without quantile normalisation.{}",
                         get_resource_label(options.signature),
                         options.max_p < 1 ? format_text(" Samples were kept if their fit had p < {} against {} random "
                                                         "mixtures.",
                                                         options.max_p, options.permutation_count)
                                           : ""),
             append_resource_citation(options.signature, {"Newman et al. 2015, Nat Methods 12:453"})},
            {options.signature},
            [options, seed] {
                if (options.max_p < 1 && (options.permutation_count + 1) * options.max_p <= 1)
                    throw InputError("{} permutations give no p below {}: raise permutations, or set max_p to 1",
                                     options.permutation_count, options.max_p);
                return [options, seed, signature = read_profiles(options.signature)](const Transcriptome& expression) {
                    return exclude_poor_fits(
                        estimate_svr_fractions(expression, signature,
                                               {options.permutation_count, options.min_coverage, seed}),
                        options.max_p);
                };
            },
            /*fractions=*/true,
            /*needs_tpm=*/true};
}

SampleMethod make_ips_method(const CellOptions& options, std::uint64_t) {
    return {"ips",
            {"Immunophenoscore",
             "The immunophenoscore was computed from MHC molecules, checkpoints, effector and suppressor cells, and "
             "again with CTLA-4, the PD-1 axis or both counted as favourable.",
             {get_resource_citation("ips_genes")}},
            {"ips_genes"},
            [options] {
                return [options, factors = read_ips_factors()](const Transcriptome& expression) {
                    return compute_immunophenoscore(expression, factors, options.min_coverage);
                };
            },
            /*fractions=*/false,
            /*needs_tpm=*/true};
}
}  // namespace

void declare_options(Options& options, CellOptions& values) {
    options.add_file_or_keyword("sets", values.sets, list_gene_set_names(), "ssgsea: the gene sets to score");
    options.add_flag("raw", values.raw,
                     "ssgsea: do not divide by the cohort's range, so that no sample depends on another");
    values.estimate.declare_options(options);
    options.add_file_or_keyword("markers", values.markers, {"mcpcounter_genes", "mcpcounter_probesets"},
                                "mcpcounter: each population's markers");
    options.add_file_or_keyword("signature", values.signature, {"abis_rnaseq", "quantiseq_signature"},
                                "nusvr: a signature matrix such as LM22, genes by cell types");
    options.add_count("permutations", values.permutation_count, "nusvr: random mixtures behind each sample's p-value",
                      {0, 1e5});
    options.add_number("max_p", values.max_p, "nusvr: keep the samples whose p is below this; 1 keeps all", {0, 1});
    options.add_file_or_keyword("epic_reference", values.epic_reference, {"epic_tref", "epic_bref"},
                                "epic: the profiles");
    options.add_file_or_keyword(
        "epic_mrna", values.epic_mrna, {"epic_mrna_per_cell", "none"},
        "epic: mRNA in each type of cell (default: EPIC's own with its own profiles, else none)");
    options.add_file("timer_reference", values.timer_reference, "timer: profiles of purified cells");
    options.add_file_or_keyword("timer_markers", values.timer_markers, {"timer_markers"},
                                "timer: the genes to regress");
    options.add_string("cancer", values.cancer,
                       "TCGA's code of the cancer, such as COAD: for TIMER's markers and TIDE");
    options.add_choice("platform", values.platform, {"detect", "rnaseq", "array"},
                       "quantiseq, xcell: what measured the genes");
    options.add_flag("tumour", values.tumour, "quantiseq: leave out the genes that tumours express aberrantly");
    options.add_flag("all_aliases", values.all_aliases,
                     "Use aliases even if they add under a tenth of a method's genes");
    options.add_number("min_coverage", values.min_coverage, "The share of a method's genes that must be measured",
                       {0, 1});
}

std::vector<SampleMethod> make_cell_methods(const Names& names, const CellOptions& options, std::uint64_t seed) {
    std::vector<SampleMethod> methods;
    for (const auto make_method :
         {make_ssgsea_method, make_estimate_method, make_mcp_counter_method, make_quantiseq_method, make_epic_method,
          make_timer_method, make_xcell_method, make_svr_method, make_ips_method})
        methods.push_back(make_method(options, seed));
    const Names valid_names = compute_name_union(get_names(methods), {"all"});
    Names requested;
    for (const std::string& name : names) {
        const std::string keyword = to_lower_case(name) == "cibersort" ? "nusvr" : to_lower_case(name);
        if (!NameIndex(valid_names).contains(keyword))
            throw InputError("there is no method '{}'. {}", name, format_suggestion(keyword, valid_names));
        requested = compute_name_union(requested, keyword == "all" ? get_names(methods) : Names{keyword});
    }
    return select_elements(methods, NameIndex(valid_names).find_each(requested));
}
}  // namespace progsig
