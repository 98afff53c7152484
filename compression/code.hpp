#pragma once

#include <cstdint>

#include "crownhead/rules/variant.hpp"

namespace crownhead {

/// A value as a table stores it: 0 for a draw, 2n + 1 for a loss and 2n + 2 for a win in n steps.
/// n is 0 in a wdl table and counts plies in a dtc table. In a dtw table it counts moves, since the result and the
/// rules tell whether the plies are odd or even.
struct Code {
  static constexpr unsigned max_steps = 32766;

  std::uint16_t number = 0;

  [[nodiscard]] static constexpr Code of(Outcome outcome, int steps = 0) {
    return {static_cast<std::uint16_t>(outcome == Outcome::draw ? 0 : 2 * steps + (outcome == Outcome::win ? 2 : 1))};
  }
  [[nodiscard]] constexpr Outcome outcome() const {
    return number == 0 ? Outcome::draw : number % 2 == 0 ? Outcome::win : Outcome::loss;
  }
  [[nodiscard]] constexpr int steps() const { return (number - 1) / 2; }

  /// The distance of a win or a loss.
  [[nodiscard]] Plies plies(const Variant& variant, Metric metric) const {
    int count = steps();
    if (metric == Metric::dtw) {
      count = 2 * count + (outcome() == variant.outcome_without_moves() ? 0 : variant.rules().losing ? -1 : 1);
    }
    return {static_cast<std::uint16_t>(count)};
  }

  friend constexpr auto operator<=>(Code, Code) = default;
};

}  // namespace crownhead
