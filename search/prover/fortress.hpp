#pragma once

#include <functional>

#include "search/prover/assessor.hpp"

namespace crownhead::searching {

struct FortressTerms {
  Colour defender;
  std::uint64_t nodes;
  std::size_t memory;
  /// The defender keeps out of positions that the evaluation puts this much below both the root and an even game.
  int tolerance;
  std::function<bool()> is_wanted;  ///< asked now and then
};

struct FortressResult {
  enum class Kind : std::uint8_t { holds, falls, unfinished };

  Kind kind = Kind::unfinished;  ///< only `holds` is a proof; a fortress may fall for want of tolerance
  std::size_t move = 0;          ///< if it holds and the defender is to move: the place of a safe move
};

/// Looks for a set of positions, none of them lost, that the defender can keep the game in for ever. No finite tree
/// shows such a draw. What it proves goes into the shared entries. Throws OutOfBudget.
[[nodiscard]] FortressResult seek_fortress(ProofGround& ground, SearchBudget& budget, const GameState& root,
                                           const FortressTerms& terms);

}  // namespace crownhead::searching
