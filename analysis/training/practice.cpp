#include "analysis/training/practice.hpp"

#include <array>

namespace crownhead {

std::string_view name_of(PracticeEnd end) {
  constexpr std::array<std::string_view, 4> names{"no_move", "count", "repetition", "held"};
  return names[static_cast<int>(end)];
}

PracticeStanding standing_of(const Tablebase& tablebase, std::span<const GameState> game, Colour pupil) {
  if (game.empty()) throw InvalidInput("a game has at least one position");
  const GameState& now = game.back();
  const Outcome wdl = now.position.to_move == pupil ? tablebase.wdl(now) : reversed(tablebase.wdl(now));
  if (tablebase.referee().drawn_by(now)) return {wdl, PracticeEnd::count};
  if (tablebase.referee().moves(now).empty()) return {wdl, PracticeEnd::no_move};
  if (wdl != Outcome::draw) return {wdl};

  // Only the play since the game became a draw counts: before that, it was a win that went round in circles.
  int moves_left = moves_to_hold;
  int times = 1;
  for (auto state = game.rbegin() + 1; state != game.rend() && tablebase.find_wdl(*state) == Outcome::draw; ++state) {
    if (state->position.to_move == pupil) --moves_left;
    if (state->position == now.position) ++times;
  }
  if (times >= 3) return {wdl, PracticeEnd::repetition};
  return moves_left > 0 ? PracticeStanding{wdl, std::nullopt, moves_left} : PracticeStanding{wdl, PracticeEnd::held};
}

}  // namespace crownhead
