#include "omics/probe_matching.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace progsig {
namespace {
constexpr size_t seed_length = 16;  // bases in 32 bits; shorter probes match by chance anyway
constexpr char unknown_base = 4;

/// Encodes A, C, G and T or U as 0 to 3, so that the complement of code c is 3 - c.
std::string encode_bases(std::string_view bases) {
    static const auto codes = [] {
        std::array<char, 256> table{};
        table.fill(unknown_base);
        for (size_t k = 0; k < 10; ++k) table[static_cast<unsigned char>("ACGTUacgtu"[k])] = std::min<char>(k % 5, 3);
        return table;
    }();
    std::string encoded(bases);
    for (char& base : encoded) base = codes[static_cast<unsigned char>(base)];
    return encoded;
}

/// Both strands of every probe (2 p is sense, 2 p + 1 antisense), in buckets by their first bases.
class ProbeIndex {
public:
    explicit ProbeIndex(const std::vector<Sequence>& probes) : occupied_(size_t{1} << 26U) {
        for (const Sequence& probe : probes) {
            std::string encoded = encode_bases(probe.bases);
            const bool usable = encoded.size() >= seed_length && encoded.find(unknown_base) == std::string::npos;
            for (int strand = 0; strand < 2; ++strand) {
                std::uint32_t seed = 0;
                for (size_t k = 0; usable && k < seed_length; ++k) seed = seed << 2U | encoded[k];
                if (usable) seeds_.emplace_back(seed, strands_.size());
                if (usable) occupied_[seed >> 6U] = true;
                strands_.push_back(encoded);
                std::reverse(encoded.begin(), encoded.end());
                for (char& base : encoded) base = static_cast<char>(3 - base);
            }
        }
        std::sort(seeds_.begin(), seeds_.end());
    }

    [[nodiscard]] Indices find_matching_strands(std::string_view bases) const {
        const std::string encoded = encode_bases(bases);
        Indices matches;
        std::uint32_t seed = 0;
        for (size_t end = 1; end <= encoded.size(); ++end) {
            seed = seed << 2U | (encoded[end - 1] & 3U);
            if (end < seed_length || !occupied_[seed >> 6U]) continue;
            const std::string_view suffix = std::string_view(encoded).substr(end - seed_length);
            for (auto entry = std::lower_bound(seeds_.begin(), seeds_.end(), std::pair(seed, size_t{0}));
                 entry != seeds_.end() && entry->first == seed; ++entry)
                if (suffix.starts_with(strands_[entry->second])) matches.push_back(entry->second);
        }
        return matches;
    }

private:
    Names strands_;
    std::vector<std::pair<std::uint32_t, size_t>> seeds_;
    std::vector<bool> occupied_;  // by the first 13 bases
};

constexpr size_t ambiguous_gene = invalid_index - 1;

/// For each strand of each probe, its gene's first transcript, or `invalid_index`, or `ambiguous_gene`.
Indices map_strands_to_genes(const std::vector<Sequence>& probes, const std::vector<Sequence>& transcripts) {
    const ProbeIndex index(probes);
    const auto matches =
        parallel_map(transcripts.size(), [&](size_t t) { return index.find_matching_strands(transcripts[t].bases); });
    const Names genes = get_names(transcripts);
    const NameIndex name_index(genes);
    Indices gene_by_strand(2 * probes.size(), invalid_index);
    for (size_t t = 0; t < transcripts.size(); ++t) {
        const size_t gene = name_index.find(genes[t]);
        for (const size_t strand : matches[t])
            gene_by_strand[strand] =
                gene_by_strand[strand] == invalid_index || gene_by_strand[strand] == gene ? gene : ambiguous_gene;
    }
    return gene_by_strand;
}

/// A gene with one coding transcript is coding; any other has its first transcript's type.
std::map<std::string_view, std::string_view> map_genes_to_types(const std::vector<Sequence>& transcripts) {
    std::map<std::string_view, std::string_view> types;
    for (const Sequence& transcript : transcripts)
        if (std::string_view& type = types[transcript.name]; type.empty() || transcript.type == "protein_coding")
            type = transcript.type;
    return types;
}
}  // namespace

void ProbeMatchingOptions::declare_options(Options& options) {
    options.add_choice("strand", strand, {"detect", "sense", "antisense"},
                       "How the probes' sequences are written; detect takes the strand on which more match");
    options.add_count("min_probes", min_probes, "Probes of a set that must match its gene; all, in a smaller set",
                      {1, 1000});
}

ProbeMatches match_probe_sets(const std::vector<Sequence>& probes, const std::vector<Sequence>& transcripts,
                              const ProbeMatchingOptions& settings) {
    const Indices gene_by_strand = map_strands_to_genes(probes, transcripts);
    std::array<size_t, 2> match_counts{};
    for (size_t strand = 0; strand < gene_by_strand.size(); ++strand)
        match_counts[strand % 2] += gene_by_strand[strand] != invalid_index;
    const size_t strand = settings.strand == ProbeMatchingOptions::Strand::detect
                              ? match_counts[1] > match_counts[0]
                              : settings.strand == ProbeMatchingOptions::Strand::antisense;
    if (match_counts[strand] == 0)
        throw InputError("none of {} matches any of {}. Are both of one species, and is `strand` right?",
                         format_count(probes.size(), "probe"), format_count(transcripts.size(), "transcript"));
    const Names sets = get_names(probes);
    const NameIndex name_index(sets);
    std::map<size_t, Indices> genes_in_set;  // by the set's first probe
    for (size_t p = 0; p < probes.size(); ++p)
        genes_in_set[name_index.find(sets[p])].push_back(gene_by_strand[2 * p + strand]);
    const auto types = map_genes_to_types(transcripts);
    ProbeMatches matches{strand == 1, match_counts[strand]};
    for (const auto& [set, genes] : genes_in_set) {
        std::map<size_t, size_t> votes;
        for (const size_t gene : genes) ++votes[gene];
        const bool unmatched = votes.size() == 1 && votes.contains(invalid_index);
        const size_t required_count = std::min(settings.min_probes, genes.size());
        votes.erase(invalid_index);
        std::erase_if(votes, [&](const auto& vote) { return vote.second < required_count; });
        if (votes.size() > 1) votes.erase(ambiguous_gene);
        if (votes.size() != 1 || votes.contains(ambiguous_gene)) {
            using enum ProbeSetStatus;
            matches.sets.push_back({sets[set], genes.size(),
                                    unmatched       ? no_match
                                    : votes.empty() ? too_few_probes
                                                    : several_genes});
            continue;
        }
        const std::string& gene = transcripts[votes.begin()->first].name;
        matches.sets.push_back({sets[set], genes.size(), ProbeSetStatus::annotated, gene, std::string(types.at(gene)),
                                votes.begin()->second});
    }
    return matches;
}
}  // namespace progsig
