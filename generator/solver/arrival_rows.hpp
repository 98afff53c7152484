#pragma once

#include "crownhead/indexing/axis.hpp"

namespace crownhead {

/// The rows of an axis that crowning a man can lead to. Kings are ranked by their highest square, so these are the
/// last rows of each slice. A sheet cut down to them is small enough to wait in memory for the pair that reads it.
class ArrivalRows {
 public:
  ArrivalRows(const Variant& variant, const Axis& axis)
      : axis_(axis),
        first_rank_(static_cast<std::uint32_t>(
            choose(variant.crowning_squares(Colour::white).first().index, axis.force().kings))) {}

  /// The king rank of the first such row in a slice.
  [[nodiscard]] std::uint32_t first_rank() const { return first_rank_; }
  /// How many each slice has.
  [[nodiscard]] ArmyIndex height() const { return axis_.slice_size() - first_rank_; }

  /// Where the rows of a slice begin in a cut-down sheet.
  [[nodiscard]] ArmyIndex begin_of(const Axis::Slice& slice) const {
    return static_cast<ArmyIndex>(&slice - axis_.slices().data()) * height();
  }
  [[nodiscard]] ArmyIndex begin_of(ArmyIndex slice_begin) const {
    return begin_of(axis_.slices_in({slice_begin, slice_begin + 1}).front());
  }

 private:
  const Axis& axis_;
  std::uint32_t first_rank_;
};

}  // namespace crownhead
