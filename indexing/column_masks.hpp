#pragma once

#include <cstdint>
#include <vector>

#include "indexing/axis.hpp"

namespace crownhead {

/// For a run of columns, a bit each: which of those armies have a piece on each square.
/// Squares are in the frame of the *other* side, whose armies are the rows.
class ColumnMasks {
 public:
  /// The range begins and ends on multiples of 64.
  ColumnMasks(const Variant& variant, const Axis& axis, IndexRange columns);

  [[nodiscard]] IndexRange columns() const { return columns_; }
  [[nodiscard]] std::size_t words() const { return words_; }

  /// The columns that hold an army at all. The other masks are 0 elsewhere.
  [[nodiscard]] const std::uint64_t* real() const { return bits_.data(); }
  [[nodiscard]] const std::uint64_t* occupied(Square square) const { return real() + (1 + square.index) * words_; }
  [[nodiscard]] const std::uint64_t* men(Square square) const { return occupied(square) + square_count_ * words_; }

  [[nodiscard]] std::size_t memory_bytes() const { return bits_.size() * sizeof(std::uint64_t); }

 private:
  IndexRange columns_;
  std::size_t words_;
  std::size_t square_count_;
  std::vector<std::uint64_t> bits_;
};

}  // namespace crownhead
