#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "crownhead/oracle/reason.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/move.hpp"

// A position's solution as a book gives it: what a reader needs of the best play, and no more.

namespace crownhead {

/// Why a line stops.
enum class LineEnd : std::uint8_t {
  game_over,
  plain,       ///< the winner has gained and has a choice of ways; or the draw is in no more danger
  transposes,  ///< the position stands in the main line or in an earlier defence
  repeats,     ///< it has stood in this line before
  cut,         ///< the line has used up its room
  unranked,    ///< without distances, nothing tells which win gets on or which defence holds out
};

[[nodiscard]] std::string_view name_of(LineEnd end);

struct SolutionLine;

struct SolutionMove {
  GameState before;
  Move move;
  /// The line's solver had a choice, and nothing else keeps the win or the draw.
  bool only_move = false;
  std::vector<Move> duals;  ///< the solver's other moves that keep it
  /// The defender's other moves that set a problem. Each line begins in place of this move, and keeps the result.
  std::vector<SolutionLine> defences;
  /// The solver's wrong moves that take finding to refute. Each line begins with one, and then the sides change roles.
  std::vector<SolutionLine> tries;
  std::vector<Reason> reasons;  ///< for the solver's first move, an only move, and the wrong move of a try
};

struct SolutionLine {
  Colour solver = Colour::white;  ///< who wins this line, or holds the draw in it
  std::vector<SolutionMove> moves;
  GameState last;
  Value value;  ///< of the last position, for the side to move there
  LineEnd end = LineEnd::plain;
  std::optional<DrawRule> drawn_by;  ///< the count that has ended the game there
};

struct Solution {
  GameState start;
  Value value;
  SolutionLine main;
  DrawRules draw_rules;  ///< those that every line keeps to
};

/// The defaults fill about a page.
struct SolutionOptions {
  int max_defences = 6;
  int max_tries = 4;
  /// Whether a win throws MissingTable without the table of metric_of_lines(). If not, the other distance or a short
  /// search picks the moves.
  bool needs_distances = false;
};

/// The same tables always give the same solution. Throws as Tablebase::probe does.
[[nodiscard]] Solution solution_of(const Tablebase& tablebase, const GameState& state,
                                   const SolutionOptions& options = {});
[[nodiscard]] inline Solution solution_of(const Tablebase& tablebase, const Position& position,
                                          const SolutionOptions& options = {}) {
  return solution_of(tablebase, tablebase.referee().start(position), options);
}

}  // namespace crownhead
