#include "interpret/inference.hpp"

#include <utility>

#include "results/tables/interpretation.hpp"

namespace progsig {
void record_inference(Results& results, std::string_view input, std::string_view decision, std::string_view key,
                      const Inference<std::string>& inference) {
    constexpr std::array origin_names{"user", "format", "name", "values"};
    TypedTable table(schema::interpretation);
    table.add_row({input, decision, inference.value, origin_names.at(std::to_underlying(inference.origin)),
                   inference.evidence, key});
    results.add_table(schema::interpretation, table);
}
}  // namespace progsig
