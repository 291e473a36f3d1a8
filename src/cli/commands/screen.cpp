#include "study/jobs/screen.hpp"
#include "cli/command.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "run/job.hpp"
#include "run/pipeline.hpp"

namespace progsig {
void declare_screen(Command& command) {
    auto& inputs = command.make_state<InputSources>();
    auto& source = command.make_state<CohortSource>();
    auto& options = command.make_state<ScreenOptions>();
    command.add_file_list("INPUT", inputs, "A study file (.toml), or a matrix and its clinical table");
    declare_options(command, options);
    source.declare_options(command);
    command.add_example("progsig screen expr.tsv clinical.tsv --time os_days --event os_event");
    command.add_example("progsig screen study.toml --report screen");
    command.set_table_job(
        "screen",
        [&](const CommonOptions& common_options) {
            if (inputs.size() == 1 && to_lower_case(inputs.front().label()).ends_with(".toml")) {
                if (!source.expression.files.empty() || options.p_threshold != ScreenOptions().p_threshold ||
                    options.max_count != ScreenOptions().max_count)
                    throw InputError("a study file sets its own cohorts and [screen]; omit the flags for them.");
                const Study study = read_study(inputs.front(), common_options.get_seed_override());
                command.protect_inputs(study.spec->inputs);
                return screen_study(*study.spec);
            }
            for (const InputSource& input : inputs)
                (source.expression.files.empty() ? source.expression.files : source.clinical).push_back(input);
            if (source.expression.files.empty())
                throw InputError("specify a study file, or a matrix and its clinical table.");
            return screen_cohort(source, options);
        },
        true);
}
}  // namespace progsig
