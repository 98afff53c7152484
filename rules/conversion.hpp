#pragma once

#include "crownhead/rules/move.hpp"
#include "crownhead/rules/variant.hpp"

// What dtc counts up to. Play by dtc ends the game only because no position can recur after such a move.

namespace crownhead {

[[nodiscard]] inline bool men_step_sideways(const Variant& variant) {
  return variant.board().geometry().shape != Shape::hexagon &&
         !(variant.steps(Piece::man) & directions::sideways).empty();
}

/// Whether a man's step, of either colour, brings it nearer to the far edge.
[[nodiscard]] inline bool advances(const Board& board, Square from, Square to) {
  return board.advancement(from) != board.advancement(to);
}

/// Whether a move ends the count of dtc: a capture, or a man's step that is not sideways.
[[nodiscard]] inline bool ends_dtc(const Variant& variant, const Position& position, const Move& move) {
  return move.is_capture() ||
         (position.mover().men.contains(move.from) && advances(variant.board(), move.from, move.to));
}

}  // namespace crownhead
