#include "analysis/solutions/capture_race.hpp"

namespace crownhead {

bool CaptureRace::solve(const GameState& state, Colour winner) {
  for (int limit = 0; limit <= most_plies && visits_left_ > 0; ++limit) {
    if (within(state, winner, limit)) break;
  }
  return plies(state).has_value();
}

std::optional<int> CaptureRace::plies(const GameState& state) const {
  const auto found = known_.find(state);
  return found != known_.end() && found->second.enough <= most_plies ? std::optional(found->second.enough)
                                                                     : std::nullopt;
}

bool CaptureRace::within(const GameState& state, Colour winner, int plies) {
  Bounds& bounds = known_[state];
  if (bounds.enough <= plies) return true;
  if (bounds.too_few >= plies || --visits_left_ < 0) return false;
  const MoveList moves = tablebase_.referee().moves(state);
  const auto arrives = [&](const Move& move) {
    const GameState after = tablebase_.referee().after(state, move);
    if (state.position.to_move != winner) return within(after, winner, plies - 1);
    return tablebase_.wdl(after) == Outcome::loss && (move.is_capture() || within(after, winner, plies - 1));
  };
  const bool enough =
      moves.empty() || (plies > 0 && (state.position.to_move == winner ? std::ranges::any_of(moves, arrives)
                                                                       : std::ranges::all_of(moves, arrives)));
  if (enough) {
    bounds.enough = std::min(bounds.enough, plies);
  } else {
    bounds.too_few = plies;
  }
  return enough;
}

}  // namespace crownhead
