#pragma once

#include "generator/ruled/entries.hpp"
#include "generator/solver/footprints.hpp"

namespace crownhead {

/// The bytes that both sides of a pair take under draw rules, as generator/solver/footprints.hpp has them without.
class RuledFootprints {
 public:
  RuledFootprints(const DrawRules& rules, Material pair, bool with_needs)
      : passes_(rules.king_limit > 0 || limits_of(rules, pair).group != 0 ? 2 : 1),
        bits_(side_bits(rules, pair, with_needs) + side_bits(rules, pair.swapped(), with_needs)) {}

  /// The captures, at their worst and perhaps at their best.
  [[nodiscard]] double patch(double cells) const { return 2 * passes_ * capture_score_bytes(Scale::outcomes, cells); }
  [[nodiscard]] double crossing(const Variant& variant, double rows, double columns) const {
    return rows * columns * bits_ / 8 + column_mask_bytes(variant, rows + columns);
  }

 private:
  static double side_bits(const DrawRules& rules, Material material, bool with_needs) {
    constexpr double masks = 2;  // of the positions and the open cells
    constexpr double scores = 2;
    constexpr double layer = 2 * scores + 1.25;
    const TableEntries entries(rules, material);
    const Limits& limits = entries.limits();
    const RunPlanes planes(rules, material);
    if (!limits.is_ending())
      return masks + planes.count() * (layer + (with_needs ? 8 : 0)) + planes.waiter.count() * scores;

    const bool two_counts = has_two_counts(limits, material);
    const int levels = two_counts ? std::min(limits.quiet, limits.ending) + 1 : 1;
    // With two counts a cell has a list of needs, whose usual length is a guess.
    const int need_bytes = !with_needs ? 1 : two_counts ? 1 + levels / 2 : 3;
    return masks + 1 + (3 + entries.layers()) * scores + levels * layer + 8 * need_bytes;
  }

  int passes_;
  double bits_;
};

}  // namespace crownhead
