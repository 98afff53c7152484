#pragma once

#include <vector>

#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/move.hpp"

// Purposeful play from the wdl tables alone. Any move that keeps a win will not do: such play goes round in circles.
// These keep to the tablebase's draw rules, and throw as Tablebase::wdl does.

namespace crownhead {

/// In a win or a loss: the winner's shortest way, against the longest defence, to the end of the game or to a capture
/// or an advance of a man that leaves it no worse off in pieces. Where that is out of sight, to any capture or advance.
/// So play along such lines ends the game. Empty if a search of a million positions finds none.
///
/// In a draw: the one move that keeps it and leaves the opponent the largest share of wrong replies.
[[nodiscard]] std::vector<Move> purposeful_line(const Tablebase& tablebase, const GameState& state);

/// The share of the moves that make the mover's result worse; 0 if there is no move.
[[nodiscard]] double share_of_mistakes(const Tablebase& tablebase, const GameState& state);

}  // namespace crownhead
