#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "crownhead/oracle/on_demand.hpp"

namespace crownhead {

/// Of a win, by its length beside the ending's longest. Of a draw, by the share of first moves that lose.
enum class Difficulty : std::uint8_t { easy, medium, hard };

/// Throws InvalidInput.
[[nodiscard]] Difficulty parse_difficulty(std::string_view text);

struct ExerciseOrder {
  Material material;  ///< the pupil's side first
  Outcome goal;       ///< a win or a draw
  Difficulty difficulty;
  std::uint64_t seed;
};

/// A random position with White to move, no capture at hand and none of its counts used, if the ending has one like
/// that. A win needs its dtw table. Throws as OnDemand::answer does.
[[nodiscard]] std::optional<GameState> find_exercise(const OnDemand& tables, const ExerciseOrder& order);

}  // namespace crownhead
