#pragma once

#include <cstdint>

#include "indexing/table_index.hpp"

namespace crownhead {

/// The rows and the columns of a block, as powers of two.
struct BlockShape {
  int row_shift;
  int column_shift;

  [[nodiscard]] static BlockShape of(std::uint64_t rows, std::uint64_t columns) {
    return {std::countr_zero(rows), std::countr_zero(columns)};
  }
  [[nodiscard]] std::size_t rows() const { return std::size_t{1} << row_shift; }
  [[nodiscard]] std::size_t columns() const { return std::size_t{1} << column_shift; }
  [[nodiscard]] std::size_t cells() const { return rows() << column_shift; }
  /// The words that a bit for each cell of a row takes.
  [[nodiscard]] std::size_t words_across() const { return columns() / 64; }
};

/// A cell's row and column within its block.
struct BlockCell {
  unsigned row;
  unsigned column;
};

/// How a table is cut into blocks: a strip of rows by a strip of columns, numbered in reading order.
struct BlockGrid {
  int row_shift;
  int column_shift;
  std::uint64_t blocks_across;
  std::uint64_t blocks_down;

  explicit BlockGrid(const TableIndex& index)
      : row_shift(std::countr_zero(static_cast<unsigned>(index.rows().strip()))),
        column_shift(std::countr_zero(static_cast<unsigned>(index.columns().strip()))),
        blocks_across(index.columns().size() >> column_shift),
        blocks_down(index.rows().size() >> row_shift) {}

  [[nodiscard]] BlockShape shape() const { return {row_shift, column_shift}; }
  [[nodiscard]] std::uint64_t block_count() const { return blocks_across * blocks_down; }
  [[nodiscard]] std::size_t cells_per_block() const { return std::size_t{1} << (row_shift + column_shift); }

  [[nodiscard]] std::uint64_t block_of(TableCell cell) const {
    return (cell.row >> row_shift) * blocks_across + (cell.column >> column_shift);
  }
  [[nodiscard]] BlockCell within_block(TableCell cell) const {
    return {static_cast<unsigned>(cell.row) & ((1U << row_shift) - 1),
            static_cast<unsigned>(cell.column) & ((1U << column_shift) - 1)};
  }
  /// A cell's place within its block, in reading order.
  [[nodiscard]] std::size_t offset_of(TableCell cell) const {
    return (cell.row & ((1U << row_shift) - 1)) << column_shift | (cell.column & ((1U << column_shift) - 1));
  }
  [[nodiscard]] IndexRange rows_of(std::uint64_t block) const {
    return {block / blocks_across << row_shift, (block / blocks_across + 1) << row_shift};
  }
  [[nodiscard]] IndexRange columns_of(std::uint64_t block) const {
    return {block % blocks_across << column_shift, (block % blocks_across + 1) << column_shift};
  }
};

}  // namespace crownhead
