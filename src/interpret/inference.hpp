#pragma once
#include "core/results.hpp"

namespace progsig {
/// What settled a decision about an input, from the most to the least authoritative.
enum class Origin { user, format, name, values };

template <class Value>
struct Inference {
    Value value{};
    Origin origin = Origin::values;
    std::string evidence;  // a phrase, such as "agrees with 'vital_status' in 412 of 412 patients"
};

/// Adds a row to the table `interpretation`. `input` is a cohort's name or a file's label, and `key` the study key that
/// overrides the decision.
void record_inference(Results& results, std::string_view input, std::string_view decision, std::string_view key,
                      const Inference<std::string>& inference);
}  // namespace progsig
