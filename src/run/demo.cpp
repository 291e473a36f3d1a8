#include "run/demo.hpp"

#include "config/presets.hpp"
#include "config/settings.hpp"
#include "study/simulate/simulate.hpp"

namespace progsig {
std::string write_demo_study(const std::string& name, const std::string& output_directory, std::uint64_t seed) {
    const std::string_view text = get_preset_text("demo", name);
    const size_t simulate_offset = text.find("\n[simulate]");
    Settings settings = Settings::parse_toml(text.substr(simulate_offset), "demo " + name);
    Settings table = settings.declare_table("simulate");
    SimulateOptions options;
    declare_options(table, options);
    settings.reject_unknown_keys();
    write_output_directory({output_directory, "demo"},
                           make_simulated_files(simulate_study(options, seed), text.substr(0, simulate_offset)));
    return output_directory + "/study.toml";
}
}  // namespace progsig
