#pragma once

#include "generator/ruled/crossing_output.hpp"

// Solving one tile against one tile under draw rules, for both sides to move. The crossings that men's steps lead to
// must be solved. The results go to the sheets and to the outputs.

namespace crownhead {

struct CrossingSides {
  std::array<RuledSide, 2> sides;
  std::array<CrossingOutput, 2> outputs;
};

/// For a material without an ending count. There is a layer for each pair of king runs.
void solve_quiet_crossing(CrossingSides& crossing);

/// For a material with one. It is solved for 0, 1, 2, ... plies left, each from the one before.
void solve_ending_crossing(CrossingSides& crossing);

}  // namespace crownhead
