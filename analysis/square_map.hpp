#pragma once

#include <string>
#include <vector>

#include "crownhead/notation/svg_diagram.hpp"
#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

/// The value, for the side to move, with the piece on `square` standing on each square that it could stand on
/// instead, its own included. Throws InvalidInput for an empty square, and otherwise as Tablebase::probe does.
[[nodiscard]] std::vector<SquareMark> square_map(const Tablebase& tablebase, const Position& position, Square square);

/// "White to move, with the black man from 12 on each square"
[[nodiscard]] std::string map_caption(const Variant& variant, const Position& position, Square square);

}  // namespace crownhead
