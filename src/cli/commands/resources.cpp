#include "io/resources.hpp"

#include <array>

#include "cli/command.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "io/resource_fetch.hpp"

namespace progsig {
namespace {
struct ResourceRequest {
    enum class Action { list, get };
    Action action = Action::list;
    Names names;
    bool all = false;
    std::string mirror;
};

std::vector<Resource> resolve_requested_resources(const ResourceRequest& request) {
    const bool is_get = request.action == ResourceRequest::Action::get;
    if (is_get && request.names.empty() && !request.all)
        throw InputError("specify the resources to get, or pass --all. 'progsig resources list' shows them");
    if (!is_get && !request.mirror.empty()) throw InputError("--from is valid only with 'progsig resources get'");
    std::vector<Resource> selected;
    if (request.all || request.names.empty())
        for (const Resource& resource : get_resource_catalogue())
            if (!is_get || !resource.restricted) selected.push_back(resource);
    for (const std::string& name : request.names) {
        const Resource* resource = find_backing_resource(name);
        if (resource == nullptr)
            throw InputError("'{}' is not a resource. {}", name,
                             format_suggestion(name, get_names(get_resource_catalogue())));
        if (find_by_name(selected, resource->name) == nullptr) selected.push_back(*resource);
    }
    return selected;
}

/// Continues after a failure, and reports all failures at the end.
void install_resources(const std::vector<Resource>& resources, const std::string& mirror) {
    Names failures;
    bool only_input_errors = true;
    for (const Resource& resource : resources) {
        if (get_resource_state(resource) == ResourceState::ready) continue;
        log_message(format_text("Getting {} ({}; licence: {})", resource.name,
                                format_count(resource.byte_count, "byte"), resource.licence));
        try {
            fetch_resource(resource, mirror);
        } catch (const Error& error) {
            failures.push_back(format_text("  {}: {}", resource.name, error.what()));
            only_input_errors = only_input_errors && dynamic_cast<const InputError*>(&error) != nullptr;
        }
    }
    if (failures.empty()) return;
    const std::string message = format_text("could not get {} of {}; nothing was stored for:\n{}", failures.size(),
                                            format_count(resources.size(), "resource"), join_strings(failures, "\n"));
    if (only_input_errors) throw InputError("{}", message);
    throw Error("{}", message);
}

Table make_resource_table(const std::vector<Resource>& resources) {
    constexpr std::array states{"missing", "damaged", "ready"};
    Table table({"name", "state", "used_by", "bytes", "licence", "citation", "url", "sha256"});
    for (const Resource& resource : resources)
        table.add_row({resource.name, states.at(static_cast<size_t>(get_resource_state(resource))), resource.used_by,
                       resource.byte_count, resource.licence, resource.citation, resource.url, resource.sha256});
    return table;
}
}  // namespace

void declare_resources(Command& command) {
    auto& request = command.make_state<ResourceRequest>();
    command.add_choice("ACTION", request.action, {"list", "get"}, "What to do");
    command.add_string_list("NAME", request.names, "Resources, as 'list' names them");
    command.add_flag("all", request.all,
                     "Every resource, except those under a restrictive licence, which must be named");
    command.add_string("from", request.mirror,
                       "A directory or URL that holds a copy of another machine's resource directory");
    command.add_example("progsig resources get immune28 estimate_sets");
    command.add_example("progsig resources get --all --from /shared/progsig-resources");
    command.set_table_job("resources", [&request](const CommonOptions&) {
        const std::vector<Resource> resources = resolve_requested_resources(request);
        if (request.action == ResourceRequest::Action::get) install_resources(resources, request.mirror);
        log_message("Resource directory: " + get_resource_directory());
        Results results;
        results.add_table("resources", make_resource_table(resources));
        return results;
    });
}
}  // namespace progsig
