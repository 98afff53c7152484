#include "probe/complete_pieces.hpp"

#include <algorithm>

#include "crownhead/indexing/material.hpp"
#include "crownhead/rules/errors.hpp"

namespace crownhead {

int complete_pieces(const Variant& variant, std::span<const Material> present, int per_side) {
  const auto is_present = [&](Material material) { return std::ranges::find(present, material) != present.end(); };
  int complete = 0;
  try {
    for (int pieces = 2; pieces <= max_pieces && (pieces + 1) / 2 <= per_side; ++pieces) {
      if (!std::ranges::all_of(materials_up_to(variant, pieces, per_side), is_present)) break;
      complete = pieces;
    }
  } catch (const LimitExceeded&) {
    return complete;  // the folder has all that this board allows
  }
  return complete;
}

}  // namespace crownhead
