#pragma once

#include <span>

#include "crownhead/notation/svg_diagram.hpp"
#include "oracle/answer_json.hpp"

// What a page needs in order to draw.

namespace crownhead::explorer {

/// The squares of a variant's board, and where each lies.
[[nodiscard]] Json board_json(const Referee& referee);

/// A square's name and its value for each mark.
[[nodiscard]] Json marks_json(const Referee& referee, std::span<const SquareMark> marks);

/// Adds to an entry of `moves` the squares that the piece passes, by each route, and those that it captures on.
void add_routes(Json& entry, const Variant& variant, const Position& position, const Move& move);

}  // namespace crownhead::explorer
