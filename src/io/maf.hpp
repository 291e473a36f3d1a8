#pragma once
#include "core/input_source.hpp"

namespace progsig {
/// The effect of a non-synonymous call on the protein.
enum class MutationEffect { missense, nonsense, frameshift, in_frame, splice_site, start_or_stop_lost };
[[nodiscard]] std::string_view get_effect_name(MutationEffect effect);

/// The non-synonymous somatic calls of a set of tumours.
struct MutationCalls {
    struct Call {
        size_t sample = 0;
        size_t gene = invalid_index;  // `invalid_index` if the file gives no gene
        MutationEffect effect = MutationEffect::missense;
    };
    Names samples;  // all sequenced samples in the files, including those with only silent calls
    Names genes;
    std::vector<Call> calls;
    size_t row_count = 0;        // rows read, of any variant class
    size_t duplicate_count = 0;  // rows that duplicate a sample's call, which is counted once
    size_t rejected_count = 0;   // non-synonymous rows that are filtered, invalid, uncalled or not somatic
    Names unknown_classes;
    size_t placeholder_count = 0;  // samples named after their file, because their barcode is a placeholder
    Names empty_files;             // files without calls, and therefore without a sample name
};

/// Reads MAF files, archives of them, or directory trees that contain them. Accepts MAF, Oncotator, VEP and ANNOVAR
/// variant classes. Rows that failed a filter or validation, or are uncalled or not somatic, are skipped.
[[nodiscard]] MutationCalls read_mutation_calls(const InputSources& inputs);
/// True if `input` should be read by read_mutation_calls rather than as a plain table.
[[nodiscard]] bool is_mutation_input(const InputSource& input);
}  // namespace progsig
