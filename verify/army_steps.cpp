#include "verify/army_steps.hpp"

#include <stdexcept>

#include "crownhead/rules/move_generator.hpp"
#include "rules/conversion.hpp"

namespace crownhead {
namespace {

SquareSet path_of_step(const Board& board, Directions directions, const Move& step) {
  for (const Direction direction : directions) {
    SquareSet path;
    for (Square at = board.neighbour(step.from, direction); at != no_square; at = board.neighbour(at, direction)) {
      path.insert(at);
      if (at == step.to) return path;
    }
  }
  throw std::logic_error("a step does not follow a line");
}

}  // namespace

std::vector<ArmyStep> army_steps(const Variant& variant, const Axis& axis, const Army& army, Colour colour) {
  const Board& board = variant.board();
  Position alone{.to_move = colour};
  alone.army(colour) = army;
  const MoveList moves = legal_moves(variant, alone);
  std::vector<ArmyStep> steps;
  steps.reserve(moves.size());
  for (const Move& move : moves) {
    const Piece piece = army.piece_on(move.from);
    steps.push_back({move, path_of_step(board, variant.steps(piece, colour), move),
                     move.crowns ? 0 : axis.rank(play(alone, move).army(colour), colour),
                     ends_dtc(variant, alone, move)});
  }
  return steps;
}

}  // namespace crownhead
