#include "report/section.hpp"

// One line per section, in page order. Each function is defined in a file under sections/.
// clang-format off
#define PROGSIG_SECTIONS(SECTION) \
    SECTION(make_validation_summary_section) \
    SECTION(make_data_section) \
    SECTION(make_mutations_section) \
    SECTION(make_diffexp_section) \
    SECTION(make_aggregated_section) \
    SECTION(make_clusters_section) \
    SECTION(make_modules_section) \
    SECTION(make_regulators_section) \
    SECTION(make_coexpression_section) \
    SECTION(make_gsea_section) \
    SECTION(make_stability_section) \
    SECTION(make_candidates_section) \
    SECTION(make_screen_section) \
    SECTION(make_models_section) \
    SECTION(make_signature_section) \
    SECTION(make_classifiers_section) \
    SECTION(make_survival_section) \
    SECTION(make_permutation_tests_section) \
    SECTION(make_discrimination_section) \
    SECTION(make_clinical_section) \
    SECTION(make_absolute_risk_section) \
    SECTION(make_outcomes_section) \
    SECTION(make_published_section) \
    SECTION(make_single_genes_section) \
    SECTION(make_immune_section) \
    SECTION(make_markers_section) \
    SECTION(make_therapy_section) \
    SECTION(make_subtypes_section) \
    SECTION(make_pathways_section) \
    SECTION(make_regulation_section) \
    SECTION(make_tripod_section) \
    // end of the list
// clang-format on

namespace progsig {
#define PROGSIG_DECLARE_SECTION(make) Section make(const Results&);
PROGSIG_SECTIONS(PROGSIG_DECLARE_SECTION)

std::vector<Section> make_report_sections(const Results& results) {
#define PROGSIG_MAKE_SECTION(make) make(results),
    return {PROGSIG_SECTIONS(PROGSIG_MAKE_SECTION)};
}
}  // namespace progsig
