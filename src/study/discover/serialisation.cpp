#include "cache/serialisation.hpp"

#include "omics/regulators.hpp"
#include "study/discover/step.hpp"

namespace progsig {
PROGSIG_MEMBERS(Assay, samples, features, values, scale)
PROGSIG_MEMBERS(CohortAssay, name, tumours, normals)
PROGSIG_MEMBERS(ClinicalVariable, name, values, levels, ordered)
PROGSIG_MEMBERS(StepOutput::DerivedVariable, cohort, variable)
PROGSIG_MEMBERS(StepOutput::DerivedAssay, cohort, assay)
PROGSIG_MEMBERS(StepOutput, features, clinical_variables, assays, results)
PROGSIG_MEMBERS(RegulatorPair, es, nes, p, fdr, score, draw_count, same_sign_count, mean_r, activity_r, patient_p,
                published_call, call)

PROGSIG_CACHED_TYPE(StepOutput)
PROGSIG_CACHED_TYPE(std::vector<RegulatorPair>)
}  // namespace progsig
