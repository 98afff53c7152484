#pragma once

#include "crownhead/indexing/material.hpp"

namespace crownhead {

/// As materials_up_to(), but with at most `per_side` pieces a side, as large sets are made. No capture or crowning
/// leads out of such a set. Throws InvalidInput if `per_side` is below 1.
[[nodiscard]] std::vector<Material> materials_up_to(const Variant& variant, int pieces, int per_side);

}  // namespace crownhead
