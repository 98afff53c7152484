#pragma once

#include <array>
#include <cstdint>

#include "indexing/block_grid.hpp"

namespace crownhead {

/// A bit for each cell of a *plot*, 32 rows by 32 columns of a block. Each word holds two lines.
using PlotBits = std::array<std::uint64_t, 16>;

inline constexpr unsigned plot_side = 32;
inline constexpr unsigned plot_cells = plot_side * plot_side;

/// Plots are numbered in reading order.
[[nodiscard]] inline unsigned plot_of(BlockShape shape, BlockCell cell) {
  return (cell.row / plot_side << shape.column_shift) / plot_side + cell.column / plot_side;
}

/// Among a block's words of 64 cells, that which holds a plot's first row. An odd plot has the upper half.
[[nodiscard]] inline std::size_t first_word_of(BlockShape shape, unsigned plot) {
  const std::size_t across = shape.words_across();
  return (plot / 2 & ~(across - 1)) * plot_side + (plot / 2 & (across - 1));
}

/// Turns rows into columns: swaps quarters, then the quarters of those, and so on.
inline void transpose_plot(PlotBits& lines) {
  std::uint64_t mask = 0x0000FFFF0000FFFF;
#pragma GCC unroll 4
  for (unsigned shift = 16; shift > 1; shift /= 2, mask ^= mask << shift) {
    const unsigned gap = shift / 2;
    for (unsigned first = 0; first < lines.size(); first += 2 * gap) {
      for (unsigned word = first; word < first + gap; ++word) {
        const std::uint64_t swapped = (lines[word] >> shift ^ lines[word + gap]) & mask;
        lines[word + gap] ^= swapped;
        lines[word] ^= swapped << shift;
      }
    }
  }
  for (std::uint64_t& pair : lines) {
    const std::uint64_t swapped = (pair ^ pair >> 31) & 0xAAAAAAAA;
    pair ^= swapped | swapped << 31;
  }
}

}  // namespace crownhead
