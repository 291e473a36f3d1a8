#pragma once
#include "report/plot/drawing.hpp"
#include "support/data.hpp"

namespace progsig::testing {
template <class Shape>
[[nodiscard]] std::vector<Shape> get_shapes(const Drawing& drawing) {
    std::vector<Shape> matches;
    for (const Drawing::Shape& shape : drawing.shapes)
        if (const auto* match = std::get_if<Shape>(&shape)) matches.push_back(*match);
    return matches;
}

[[nodiscard]] inline Names get_drawing_texts(const Drawing& drawing) {
    Names texts;
    for (const Drawing::Text& text : get_shapes<Drawing::Text>(drawing)) texts.push_back(text.text);
    return texts;
}

/// Checks that all text is within the drawing and none overlaps. Skips 45° text, whose bounding boxes overlap.
[[nodiscard]] inline ::testing::AssertionResult is_legible(const Drawing& drawing) {
    std::vector<std::pair<Box, std::string>> placed;
    for (const Drawing::Text& text : get_shapes<Drawing::Text>(drawing)) {
        const Box box = text.compute_bounds();
        if (box.left < 0 || box.top < 0 || box.right > drawing.width || box.bottom > drawing.height)
            return ::testing::AssertionFailure() << "'" << text.text << "' exceeds the drawing bounds";
        if (text.style.angle == 45) continue;
        for (const auto& [other, other_text] : placed)
            if (box.overlaps(other))
                return ::testing::AssertionFailure() << "'" << text.text << "' overlaps '" << other_text << "'";
        placed.emplace_back(box, text.text);
    }
    return ::testing::AssertionSuccess();
}
}  // namespace progsig::testing
