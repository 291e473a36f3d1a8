#pragma once
#include <optional>

#include "core/assay.hpp"
#include "core/input_source.hpp"

// Third-party reference data. Every parameter that accepts a resource name also accepts any other input: declare the
// option with add_file_or_keyword(key, value, {"the_name"}, help) and pass its value here.
namespace progsig {
/// A row of assets/resources.tsv.
struct Resource {
    std::string name;
    std::string used_by;
    std::string url;
    std::string sha256;
    size_t byte_count = 0;
    std::string gene_set_layout;  // empty if it contains no gene sets
    bool restricted = false;      // its licence excludes some users, so it is fetched only by name
    std::string licence;
    std::string citation;

    /// Returns OWNER/REPOSITORY/COMMIT/PATH, relative to a mirror or to the resource directory, which has the same
    /// layout.
    [[nodiscard]] std::string get_relative_path() const;
    [[nodiscard]] std::string get_stored_path() const;
    [[nodiscard]] bool verify_contents(std::string_view contents) const;
    /// Returns the unverified bytes from a mirror `directory`, or std::nullopt if the file does not exist.
    [[nodiscard]] std::optional<std::string> read_from_directory(const std::string& directory) const;
};
[[nodiscard]] const std::vector<Resource>& get_resource_catalogue();
/// Returns null if `source` is not a resource name, but a path or data in memory.
[[nodiscard]] const Resource* find_resource(const InputSource& source);
/// Like find_resource, but also resolves gene set collections that are part of a resource.
[[nodiscard]] const Resource* find_backing_resource(const InputSource& source);

/// Returns PROGSIG_HOME, or else progsig in the XDG cache directory.
[[nodiscard]] std::string get_resource_directory();
enum class ResourceState { not_installed, corrupt, ready };
[[nodiscard]] ResourceState get_resource_state(const Resource& resource);

/// Throws a single InputError with the command that installs all missing resources. Accepts names of resources and gene
/// set collections; file paths and built-in sets are ignored.
void require_resources(const InputSources& sources);
/// Returns the path of a resource's verified file. Any other input is returned unchanged.
[[nodiscard]] InputSource resolve_resource(const InputSource& source);

/// Returns the names that load_gene_sets accepts: "immlnc" (ImmPort's 17 pathways as ImmLnc uses them), "go_immune"
/// (their GO counterparts, built in and always available), "immune28", "hallmark", "go_bp", ...
[[nodiscard]] Names list_gene_set_names();
/// By name, or from the user's GMT file, gene-and-set table, or named list in an R file.
[[nodiscard]] GeneSets load_gene_sets(const InputSource& source);
/// Returns the distinct genes of all `sets`.
[[nodiscard]] Names collect_set_genes(const GeneSets& sets);
/// For a Methods paragraph: the citation of a resource or of named gene sets; empty for a file.
[[nodiscard]] std::string get_resource_citation(const InputSource& source);
/// Returns the resource name or label, or the file name without its directory, since reports contain no absolute paths.
[[nodiscard]] std::string get_resource_label(const InputSource& source);
}  // namespace progsig
