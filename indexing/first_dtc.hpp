#pragma once

#include "crownhead/indexing/material.hpp"
#include "rules/conversion.hpp"

namespace crownhead {

/// Files of format 1 let a man's sideways step end the count of dtc. True if that could happen in this material, so
/// that its dtc file of format 1 holds other distances than today's.
[[nodiscard]] inline bool dtc_differs_from_format_1(const Variant& variant, Material material) {
  return men_step_sideways(variant) && material.mover.men + material.waiter.men > 0;
}

}  // namespace crownhead
