#include "study/jobs/init.hpp"
#include "cli/command.hpp"
#include "config/presets.hpp"
#include "core/text.hpp"

namespace progsig {
void declare_init(Command& command) {
    auto& recipe = command.make_state<std::string>();
    auto& input_files = command.make_state<InputSources>();
    command.add_file_list("FILES", input_files,
                          "Downloads to draft the cohorts from: matrices, clinical tables, annotations");
    command.add_string("recipe", recipe, "Start from a paper's recipe: " + join_strings(list_preset_names("recipe")));
    command.add_example("progsig init > study.toml");
    command.add_example("progsig init --recipe irls > study.toml");
    command.add_example("progsig init gdc_download/ GSE39582_series_matrix.txt.gz GPL570.annot.gz > study.toml");
    command.set_text_job([&recipe, &input_files](const CommonOptions&) {
        return make_study_template(recipe, require_input_paths(input_files));
    });
}
}  // namespace progsig
