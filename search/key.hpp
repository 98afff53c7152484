#pragma once

#include <cstddef>
#include <cstdint>

#include "crownhead/rules/referee.hpp"

namespace crownhead::searching {

/// Stands for a position or a state. Proofs are filed under it, so it has 128 bits: no search lives to see two collide.
struct Key {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  [[nodiscard]] static Key of(const Position& position);
  /// Turns the key of the state's position into the state's, which is never the same.
  [[nodiscard]] Key with_counts_of(const GameState& state) const;
  friend constexpr bool operator==(Key, Key) = default;
};

}  // namespace crownhead::searching
