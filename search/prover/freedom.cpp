#include "search/prover/freedom.hpp"

namespace crownhead::searching {

Freedom::Freedom(const Variant& variant) {
  const Board& board = variant.board();
  for (const Colour colour : {Colour::white, Colour::black}) {
    for (const Piece piece : {Piece::man, Piece::king}) {
      for (const Square from : board.squares()) {
        Reach& here = reach_[static_cast<int>(colour)][static_cast<int>(piece)].emplace_back();
        for (const Direction direction : variant.steps(piece, colour)) {
          if (const Square to = board.neighbour(from, direction); to != no_square) here.steps.insert(to);
        }
        for (const Direction direction : variant.jumps(piece, colour)) {
          const Square over = board.neighbour(from, direction);
          const Square onto = over != no_square ? board.neighbour(over, direction) : no_square;
          if (onto != no_square) here.jumps.push_back({SquareSet(over), SquareSet(onto)});
        }
      }
    }
  }
}

int Freedom::of(const Position& position, Colour colour) const {
  const auto for_each_piece = [&](Colour side, auto visit) {
    for (const Square square : position.army(side).men) visit(reach(side, Piece::man)[square.index]);
    for (const Square square : position.army(side).kings) visit(reach(side, Piece::king)[square.index]);
  };
  // A piece of its own does not count as cover, since that may be the one that steps.
  const SquareSet enemies = position.army(opponent(colour)).all();
  SquareSet shunned = position.occupied();
  for_each_piece(opponent(colour), [&](const Reach& enemy) {
    for (const Jump& jump : enemy.jumps) shunned |= jump.onto.intersects(enemies) ? SquareSet() : jump.over;
  });
  int steps = 0;
  for_each_piece(colour, [&](const Reach& own) { steps += (own.steps - shunned).size(); });
  return steps;
}

}  // namespace crownhead::searching
