#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "explorer/collection.hpp"

namespace crownhead::explorer {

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

/// A position with White to move and no capture at hand, if the ending has one like that. A win needs its dtw table.
[[nodiscard]] std::optional<Position> find_exercise(const Inquiry& inquiry, const ExerciseOrder& order);

}  // namespace crownhead::explorer
