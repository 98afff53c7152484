#pragma once

#include <random>

#include "crownhead/rules/move_generator.hpp"

namespace crownhead::test {

/// A random position, of kings and men alike, in which the side to move has a move.
inline Position scattered(const Variant& variant, int white_pieces, int black_pieces, std::mt19937& random) {
  for (;;) {
    Position position{.to_move = random() % 2 == 0 ? Colour::white : Colour::black};
    while (position.piece_count() < white_pieces + black_pieces) {
      const Square square = Square::at(static_cast<int>(random() % variant.board().square_count()));
      if (position.occupied().contains(square)) continue;
      Army& army = position.piece_count() < white_pieces ? position.white : position.black;
      army.of(variant.has_kings() && random() % 2 == 0 ? Piece::king : Piece::man).insert(square);
    }
    if (variant.allows(position) && !legal_moves(variant, position).empty()) return position;
  }
}

}  // namespace crownhead::test
