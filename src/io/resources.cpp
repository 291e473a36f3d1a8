#include "io/resources.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/assets.hpp"
#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/checksum.hpp"

namespace progsig {
std::string Resource::get_relative_path() const {
    return url.substr(url.find('/', std::string_view("https://").size()) + 1);
}

std::string Resource::get_stored_path() const {
    return get_resource_directory() + "/" + get_relative_path();
}

bool Resource::verify_contents(std::string_view contents) const {
    return contents.size() == byte_count && progsig::compute_sha256(contents) == sha256;
}

std::optional<std::string> Resource::read_from_directory(const std::string& directory) const {
    std::ifstream file(directory + "/" + get_relative_path(), std::ios::binary);
    if (!file) return std::nullopt;
    std::string contents(byte_count + 1, '\0');  // the extra byte detects an oversized file
    contents.resize(file.read(contents.data(), contents.size()).gcount());
    return contents;
}

const std::vector<Resource>& get_resource_catalogue() {
    static const std::vector<Resource> catalogue = [] {
        std::vector<Resource> rows;
        const Names lines = split_string(trim_whitespace(get_asset("resources.tsv")), '\n');
        for (size_t i = 1; i < lines.size(); ++i) {
            const Names fields = split_string(lines[i], '\t');
            rows.push_back({fields[0], fields[1], fields[2], fields[3], std::stoul(fields[4]), fields[5],
                            fields[6] == "1", fields[7], fields[8]});
        }
        return rows;
    }();
    return catalogue;
}

const Resource* find_resource(const InputSource& source) {
    return find_by_name(get_resource_catalogue(), source.path());
}

const Resource* find_backing_resource(const InputSource& source) {
    return find_resource(source == "immlnc" ? "iobr_signatures" : source);
}

std::string get_resource_directory() {
    for (const auto& [variable, suffix] :
         {std::pair{"PROGSIG_HOME", ""}, {"XDG_CACHE_HOME", "/progsig"}, {"HOME", "/.cache/progsig"}})
        if (const char* value = std::getenv(variable); value != nullptr && *value != '\0')
            return std::string(value) + suffix;
    throw InputError("there is no directory for reference data. Set PROGSIG_HOME");
}

ResourceState get_resource_state(const Resource& resource) {
    const auto contents = resource.read_from_directory(get_resource_directory());
    if (!contents) return ResourceState::not_installed;
    return resource.verify_contents(*contents) ? ResourceState::ready : ResourceState::corrupt;
}

void require_resources(const InputSources& sources) {
    Names missing_resources;
    for (const InputSource& source : sources)
        if (const Resource* resource = find_backing_resource(source);
            resource != nullptr && get_resource_state(*resource) != ResourceState::ready)
            missing_resources = compute_name_union(missing_resources, {resource->name});
    if (!missing_resources.empty())
        throw InputError(
            "reference data are missing or corrupt in {}: {}. Get them with\n\n    progsig resources get {}\n\nWithout "
            "internet, add --from and a copy of that directory from another machine, or specify your own file instead.",
            get_resource_directory(), join_strings(missing_resources), join_strings(missing_resources, " "));
}

InputSource resolve_resource(const InputSource& source) {
    const Resource* resource = find_resource(source);
    if (resource == nullptr) return source;
    require_resources({source});
    return resource->get_stored_path();
}

std::string get_resource_label(const InputSource& source) {
    if (source.data() != nullptr) return source.label();
    const std::filesystem::path path(source.path());
    return (path.has_filename() ? path : path.parent_path()).filename().string();
}
}  // namespace progsig
