#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/move.hpp"

// Purposeful play from the wdl tables alone. Any move that keeps a win will not do: such play goes round in circles.

namespace crownhead {

/// The winner's shortest way, against the longest defence, to the end of the game or to a capture or an advance of a
/// man that leaves it no worse off in pieces. Where that is out of sight, to any capture or advance. So play along
/// such lines ends the game.
///
/// Empty for a draw, and if `max_positions` were not enough. Throws as Tablebase::wdl does.
[[nodiscard]] std::vector<Move> headway_line(const Tablebase& tablebase, const Position& position,
                                             std::uint64_t max_positions = 1'000'000);

/// Of the moves that keep the result, the one that leaves the opponent the largest share of wrong replies.
/// Nothing when the game is over. Throws as Tablebase::wdl does.
[[nodiscard]] std::optional<Move> most_testing_move(const Tablebase& tablebase, const Position& position);

/// The share of the legal moves that make the mover's result worse; 0 if there is no move.
[[nodiscard]] double share_of_mistakes(const Tablebase& tablebase, const Position& position);

}  // namespace crownhead
