#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "crownhead/oracle/on_demand.hpp"

namespace crownhead {

/// Of a win, by its length beside the longest in a sample of the ending. Of a draw, by the share of first moves that
/// lose.
enum class Difficulty : std::uint8_t { easy, medium, hard };

[[nodiscard]] std::string_view name_of(Difficulty difficulty);
/// Throws InvalidInput.
[[nodiscard]] Difficulty parse_difficulty(std::string_view text);

struct ExerciseOrder {
  Material material;  ///< the pupil's side first
  Outcome goal;       ///< a win or a draw
  Difficulty difficulty;
  std::uint64_t seed;
};

/// Those for which find_exercise() gives a position, whatever the seed. Throws as that does.
[[nodiscard]] std::vector<Difficulty> difficulties_on_offer(const OnDemand& tables, Material material, Outcome goal);

/// A random position with White to move, no capture at hand and none of its counts used, if such are on offer.
/// A win needs its dtw table. Throws as OnDemand::answer does.
[[nodiscard]] std::optional<GameState> find_exercise(const OnDemand& tables, const ExerciseOrder& order);

}  // namespace crownhead
