#include "analysis/books/duals.hpp"

#include <algorithm>

#include "crownhead/rules/move_generator.hpp"
#include "rules/conversion.hpp"

namespace crownhead {
namespace {

/// Enough for a king to step aside and back, or to go round a square.
constexpr int longest_detour = 3;

bool leads_back(const Tablebase& tablebase, const Position& position, const Move& move,
                std::span<const Position> solution, int moves_left) {
  const Variant& variant = tablebase.variant();
  const auto is_in_solution = [&](const Position& at) { return std::ranges::count(solution, at) > 0; };
  const Position after = play(position, move);
  if (is_in_solution(after)) return true;
  if (moves_left == 0 || ends_dtc(variant, position, move)) return false;
  return std::ranges::any_of(legal_moves(variant, after), [&](const Move& reply) {
    const Position next = play(after, reply);
    if (ends_dtc(variant, after, reply)) return false;
    if (is_in_solution(next)) return true;
    const MoveList moves = legal_moves(variant, next);
    return !moves.empty() && std::ranges::all_of(moves, [&](const Move& onward) {
      const std::optional<Outcome> outcome = tablebase.find_wdl(play(next, onward));
      return outcome && (outcome != Outcome::loss || leads_back(tablebase, next, onward, solution, moves_left - 1));
    });
  });
}

}  // namespace

bool only_wastes_time(const Tablebase& tablebase, const Position& position, const Move& move,
                      std::span<const Position> solution) {
  return leads_back(tablebase, position, move, solution, longest_detour);
}

}  // namespace crownhead
