#pragma once

#include <optional>
#include <vector>

#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/oracle/library.hpp"

// A book's game under its draw rules.

namespace crownhead {

/// As BookOptions::draw_rules describes. Throws InvalidVariant if the variant has no such set, and IllegalPosition.
[[nodiscard]] const DrawRules& rules_of(Oracles& oracles, const GameReading& reading, const PdnGame& game);

/// With the counts that its FEN has used. Throws IllegalPosition.
[[nodiscard]] GameState start_of(const Referee& referee, const PdnGame& game);

/// A move that can be played, or a set-up from which variations may start.
struct LineStep {
  std::size_t index;  ///< among the line's moves
  GameState state;    ///< before the move
  std::optional<Move> move;
  bool certain = true;  ///< as in PlayedMove
};

struct PlayedLine {
  std::vector<LineStep> steps;
  GameState end;
  bool whole = true;  ///< false if an unknown move or a fault stopped it
  std::optional<PdnFault> fault;

  [[nodiscard]] bool has_moves() const;
};

/// As replay(), with the counts. It ends where a count draws the game, and a move that the king limit bars is a fault.
[[nodiscard]] PlayedLine play_line(const Referee& referee, const GameState& start, const PdnLine& line);

}  // namespace crownhead
