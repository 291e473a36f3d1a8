#include <memory>

#include "core/format.hpp"
#include "report/assembly.hpp"
#include "report/html.hpp"
#include "results/tables/training.hpp"

namespace progsig {
namespace {
Results select_prefixed_tables(const std::string& prefix, const Results& results) {
    Results model_results;
    for (const Results::NamedTable& entry : results.tables)
        if (entry.name.starts_with(prefix))
            model_results.tables.push_back({entry.name.substr(prefix.size()), entry.table});
    return model_results;
}

void merge_model_section(Section& model_section, Section source_section, const std::string& prefix,
                         const std::shared_ptr<const Results>& model_results) {
    for (Figure& figure : source_section.figures) {
        figure.collapsed =
            figure.name != "coefficients" && figure.name != "kaplan_meier" && figure.name != "classifier_roc";
        figure.name.insert(0, prefix);
        for (std::string& table : figure.tables) table.insert(0, prefix);
        figure.draw = [model_results, draw = figure.draw](const Results&) { return draw(*model_results); };
        model_section.figures.push_back(std::move(figure));
    }
    for (TableExcerpt& excerpt : source_section.tables) {
        excerpt.collapsed =
            excerpt.name != schema::performance.get_name() && excerpt.name != schema::classifiers.get_name();
        excerpt.name.insert(0, prefix);
        model_section.tables.push_back(std::move(excerpt));
    }
}
}  // namespace

std::vector<Section> make_earlier_model_sections(const Results& results) {
    std::vector<Section> sections;
    for (size_t number = 1;; ++number) {
        const std::string prefix = format_model_prefix(number);
        const auto model_results = std::make_shared<const Results>(select_prefixed_tables(prefix, results));
        if (model_results->tables.empty()) return sections;
        const std::string name = get_report_fact(*model_results, "name");
        Section& model_section = sections.emplace_back(Section{
            .id = format_text("model{}", number),
            .title = format_text("Earlier model {}{}{}", number, name.empty() ? "" : ": ", name),
            .description = "A model that the study fits on the way. The verdict is about the last model only."});
        for (Section& source_section : make_report_sections(*model_results))
            merge_model_section(model_section, std::move(source_section), prefix, model_results);
    }
}
}  // namespace progsig
