#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "crownhead/probe/tablebase.hpp"

// When a game against the tables is over.

namespace crownhead {

/// Two perfect players could go on for ever, so a pupil who keeps a draw for this many moves has held it.
inline constexpr int moves_to_hold = 15;

enum class PracticeEnd : std::uint8_t {
  no_move,
  count,       ///< one of the draw rules' counts has run out
  repetition,  ///< a drawn position, or under draw rules any, has come up for the third time
  held,        ///< the pupil has kept a draw for moves_to_hold
};

[[nodiscard]] std::string_view name_of(PracticeEnd end);

struct PracticeStanding {
  Outcome wdl;  ///< for the pupil
  std::optional<PracticeEnd> end;
  std::optional<int> moves_left;  ///< in a draw that goes on: the pupil's moves until it is held, or a count runs out
};

/// `game` has the states so far, oldest first. Throws InvalidInput if it has none, and as Tablebase::wdl does.
[[nodiscard]] PracticeStanding standing_of(const Tablebase& tablebase, std::span<const GameState> game, Colour pupil);

}  // namespace crownhead
