#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "indexing/table_index.hpp"

namespace crownhead {

/// A bit for each cell of a block, in reading order.
using CellMask = std::vector<std::uint64_t>;

/// Which cells of a block hold a position, and in which of those the side to move could capture.
struct BlockCells {
  CellMask positions;
  CellMask captures;
};

/// Works out both masks a row at a time. The columns are one strip.
[[nodiscard]] BlockCells classify_cells(const Variant& variant, const Axis& movers, IndexRange rows,
                                        const Axis& waiters, IndexRange columns);

/// The cells that a standard file stores: every position in which no capture is forced.
[[nodiscard]] CellMask stored_cells(const Variant& variant, const TableIndex& index, IndexRange rows,
                                    IndexRange columns);

[[nodiscard]] std::size_t count_cells(std::span<const std::uint64_t> mask);

}  // namespace crownhead
