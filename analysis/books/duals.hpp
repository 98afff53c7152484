#pragma once

#include <span>

#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/move.hpp"

namespace crownhead {

/// Whether a winning move only wastes time: the defender can make the winner come back to one of the solution's
/// positions so far. False where the tables do not tell.
[[nodiscard]] bool only_wastes_time(const Tablebase& tablebase, const GameState& state, const Move& move,
                                    std::span<const Position> solution);

}  // namespace crownhead
