#pragma once

#include <span>

#include "crownhead/indexing/material.hpp"

namespace crownhead {

/// The most pieces up to which every ending with at most `per_side` pieces a side is `present`; 0 if not even two.
[[nodiscard]] int complete_pieces(const Variant& variant, std::span<const Material> present, int per_side);

}  // namespace crownhead
