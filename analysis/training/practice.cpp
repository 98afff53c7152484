#include "analysis/training/practice.hpp"

#include <algorithm>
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
  // Draw rules make a real game of it, in which a win that goes round in circles is drawn too.
  const auto is_again = [&](const GameState& state) { return state.position == now.position; };
  if (tablebase.rules().any() && std::ranges::count_if(game, is_again) >= 3)
    return {Outcome::draw, PracticeEnd::repetition};
  if (wdl != Outcome::draw) return {wdl};

  // Only the play since the game became a draw counts.
  int moves_left = moves_to_hold;
  int times = 1;
  for (auto state = game.rbegin() + 1; state != game.rend() && tablebase.find_wdl(*state) == Outcome::draw; ++state) {
    if (state->position.to_move == pupil) --moves_left;
    if (is_again(*state)) ++times;
  }
  if (times >= 3) return {wdl, PracticeEnd::repetition};
  if (moves_left <= 0) return {wdl, PracticeEnd::held};
  return {wdl, std::nullopt, std::min(moves_left, (now.plies_left() + (now.position.to_move == pupil ? 1 : 0)) / 2)};
}

}  // namespace crownhead
