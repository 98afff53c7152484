#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crownhead/rules/variant.hpp"

namespace crownhead {

/// A part of the board that players have a name for.
struct Region {
  std::string name;   ///< as a condition writes it: "long-diagonal"
  std::string words;  ///< where a piece then is: "on the long diagonal"
  SquareSet squares;
};

/// Those that the board has, but for its ranks and diagonals.
[[nodiscard]] std::vector<Region> regions_of(const Variant& variant);

/// Counted from 1 at White's side. It has no squares if the board has no such ranks.
[[nodiscard]] Region ranks_region(const Variant& variant, int first, int last);
[[nodiscard]] int rank_count(const Variant& variant);

/// Empty unless the board is checkered, and of an even size.
[[nodiscard]] SquareSet double_corners(const Board& board);

/// Reads a region's name, "rank-3", "ranks-1-3", "diagonal-5-46" or "a1-h8". Nothing for text that is meant as a square
/// or a range of numbers. Throws InvalidInput.
[[nodiscard]] std::optional<SquareSet> parse_region(const Variant& variant, std::string_view text);

}  // namespace crownhead
