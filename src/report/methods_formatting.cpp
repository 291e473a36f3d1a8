#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/html.hpp"

namespace progsig {
namespace {
/// One reference entry may list several works, separated by semicolons.
Names split_method_references(const Results::Method& method) {
    Names works;
    for (const std::string& reference : method.references)
        for (const std::string& work : split_string(reference, ';'))
            if (!trim_whitespace(work).empty()) works.emplace_back(trim_whitespace(work));
    return compute_name_union(works, {});
}

/// Returns the distinct references in order of first citation.
Names collect_references(const Results& results) {
    Names references;
    for (const Results::Method& method : results.methods)
        references = compute_name_union(references, split_method_references(method));
    return references;
}

/// The paragraph with the numbers of its references before the last full stop.
std::string insert_citations(const Results::Method& method, const Names& references) {
    Indices reference_indices = NameIndex(references).find_each(split_method_references(method));
    if (reference_indices.empty()) return method.text;
    std::sort(reference_indices.begin(), reference_indices.end());
    Names numbers;
    for (const size_t index : reference_indices) numbers.push_back(std::to_string(index + 1));
    std::string text = method.text;
    return text.insert(text.size() - (text.ends_with('.') ? 1 : 0), " [" + join_strings(numbers) + "]");
}

/// Escapes `text` so that names from input files are not parsed as markup, links or HTML.
std::string escape_markdown(std::string_view text) {
    const std::string plain = sanitise_text(text);
    std::string result;
    for (size_t i = 0; i < plain.size(); ++i) {
        const char next = plain[i + 1];
        if (plain[i] == '\\' || plain[i] == '*' || plain[i] == '`' || (plain[i] == ']' && next == '(') ||
            (plain[i] == '<' && next != ' ' && next != '='))
            result += '\\';
        result += plain[i];
    }
    return result;
}
}  // namespace

std::string render_methods_markdown(const Results& results) {
    std::string text = "# Methods\n";
    if (get_report_fact(results, "simulated") == "yes") text += "\nThe data of this study are simulated.\n";
    const Names references = collect_references(results);
    for (const Results::Method& method : results.methods)
        text += format_text("\n## {}\n\n{}\n", escape_markdown(method.title),
                            escape_markdown(insert_citations(method, references)));
    if (!references.empty()) text += "\n## References\n\n";
    for (size_t k = 0; k < references.size(); ++k)
        text += format_text("{}. {}\n", k + 1, escape_markdown(references[k]));
    return text;
}

std::string render_methods_html(const Results& results) {
    std::string html = "<p>Written from the settings of this run; also in <a href=\"methods.md\">methods.md</a>.</p>\n";
    const Names references = collect_references(results);
    for (const Results::Method& method : results.methods)
        html += format_text("<p><b>{}.</b> {}</p>\n", escape_markup(method.title),
                            escape_markup(insert_citations(method, references)));
    std::string list;
    for (const std::string& reference : references) list += "<li>" + escape_markup(reference) + "\n";
    return list.empty() ? html : html + "<details><summary>References</summary><ol>\n" + list + "</ol></details>\n";
}
}  // namespace progsig
