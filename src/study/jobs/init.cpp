#include "study/jobs/init.hpp"

#include "config/presets.hpp"
#include "core/assets.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "study/jobs/draft.hpp"

namespace progsig {
std::string make_study_template(const std::string& recipe, const Names& paths) {
    const std::string_view text = get_asset("study.toml");
    const size_t cohorts_begin = text.find("[[cohort]]");
    const size_t cohorts_end = text.find("# Candidates");
    const bool reads_mirna = !recipe.empty() && get_preset_text("recipe", recipe).contains("assay = \"mirna\"");
    const std::string cohorts = paths.empty() ? std::string(text.substr(cohorts_begin, cohorts_end - cohorts_begin))
                                              : draft_cohorts(paths, reads_mirna) + '\n';
    if (recipe.empty()) return format_text("{}{}{}", text.substr(0, cohorts_begin), cohorts, text.substr(cohorts_end));
    std::string preset;
    for (const std::string& line : split_string(trim_whitespace(get_preset_text("recipe", recipe)), '\n'))
        preset += line.empty() ? "#\n" : "# " + line + "\n";
    return format_text(
        "# A progsig study. Paths are relative to this file; docs/study-file.md lists every key.\nrecipe = "
        "\"{}\"\nseed = 1\n\n{}"
        "# The recipe's settings follow. To change one, repeat its table, with its name, and that key alone.\n#\n{}",
        to_lower_case(recipe), cohorts, preset);
}
}  // namespace progsig
