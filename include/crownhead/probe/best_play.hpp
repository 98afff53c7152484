#pragma once

#include <optional>
#include <vector>

#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/move.hpp"

// Best play under the tablebase's draw rules. All of these throw as Tablebase::probe does.

namespace crownhead {

struct RatedMove {
  Move move;
  GameState after;
  Value value;             ///< for the player who makes the move, that move included
  bool only_move = false;  ///< there is a choice, and every other move gives a worse result
};

/// The moves that the referee allows, best first: by result, then by dtw, or by dtc where there is no dtw. With the dtc
/// tables under draw rules, the first wins within the counts whenever any does, however often it is asked for.
[[nodiscard]] std::vector<RatedMove> rated_moves(const Tablebase& tablebase, const GameState& state);
[[nodiscard]] inline std::vector<RatedMove> rated_moves(const Tablebase& tablebase, const Position& position) {
  return rated_moves(tablebase, tablebase.referee().start(position));
}

struct Line {
  Outcome outcome = Outcome::draw;
  std::vector<Move> moves;
  /// Of a line without draw rules: the ply, from 1, after which one of the official counts would draw the game.
  std::optional<Plies> drawn_by_rule_at;
};

/// The distance that leads to the end of the game: dtw, or under draw rules dtc.
[[nodiscard]] inline Metric metric_of_lines(const Tablebase& tablebase) {
  return tablebase.rules().any() ? Metric::dtc : Metric::dtw;
}

/// Best play to the end of the game; no moves for a draw, which has no end. Throws MissingTable without the tables of
/// metric_of_lines().
[[nodiscard]] Line best_line(const Tablebase& tablebase, const GameState& state);
[[nodiscard]] inline Line best_line(const Tablebase& tablebase, const Position& position) {
  return best_line(tablebase, tablebase.referee().start(position));
}

/// Nothing if the value is the same without the draw rules. Where several could be the cause, it is the one that stops
/// the quickest win, which takes the plain distances to tell.
[[nodiscard]] std::optional<DrawRule> deciding_rule(const Tablebase& tablebase, const GameState& state);

}  // namespace crownhead
