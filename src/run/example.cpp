#include "run/example.hpp"

#include "config/presets.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/output.hpp"
#include "io/output_directory.hpp"
#include "io/r_data.hpp"
#include "io/resources.hpp"

namespace progsig {
namespace {
/// A data frame with patients in rows, which becomes the file COHORT.tsv of assets/examples/EXAMPLE.toml.
struct ExampleTable {
    const char* example;
    const char* cohort;
    const char* resource;
    const char* item;
};
constexpr ExampleTable example_tables[] = {
    {"irls", "Training", "example_irls", "Training_Dataset"}, {"irls", "Testing1", "example_irls", "Testing_Dataset1"},
    {"irls", "Testing2", "example_irls", "Testing_Dataset2"}, {"irls", "Testing3", "example_irls", "Testing_Dataset3"},
    {"glioma", "Freije", "example_glioma_freije", "expr"},    {"glioma", "Phillips", "example_glioma_phillips", "expr"},
    {"glioma", "Nutt", "example_glioma_nutt", "expr"},
};
}  // namespace

std::string write_example_study(const std::string& name, const std::string& output_directory) {
    std::vector<OutputFile> files = {{"study.toml", std::string(get_preset_text("example", name))}};
    std::vector<ExampleTable> tables;
    InputSources resources;
    for (const ExampleTable& table : example_tables)
        if (table.example == to_lower_case(name)) {
            tables.push_back(table);
            resources.emplace_back(table.resource);
        }
    require_resources(resources);
    for (const ExampleTable& table : tables)
        files.push_back({format_text("{}.tsv", table.cohort),
                         table_text(read_r_object(resolve_resource(table.resource))[table.item].to_table())});
    write_output_directory({output_directory, "example"}, files);
    return output_directory + "/study.toml";
}
}  // namespace progsig
