#pragma once

#include <cstdint>

#include "search/knowledge.hpp"

// Alpha-beta seldom proves a draw: it stops at a refutation that only looks good enough, and repetition proves
// nothing in it. These two show that one side cannot lose. Each gives up, answering false, after about `nodes`
// nodes, and throws OutOfBudget.

namespace crownhead::searching {

/// Whether the side can force the game into positions that are known not to be lost for it.
[[nodiscard]] bool can_force_safety(Knowledge& knowledge, Budget& budget, const Position& position, Colour side,
                                    std::uint64_t nodes);

/// Whether there is a set of positions, none of them lost, that the side can keep the game in for ever.
[[nodiscard]] bool can_hold_out(Knowledge& knowledge, Budget& budget, const Position& position, Colour side,
                                std::uint64_t nodes);

}  // namespace crownhead::searching
