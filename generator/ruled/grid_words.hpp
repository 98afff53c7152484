#pragma once

#include <algorithm>

#include "generator/storage/grid.hpp"
#include "indexing/column_masks.hpp"
#include "indexing/table_index.hpp"

namespace crownhead {

/// The words of a grid of `planes` bits a cell, by row and strip counted from its corner.
class GridWords {
 public:
  GridWords(const Grid& grid, int strip, int planes)
      : origin_(&grid.at<Word>(grid.rows().begin, grid.columns().begin)->bits),
        height_(grid.rows().size()),
        width_(static_cast<std::size_t>(strip / 64 * planes)),
        size_(height_ * grid.columns().size() / 64 * planes) {}

  [[nodiscard]] std::uint64_t* row(std::size_t strip, std::size_t row) const {
    return origin_ + (strip * height_ + row) * width_;
  }
  [[nodiscard]] std::span<std::uint64_t> all() const { return {origin_, size_}; }

 private:
  struct Word {
    static constexpr int columns = 64;
    std::uint64_t bits;
  };

  std::uint64_t* origin_;
  std::size_t height_;
  std::size_t width_;
  std::size_t size_;
};

/// Calls `work` with a strip's width in words as a constant, so that its loops are unrolled.
template <class Work>
void with_width(std::size_t width, Work work) {
  if (width == 1) return work(std::integral_constant<std::size_t, 1>{});
  work(std::integral_constant<std::size_t, Axis::wide_strip / 64>{});
}

/// Where a rectangle's rows of a strip begin in a grid that may be larger.
[[nodiscard]] inline std::uint64_t* words_from(const Grid& grid, int strip, int planes, TableCell corner) {
  return GridWords(grid, strip, planes)
      .row((corner.column - grid.columns().begin) / strip, corner.row - grid.rows().begin);
}

/// A bit for each cell of some rows, and of the masks' columns, that holds a position.
[[nodiscard]] inline Grid positions_in(Workspace& workspace, const Axis& axis, IndexRange rows,
                                       const ColumnMasks& masks, int strip) {
  Grid grid(workspace, rows, masks.columns(), sizeof(std::uint64_t));
  const GridWords positions(grid, strip, 1);
  std::ranges::fill(positions.all(), 0);
  with_width(strip / 64, [&](auto width) {
    axis.for_each(rows, [&](ArmyIndex row, const Army& army) {
      for (std::size_t first = 0; first < masks.words(); first += width) {
        std::array<std::uint64_t, width> cells;
        std::copy_n(masks.real() + first, cells.size(), cells.begin());
        for (const Square square : army.all()) {
          for (std::size_t word = 0; word < width; ++word) cells[word] &= ~masks.occupied(square)[first + word];
        }
        std::ranges::copy(cells, positions.row(first / width, row - rows.begin));
      }
    });
  });
  return grid;
}

}  // namespace crownhead
