#include "report/section.hpp"
#include "results/tables/training.hpp"

namespace progsig {
Section make_validation_summary_section(const Results& /*results*/) {
    return {
        .id = "verdict",
        .title = "Verdict",
        .tables = {{.name = schema::performance, .caption = "Every estimate, and what it rests on", .collapsed = true}},
        .help =
            "The C-index is the share of patient pairs in which the one with the higher score has the event first: "
            "0.5 is a coin toss and 1 is perfect. The figure to expect in new patients comes from patients who had no "
            "part in fitting or choosing the model. The paper-style figure is the best of many models in the cohorts "
            "that chose it, so it is too high on average; it is given only for comparison with published figures.",
    };
}
}  // namespace progsig
