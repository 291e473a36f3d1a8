#include "io/sample_ids.hpp"

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "core/text.hpp"

namespace progsig {
namespace {
bool is_id_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_id_character(char c) {
    return is_id_digit(c) || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) > 127;
}

std::string normalise_sample_id(std::string_view id) {
    std::string text = to_upper_case(trim_whitespace(id));
    std::replace_if(text.begin(), text.end(), std::not_fn(is_id_character), '-');
    return text;
}

std::string make_loose_sample_key(std::string_view id) {
    std::string key = normalise_sample_id(id);
    for (const std::string_view suffix : {"-GZ", "-CEL"})
        if (key.ends_with(suffix)) key.resize(key.size() - suffix.size());
    if (key.starts_with("GSM")) return key.substr(0, key.find('-'));  // GEO appends the submitter's file name
    if (key.size() > 1 && key[0] == 'X' && is_id_digit(key[1])) key.erase(0, 1);
    if (std::all_of(key.begin(), key.end(), is_id_digit)) key.erase(0, key.find_first_not_of('0'));
    return key;
}

class SampleLookup {
public:
    void add_sample(const std::string& key, size_t index) {
        if (!key.empty()) indices_[key].push_back(index);
    }
    [[nodiscard]] Indices find_samples(const std::string& key) const {
        const auto entry = indices_.find(key);
        return entry == indices_.end() ? Indices() : entry->second;
    }

private:
    std::unordered_map<std::string, Indices> indices_;
};

bool are_ids_identical(const Names& ids, const Indices& indices) {
    return std::all_of(indices.begin(), indices.end(), [&](size_t i) { return ids[i] == ids[indices.front()]; });
}

// A patient-level row matches any sample of that patient. Otherwise the row of the patient's preferred sample is used.
Indices match_barcode(const Barcode& barcode, const SampleLookup& prefixes, const Names& ids) {
    const size_t patient_length = barcode.patient_length;
    for (const size_t length : {barcode.text.size(), patient_length + 4, patient_length + 3, patient_length}) {
        Indices candidates = prefixes.find_samples(barcode.text.substr(0, length));
        if (candidates.empty()) continue;
        const auto parse_id = [&](size_t i) { return parse_barcode(ids[i]).value_or(Barcode()); };
        const Barcode best = parse_id(*std::min_element(candidates.begin(), candidates.end(), [&](size_t a, size_t b) {
            return parse_id(a).is_preferred_to(parse_id(b));
        }));
        std::erase_if(candidates, [&](size_t i) { return parse_id(i).text != best.text; });
        return candidates;
    }
    return {};
}
}  // namespace

bool Barcode::is_preferred_to(const Barcode& other) const {
    const auto is_primary = [](int code) { return code == 0 || code == 1 || code == 3 || code == 9; };
    if (is_primary(type) != is_primary(other.type)) return is_primary(type);
    const int order = text.compare(0, patient_length + 4, other.text, 0, patient_length + 4);
    return order != 0 ? order < 0 : text > other.text;
}

std::optional<Barcode> parse_barcode(std::string_view id) {
    if (id.size() < 12 || (id[0] != 'T' && id[0] != 't')) return std::nullopt;
    Barcode barcode{normalise_sample_id(id)};
    const std::string& text = barcode.text;
    if (text.size() < 12) return std::nullopt;
    if (text.starts_with("TARGET-")) {
        barcode.patient_length = std::min(text.find('-', 10), text.size());
        if (!is_id_digit(text[7]) || !is_id_digit(text[8]) || text[9] != '-' || barcode.patient_length < 16)
            return std::nullopt;
    } else if (!text.starts_with("TCGA-") || text[7] != '-' || (text.size() > 12 && text[12] != '-')) {
        return std::nullopt;
    }
    if (const size_t code = barcode.patient_length + 1;
        text.size() >= code + 2 && is_id_digit(text[code]) && is_id_digit(text[code + 1]))
        barcode.type = 10 * (text[code] - '0') + (text[code + 1] - '0');
    return barcode;
}

std::vector<Indices> match_all_samples(const Names& requested, const Names& ids) {
    SampleLookup exact;
    for (size_t i = 0; i < ids.size(); ++i) exact.add_sample(ids[i], i);
    std::vector<Indices> matches;
    matches.reserve(requested.size());
    for (const std::string& name : requested) matches.push_back(exact.find_samples(name));
    const Indices unmatched = find_indices(requested.size(), [&](size_t i) { return matches[i].empty(); });
    if (unmatched.empty()) return matches;

    SampleLookup loose;
    SampleLookup prefixes;
    SampleLookup requested_by_key;
    for (size_t i = 0; i < requested.size(); ++i) requested_by_key.add_sample(make_loose_sample_key(requested[i]), i);
    for (size_t i = 0; i < ids.size(); ++i) {
        const auto barcode = parse_barcode(ids[i]);
        if (!barcode) {
            loose.add_sample(make_loose_sample_key(ids[i]), i);
            continue;
        }
        prefixes.add_sample(barcode->text, i);
        for (const size_t length : {barcode->patient_length + 4, barcode->patient_length + 3, barcode->patient_length})
            if (length < barcode->text.size()) prefixes.add_sample(barcode->text.substr(0, length), i);
    }
    for (const size_t i : unmatched) {
        const std::string key = make_loose_sample_key(requested[i]);
        if (const auto barcode = parse_barcode(requested[i]))
            matches[i] = match_barcode(*barcode, prefixes, ids);
        else if (are_ids_identical(ids, loose.find_samples(key)) &&
                 are_ids_identical(requested, requested_by_key.find_samples(key)))
            matches[i] = loose.find_samples(key);
    }
    return matches;
}

Indices match_samples(const Names& requested, const Names& ids) {
    Indices first_matches;
    first_matches.reserve(requested.size());
    for (const Indices& matches : match_all_samples(requested, ids))
        first_matches.push_back(matches.empty() ? invalid_index : matches.front());
    return first_matches;
}
}  // namespace progsig
