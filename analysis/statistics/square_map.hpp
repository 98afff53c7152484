#pragma once

#include <string>
#include <vector>

#include "crownhead/notation/svg_diagram.hpp"
#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

/// The value, for the side to move, with the piece on `square` standing on each square that it could stand on
/// instead, its own included, and with the same counts used. Throws InvalidInput for an empty square, and otherwise as
/// Tablebase::probe does.
[[nodiscard]] std::vector<SquareMark> square_map(const Tablebase& tablebase, const GameState& state, Square square);

/// "White to move, with the black man from 12 on each square, without draw rules"
[[nodiscard]] std::string map_caption(const Referee& referee, const Position& position, Square square);

}  // namespace crownhead
