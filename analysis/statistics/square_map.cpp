#include "analysis/statistics/square_map.hpp"

#include <fmt/format.h>

#include "crownhead/notation/square_names.hpp"
#include "crownhead/oracle/answer.hpp"

namespace crownhead {
namespace {

Colour owner_of(const Variant& variant, const Position& position, Square square) {
  if (!position.occupied().contains(square)) {
    throw InvalidInput(fmt::format("there is no piece on {} to map", square_name(variant, square)));
  }
  return position.white.all().contains(square) ? Colour::white : Colour::black;
}

}  // namespace

std::vector<SquareMark> square_map(const Tablebase& tablebase, const GameState& state, Square square) {
  const Position& position = state.position;
  const Variant& variant = tablebase.variant();
  const Colour owner = owner_of(variant, position, square);
  const Piece piece = position.army(owner).piece_on(square);
  std::vector<SquareMark> marks;
  for (const Square place : variant.board().squares() - position.occupied().without(square)) {
    Position moved = position;
    SquareSet& pieces = moved.army(owner).of(piece);
    pieces = pieces.without(square).with(place);
    if (!variant.allows(moved)) continue;
    UsedCounts used = tablebase.referee().used(state);
    for (KingRun& run : used.runs) run.king = run.king == square ? place : run.king;
    marks.push_back({place, tablebase.probe(tablebase.referee().start(moved, used))});
  }
  return marks;
}

std::string map_caption(const Referee& referee, const Position& position, Square square) {
  const Variant& variant = referee.variant();
  const Colour owner = owner_of(variant, position, square);
  return fmt::format("{} to move, with the {} {} from {} on each square, {}", name_of(position.to_move),
                     owner == Colour::white ? "white" : "black",
                     position.army(owner).piece_on(square) == Piece::man ? "man" : "king", square_name(variant, square),
                     rules_text(referee.rules()));
}

}  // namespace crownhead
