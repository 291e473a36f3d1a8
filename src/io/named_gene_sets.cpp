#include "core/assets.hpp"
#include "core/errors.hpp"
#include "core/names.hpp"
#include "io/file_reader.hpp"
#include "io/gene_sets.hpp"
#include "io/resources.hpp"

namespace progsig {
namespace {

GeneSets load_immlnc_pathways() {
    constexpr std::string_view suffix = "_Li_et_al";
    GeneSets sets = load_gene_sets(find_backing_resource("immlnc")->name);
    std::erase_if(sets, [&](const GeneSet& set) { return !set.name.ends_with(suffix); });
    for (GeneSet& set : sets) set.name.resize(set.name.size() - suffix.size());
    return sets;
}
}  // namespace

Names list_gene_set_names() {
    Names names{"go_immune", "immlnc"};
    for (const Resource& resource : get_resource_catalogue())
        if (!resource.gene_set_layout.empty()) names.push_back(resource.name);
    return names;
}

GeneSets load_gene_sets(const InputSource& source) {
    if (source == "go_immune")
        return parse_gene_sets(
            extract_single_entry(unpack_entries(get_asset("go-immune.gmt.gz"), source.label()), source.label()),
            source.label());
    if (source == "immlnc") return load_immlnc_pathways();
    const Resource* resource = find_resource(source);
    if (resource != nullptr && resource->gene_set_layout.empty())
        throw InputError("the resource {} contains no gene sets", resource->name);
    return read_gene_sets(resolve_resource(source), resource != nullptr ? resource->gene_set_layout : "");
}

Names collect_set_genes(const GeneSets& sets) {
    Names genes;
    for (const GeneSet& set : sets) append(genes, set.genes);
    return compute_name_union(genes, {});
}

std::string get_resource_citation(const InputSource& source) {
    if (source == "go_immune") return "Ashburner et al. 2000, Nat Genet 25:25";
    const Resource* resource = find_backing_resource(source);
    return resource != nullptr ? resource->citation : "";
}
}  // namespace progsig
