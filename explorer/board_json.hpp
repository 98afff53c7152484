#pragma once

#include <span>

#include "crownhead/notation/svg_diagram.hpp"
#include "oracle/answer_json.hpp"

// What a page needs in order to draw.

namespace crownhead::explorer {

/// The squares of a variant's board, and where each lies.
[[nodiscard]] Json board_json(const Referee& referee);

/// Whether the variant has the set "official" or "lidraughts".
[[nodiscard]] bool has_draw_rules(const Variant& variant, std::string_view set);

/// Each count that runs, with its limit and what is left of it, and the kings' runs.
[[nodiscard]] Json counts_json(const Referee& referee, const GameState& state);

/// A square's name and its value for each mark.
[[nodiscard]] Json marks_json(const Referee& referee, std::span<const SquareMark> marks);

/// Adds to an entry of `moves` the squares that the piece passes, by each route, and those that it captures on.
void add_routes(Json& entry, const Variant& variant, const Position& position, const Move& move);

}  // namespace crownhead::explorer
