#include "report/plot/label_formatting.hpp"

#include <algorithm>
#include <map>

#include "core/assets.hpp"
#include "core/text.hpp"

namespace progsig {
namespace {
/// `word` is from an upper-case name. A word with a digit or without a vowel is a symbol, such as IL6 or TGF.
std::string restore_word_case(const std::string& word, bool is_first) {
    static const auto known_spellings = [] {
        std::map<std::string, std::string> spellings{{"DN", "down"}};
        for (const std::string& line : split_string(get_asset("set-words.txt"), '\n'))
            for (const std::string& spelling : split_string(line, ' '))
                spellings.emplace(to_upper_case(spelling), spelling);
        return spellings;
    }();
    if (const auto match = known_spellings.find(word); match != known_spellings.end()) return match->second;
    if (word.find_first_of("0123456789") != std::string::npos || word.find_first_of("AEIOUY") == std::string::npos)
        return word;
    return is_first ? word.front() + to_lower_case(word.substr(1)) : to_lower_case(word);
}
}  // namespace

std::string to_sentence_case(std::string_view text) {
    static const Names abbreviations{"auc", "bmi", "c",   "dfi", "dfs", "dss", "es",  "fdr", "id", "msi", "nes",
                                     "npv", "os",  "pac", "pfi", "pfs", "ppv", "rfs", "sd",  "se", "tmb"};
    const auto is_lower_case = [](char character) { return character >= 'a' && character <= 'z'; };
    Names words = split_string(text, ' ');
    for (std::string& word : words)
        if (std::ranges::count(abbreviations, word) > 0)
            word = to_upper_case(word);
        else if (&word == &words.front() && word.size() > 1 && std::ranges::all_of(word, is_lower_case))
            word = to_upper_case(word.substr(0, 1)) + word.substr(1);
    return join_strings(words, " ");
}

std::string format_endpoint_name(std::string_view endpoint) {
    constexpr std::pair<std::string_view, const char*> endpoint_names[] = {
        {"os", "Overall"},           {"dfs", "Disease-free"},     {"dfi", "Disease-free"},
        {"pfs", "Progression-free"}, {"pfi", "Progression-free"}, {"rfs", "Relapse-free"},
        {"dss", "Disease-specific"}, {"efs", "Event-free"},       {"dmfs", "Metastasis-free"}};
    for (const auto& [abbreviation, full_name] : endpoint_names)
        if (to_lower_case(endpoint) == abbreviation) return std::string(full_name) + " survival";
    return "Survival";
}

std::string format_gene_set_name(std::string name) {
    const size_t original_length = name.size();
    for (const std::string_view collection : {"HALLMARK_", "REACTOME_", "KEGG_", "GOBP_", "GOCC_", "GOMF_", "GO_"})
        if (name.starts_with(collection)) name.erase(0, collection.size());
    std::ranges::replace(name, '_', ' ');
    if (name.size() == original_length || name != to_upper_case(name)) return name;
    Names words = split_string(name, ' ');
    for (size_t k = 0; k < words.size(); ++k) words[k] = restore_word_case(words[k], k == 0);
    return join_strings(words, " ");
}
}  // namespace progsig
