#pragma once

#include <span>

#include "generator/storage/buffer.hpp"
#include "indexing/axis.hpp"

namespace crownhead {

/// What a cell holds while a table is being solved.
enum class Scale : std::uint8_t {
  outcomes,         ///< two bits
  short_distances,  ///< a byte
  long_distances,   ///< two bytes, for the few tables that outgrow one
};

/// The bytes that 64 cells take.
[[nodiscard]] constexpr int chunk_bytes(Scale scale) {
  return scale == Scale::outcomes ? 16 : scale == Scale::short_distances ? 64 : 128;
}

/// A rectangle of cells, stored strip after strip, so that the rows of one strip lie together.
class Grid {
 public:
  Grid(Workspace& workspace, IndexRange rows, IndexRange columns, int chunk_bytes)
      : rows_(rows),
        columns_(columns),
        chunk_bytes_(chunk_bytes),
        buffer_(workspace, rows.size() * columns.size() / 64 * chunk_bytes) {}

  [[nodiscard]] IndexRange rows() const { return rows_; }
  [[nodiscard]] IndexRange columns() const { return columns_; }

  /// One row's part of the strip that holds `column`; the next rows follow it. A Row is Row::columns wide.
  template <class Row>
  [[nodiscard]] Row* at(ArmyIndex row, ArmyIndex column) const {
    return buffer_.as<Row>() + (column - columns_.begin) / Row::columns * rows_.size() + (row - rows_.begin);
  }

  /// The same for a grid of a bit a cell, in strips of that width.
  [[nodiscard]] const std::uint64_t* words_at(ArmyIndex row, ArmyIndex column, int strip) const {
    return buffer_.as<std::uint64_t>() +
           ((column - columns_.begin) / strip * rows_.size() + row - rows_.begin) * (strip / 64);
  }

  /// Some rows of the strip of that width that holds `column`.
  [[nodiscard]] std::span<std::uint8_t> bytes_of(IndexRange rows, ArmyIndex column, int strip) const {
    const std::size_t row_bytes = static_cast<std::size_t>(strip) / 64 * chunk_bytes_;
    const std::size_t first = (column - columns_.begin) / strip * rows_.size() + (rows.begin - rows_.begin);
    return {buffer_.as<std::uint8_t>() + first * row_bytes, rows.size() * row_bytes};
  }

 private:
  IndexRange rows_;
  IndexRange columns_;
  int chunk_bytes_;
  Buffer buffer_;
};

/// A solved rectangle as the solver reads it. The rows are the side that has just moved, and a cell says what the
/// position is worth to *that* side. Cells that hold no position are 0, the worst there is, so that a move onto an
/// occupied square is never chosen.
using Sheet = Grid;

}  // namespace crownhead
