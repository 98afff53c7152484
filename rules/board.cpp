#include "crownhead/rules/board.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "crownhead/rules/errors.hpp"

namespace crownhead {

Board::Board(Geometry geometry) : geometry_(geometry) {
  const int size = geometry.size;
  if (size < min_size || size > max_size) {
    throw LimitExceeded(fmt::format("a board of size {} is beyond the limit of {} to {}", size, min_size, max_size));
  }
  if (checkered() && size % 2 != 0) throw InvalidVariant("a checkered board needs an even size");
  if (geometry.shape == Shape::hexagon && size % 2 == 0) throw InvalidVariant("a hexagonal board needs an odd size");

  for (int rank = 0; rank < size; ++rank) {
    for (int file = 0; file < size; ++file) {
      if (!played_on({file, rank})) continue;
      if (square_count_ == max_squares) {
        throw LimitExceeded(fmt::format("this board of size {} is beyond the limit of {} squares", size, max_squares));
      }
      const Square square = Square::at(square_count_++);
      cells_[square.index] = {file, rank};
      squares_[rank][file] = square;
      if (rank == size - 1 || (geometry.shape == Shape::hexagon && file == size - 1)) far_edge_[0].insert(square);
    }
  }
  far_edge_[1] = turned(far_edge_[0]);
  link_neighbours();
}

bool Board::played_on(Cell cell) const {
  if (cell.file < 0 || cell.rank < 0 || cell.file >= geometry_.size || cell.rank >= geometry_.size) return false;
  switch (geometry_.shape) {
    case Shape::checkered: return (cell.file + cell.rank) % 2 == 0;
    case Shape::checkered_mirrored: return (cell.file + cell.rank) % 2 != 0;
    case Shape::hexagon: return std::abs(cell.file - cell.rank) <= geometry_.size / 2;
    case Shape::full: break;
  }
  return true;
}

void Board::link_neighbours() {
  constexpr std::array<Cell, direction_count> offsets{
      {{0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}}};
  const Directions lines = geometry_.shape == Shape::hexagon ? directions::hexagon_all : directions::all;
  for (const Square square : squares()) {
    neighbours_[square.index].fill(no_square);
    for (const Direction direction : lines) {
      const int stride = checkered() && directions::orthogonal.contains(direction) ? 2 : 1;
      const Cell offset = offsets[static_cast<int>(direction)];
      const Cell from = cell(square);
      neighbours_[square.index][static_cast<int>(direction)] =
          square_at({from.file + stride * offset.file, from.rank + stride * offset.rank});
    }
  }
}

Square Board::square_at(Cell cell) const { return played_on(cell) ? squares_[cell.rank][cell.file] : no_square; }

SquareSet Board::turned(SquareSet squares) const {
  SquareSet result;
  for (const Square square : squares) result.insert(turned(square));
  return result;
}

int Board::advancement(Square square, Colour colour) const {
  const Cell at = cell(colour == Colour::white ? square : turned(square));
  return geometry_.shape == Shape::hexagon ? at.file + at.rank : at.rank;
}

}  // namespace crownhead
