#pragma once

#include "crownhead/analysis/explain.hpp"

namespace crownhead {

/// All that a rule about the ending may ask, the plainest first.
[[nodiscard]] std::vector<Condition> conditions_for(const Variant& variant, Material material);

/// It reads them as a claim would, so that a rule and its claim cannot differ.
[[nodiscard]] Filter filter_of(const Variant& variant, std::span<const Condition> conditions);

/// Whether a filter has room for both.
[[nodiscard]] inline bool go_together(const Condition& a, const Condition& b) {
  return a.key != b.key || (a.key != "opposition" && a.key != "forces_capture");
}

}  // namespace crownhead
