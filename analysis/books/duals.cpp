#include "analysis/books/duals.hpp"

#include <algorithm>

#include "rules/conversion.hpp"

namespace crownhead {
namespace {

/// Enough for a king to step aside and back, or to go round a square.
constexpr int longest_detour = 3;

bool leads_back(const Tablebase& tablebase, const GameState& state, const Move& move,
                std::span<const Position> solution, int moves_left) {
  const Referee& referee = tablebase.referee();
  const auto is_in_solution = [&](const GameState& at) { return std::ranges::count(solution, at.position) > 0; };
  const GameState after = referee.after(state, move);
  if (is_in_solution(after)) return true;
  if (moves_left == 0 || ends_dtc(referee.variant(), state.position, move)) return false;
  return std::ranges::any_of(referee.moves(after), [&](const Move& reply) {
    const GameState next = referee.after(after, reply);
    if (ends_dtc(referee.variant(), after.position, reply)) return false;
    if (is_in_solution(next)) return true;
    const MoveList moves = referee.moves(next);
    return !moves.empty() && std::ranges::all_of(moves, [&](const Move& onward) {
      const std::optional<Outcome> outcome = tablebase.find_wdl(referee.after(next, onward));
      return outcome && (outcome != Outcome::loss || leads_back(tablebase, next, onward, solution, moves_left - 1));
    });
  });
}

}  // namespace

bool only_wastes_time(const Tablebase& tablebase, const GameState& state, const Move& move,
                      std::span<const Position> solution) {
  return leads_back(tablebase, state, move, solution, longest_detour);
}

}  // namespace crownhead
