#pragma once

#include <vector>

#include "crownhead/rules/move.hpp"
#include "indexing/axis.hpp"

namespace crownhead {

/// A move that captures nothing. It is legal in every position with this army in which no capture is forced and no
/// enemy stands in its path, so the move generator need be asked only once for all those positions.
struct ArmyStep {
  Move move;
  SquareSet path;         ///< the squares that it crosses and lands on
  ArmyIndex place = 0;    ///< of the army afterwards, unless the move crowns
  bool advances = false;  ///< a man comes nearer to the far edge, so the position can never recur
};

/// The steps of an army on the axis.
[[nodiscard]] std::vector<ArmyStep> army_steps(const Variant& variant, const Axis& axis, const Army& army,
                                               Colour colour);

}  // namespace crownhead
