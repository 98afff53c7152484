#pragma once

#include <optional>
#include <vector>

#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/move.hpp"

namespace crownhead {

struct RatedMove {
  Move move;
  Position after;
  Value value;             ///< for the player who makes the move, that move included
  bool only_move = false;  ///< there is a choice, and every other move gives a worse result
};

/// All legal moves, best first: by result, then by dtw, or by dtc where there is no dtw. Throws as Tablebase::probe
/// does.
[[nodiscard]] std::vector<RatedMove> rated_moves(const Tablebase& tablebase, const Position& position);

struct Line {
  Outcome outcome = Outcome::draw;
  std::vector<Move> moves;
  /// The ply, from 1, at which the variant's official count of moves without progress would draw the game.
  std::optional<Plies> drawn_by_rule_at;
};

/// Best play to the end of the game; no moves for a draw, which has no end.
/// Throws MissingTable without the dtw tables, and otherwise as Tablebase::probe does.
[[nodiscard]] Line best_line(const Tablebase& tablebase, const Position& position);

}  // namespace crownhead
