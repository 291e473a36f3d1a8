#pragma once
#include <memory_resource>

#include "api/progsig.h"
#include "cli/command.hpp"

namespace progsig {
/// Copies the library's values to the C API's structs, and owns everything that those point to.
class OutputStorage {
public:
    [[nodiscard]] progsig_table export_table(std::string_view name, const Table& table);
    [[nodiscard]] progsig_output export_output(const CommandOutput& output);

private:
    /// Returns `count` value-initialised elements.
    template <class Element>
    [[nodiscard]] Element* allocate_array(size_t count);
    /// Returns convert(item) for each of `items`.
    template <class Items, class Convert>
    [[nodiscard]] auto export_array(const Items& items, Convert convert);

    [[nodiscard]] const char* export_string(std::string_view text);
    [[nodiscard]] progsig_results export_results(const Results& results);
    [[nodiscard]] progsig_model export_model(const Signature& signature);
    [[nodiscard]] progsig_shape export_points(progsig_shape_kind kind, std::span<const Point> points);
    [[nodiscard]] progsig_shape export_shape(const Drawing::Path& path);
    [[nodiscard]] progsig_shape export_shape(const Drawing::Dots& dots);
    [[nodiscard]] progsig_shape export_shape(const Drawing::Text& text);
    [[nodiscard]] progsig_shape export_shape(const Drawing::Image& image);

    std::pmr::monotonic_buffer_resource memory_;
};
}  // namespace progsig
