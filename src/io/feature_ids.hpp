#pragma once
#include "io/assay_options.hpp"

namespace progsig {
struct FeatureNames {
    Names names;    // one per ID; empty for an excluded row
    Names reasons;  // exclusion reason per ID; empty for a retained row
    Names notes;

    explicit FeatureNames(const Names& ids) : names(ids), reasons(ids.size()) {}
    void exclude_feature(size_t index, std::string reason);
};

/// The resulting names may contain duplicates.
void clean_feature_names(FeatureNames& features, GeneNameMode mode);

/// Renames features using a GEO platform annotation, a GTF file, miRBase's mature.fa, or a table of IDs and names. If
/// the file covers most IDs, as a platform annotation does, IDs that do not map to exactly one gene are excluded.
/// Returns the GEO platform that the file declares, or an empty string.
std::string map_feature_names(FeatureNames& features, const InputSource& input);

/// True if most of `names` are human genes or miRNAs.
[[nodiscard]] bool are_gene_names(const Names& names);

enum class MirnaKind { none, precursor, mature, accession };
/// Returns the majority naming scheme: hsa-mir-21, hsa-miR-21-5p, MIMAT0000076, or none of these.
[[nodiscard]] MirnaKind detect_mirna_kind(const Names& names);
}  // namespace progsig
