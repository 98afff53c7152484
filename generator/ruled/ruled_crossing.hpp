#pragma once

#include "generator/ruled/crossing_output.hpp"

// Solving one tile against one tile under draw rules, for both sides to move. The crossings that men's steps lead to
// must be solved. The results go to the kept tables and to the outputs.

namespace crownhead {

struct CrossingSides {
  std::array<RuledSide, 2> sides;
  std::array<CrossingOutput, 2> outputs;
};

/// For a material without an ending count. There is a layer for each pair of king runs.
void solve_quiet_crossing(CrossingSides& crossing);

/// For a material with one. It is solved for 0, 1, 2, ... plies left, each from the one before.
void solve_ending_crossing(CrossingSides& crossing);

/// Whether an ending needs a layer for each quiet count too. If not, its two counts only ever fall together.
[[nodiscard]] inline bool has_two_counts(const Limits& limits, Material material) {
  return limits.is_ending() && limits.quiet != no_count &&
         (material.mover.men + material.waiter.men > 0 || limits.group != 0);
}

}  // namespace crownhead
