#pragma once

#include <algorithm>

#include "indexing/axis.hpp"

namespace crownhead {

/// The rows of an axis that crowning a man can lead to. Kings are ranked by their highest square, so these are the
/// last rows of each slice. A sheet whose blocks are cut down to them waits more cheaply for the pair that reads it.
class ArrivalRows {
 public:
  ArrivalRows(const Variant& variant, const Axis& axis)
      : block_rows_(axis.strip()),
        slice_size_(axis.slice_size()),
        first_rank_(static_cast<std::uint32_t>(
            choose(variant.crowning_squares(Colour::white).first().index, axis.force().kings))) {}

  /// The king rank of the first such row in a slice.
  [[nodiscard]] std::uint32_t first_rank() const { return first_rank_; }
  /// The most that a block has.
  [[nodiscard]] std::uint32_t most_in_block() const { return among_last(block_rows_); }
  /// How many there are before a slice, in the block in which it begins.
  [[nodiscard]] std::uint32_t before(ArmyIndex slice_begin) const { return among_last(slice_begin % block_rows_); }

  /// A row's place in its cut-down block.
  [[nodiscard]] std::uint32_t place_of(ArmyIndex slice_begin, std::uint32_t before_slice, std::uint32_t rank) const {
    const auto in_block = static_cast<std::uint32_t>((slice_begin + rank) & (block_rows_ - 1));
    return in_block < rank ? std::min(in_block, rank - first_rank_) : before_slice + rank - first_rank_;
  }

 private:
  /// Of so many rows that end with a slice.
  [[nodiscard]] std::uint32_t among_last(ArmyIndex rows) const {
    const std::uint32_t each = slice_size_ - first_rank_;
    return static_cast<std::uint32_t>(rows / slice_size_ * each + std::min<ArmyIndex>(rows % slice_size_, each));
  }

  std::uint32_t block_rows_;
  std::uint32_t slice_size_;
  std::uint32_t first_rank_;
};

}  // namespace crownhead
