#pragma once

#include <compare>

namespace crownhead {

/// The least plies that must be left of each count for a win or a loss to stand.
struct Need {
  int ending = 0;
  int quiet = 0;

  [[nodiscard]] constexpr bool is_met(int ending_left, int quiet_left) const {
    return ending_left >= ending && quiet_left >= quiet;
  }
  friend constexpr auto operator<=>(Need, Need) = default;
};

}  // namespace crownhead
