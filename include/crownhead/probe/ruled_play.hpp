#pragma once

#include "crownhead/probe/ruled_tablebase.hpp"

// Best play under draw rules. All of these throw as RuledTablebase::probe does.

namespace crownhead {

struct RuledMove {
  Move move;
  GameState after;
  RuledValue value;        ///< for the player who makes the move, that move included
  bool only_move = false;  ///< there is a choice, and every other move gives a worse result
};

/// The moves that the referee allows, best first; none once a count has run out. With the tables of needs, the first
/// wins within the counts whenever any does, however often it is asked for.
[[nodiscard]] std::vector<RuledMove> rated_moves(const RuledTablebase& tablebase, const GameState& state);

/// The first of those for both sides, to the end of the game; no moves for a draw.
[[nodiscard]] std::vector<Move> best_line(const RuledTablebase& tablebase, const GameState& state);

/// Nothing if the value is the same without the rules. Where several could be the cause, it is the one that stops the
/// quickest win, which takes the plain distances to tell.
[[nodiscard]] std::optional<DrawRule> deciding_rule(const RuledTablebase& tablebase, const GameState& state);

}  // namespace crownhead
