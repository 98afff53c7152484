#pragma once

#include <functional>

#include "crownhead/search/prover.hpp"
#include "search/prover/assessor.hpp"

namespace crownhead::searching {

/// Searches until a goal is settled for the side to move, or for about so many nodes. Throws Cancelled.
using GoalSearch = std::function<void(const GameState&, Goal, std::optional<std::uint64_t> nodes)>;

/// Spells out a proof that `side` reaches its goal from the root. What the table of proofs has lost is sought again.
/// Throws LimitExceeded beyond `memory`, and CorruptTable if the proof does not hold after all.
[[nodiscard]] Strategy find_strategy(ProofGround& ground, const GameState& root, Colour side, Goal goal,
                                     std::size_t memory, const StopToken& stop, const GoalSearch& search);

}  // namespace crownhead::searching
