#include "indexing/stored_cells.hpp"

#include <algorithm>
#include <array>

#include "indexing/column_masks.hpp"

namespace crownhead {
namespace {

template <std::size_t Words>
using StripBits = std::array<std::uint64_t, Words>;

/// Adds the columns in which the piece on `from` has a first jump.
template <std::size_t Words>
void add_first_jumps(const Variant& variant, const ColumnMasks& masks, const Army& army, Square from,
                     StripBits<Words>& captures) {
  const Board& board = variant.board();
  const Piece piece = army.piece_on(from);
  const SquareSet own = army.all();
  for (const Direction direction : variant.jumps(piece)) {
    StripBits<Words> blocked{};
    for (Square over = board.neighbour(from, direction); over != no_square && !own.contains(over);) {
      const Square behind = board.neighbour(over, direction);
      if (behind == no_square || own.contains(behind)) break;
      const std::uint64_t* const victims =
          variant.may_take(piece, Piece::king) ? masks.occupied(over) : masks.men(over);
      const std::uint64_t* const landing = masks.occupied(behind);
      for (std::size_t w = 0; w < Words; ++w) captures[w] |= victims[w] & ~landing[w] & ~blocked[w];
      if (!variant.flies(piece)) break;
      for (std::size_t w = 0; w < Words; ++w) blocked[w] |= masks.occupied(over)[w];
      over = behind;
    }
  }
}

template <std::size_t Words>
BlockCells classify_rows(const Variant& variant, const Axis& movers, IndexRange rows, const ColumnMasks& masks) {
  BlockCells cells{CellMask(rows.size() * Words), CellMask(rows.size() * Words)};
  movers.for_each(rows, [&](ArmyIndex row, const Army& army) {
    StripBits<Words> positions;
    StripBits<Words> captures{};
    std::copy_n(masks.real(), Words, positions.begin());
    for (const Square from : army.all()) {
      for (std::size_t w = 0; w < Words; ++w) positions[w] &= ~masks.occupied(from)[w];
      add_first_jumps(variant, masks, army, from, captures);
    }
    for (std::size_t w = 0; w < Words; ++w) captures[w] &= positions[w];
    std::ranges::copy(positions, &cells.positions[(row - rows.begin) * Words]);
    std::ranges::copy(captures, &cells.captures[(row - rows.begin) * Words]);
  });
  return cells;
}

}  // namespace

BlockCells classify_cells(const Variant& variant, const Axis& movers, IndexRange rows, const Axis& waiters,
                          IndexRange columns) {
  const ColumnMasks masks(variant, waiters, columns);
  return masks.words() == 1 ? classify_rows<1>(variant, movers, rows, masks)
                            : classify_rows<Axis::wide_strip / 64>(variant, movers, rows, masks);
}

CellMask stored_cells(const Variant& variant, const TableIndex& index, IndexRange rows, IndexRange columns) {
  BlockCells cells = classify_cells(variant, index.rows(), rows, index.columns(), columns);
  if (variant.rules().compulsory_capture) {
    for (std::size_t word = 0; word < cells.positions.size(); ++word) cells.positions[word] &= ~cells.captures[word];
  }
  return std::move(cells.positions);
}

std::size_t count_cells(std::span<const std::uint64_t> mask) {
  std::size_t count = 0;
  for (const std::uint64_t word : mask) count += count_bits(word);
  return count;
}

}  // namespace crownhead
