#include "config/presets.hpp"

#include "core/assets.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/cell_parsing.hpp"

namespace progsig {
Names list_preset_names(std::string_view kind) {
    const std::string prefix = std::string(kind) + "s/";
    Names names;
    for (const Asset& file : get_assets())
        if (file.name.starts_with(prefix) && file.name.ends_with(".toml"))
            names.emplace_back(file.name.substr(prefix.size(), file.name.rfind('.') - prefix.size()));
    return names;
}

std::string_view get_preset_text(std::string_view kind, std::string_view name) {
    const Names known_names = list_preset_names(kind);
    if (!contains_name(to_lower_case(name), known_names))
        throw InputError("there is no {} '{}'. {}", kind, name, format_suggestion(name, known_names));
    return get_asset(format_text("{}s/{}.toml", kind, to_lower_case(name)));
}
}  // namespace progsig
