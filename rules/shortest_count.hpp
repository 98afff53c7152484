#pragma once

#include <algorithm>

#include "crownhead/rules/draw_rules.hpp"

namespace crownhead {

/// No count that starts later in a game is shorter.
[[nodiscard]] inline int shortest_count(const DrawRules& rules) {
  int shortest = rules.quiet;
  for (const Ending& ending : rules.endings) {
    shortest = std::min(
        {shortest, ending.cap == Cap::never ? ending.plies : ending.capped_at, ending.quiet.value_or(no_count)});
  }
  return shortest;
}

}  // namespace crownhead
