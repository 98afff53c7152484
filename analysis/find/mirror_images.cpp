#include "analysis/find/mirror_images.hpp"

#include <optional>

namespace crownhead {
namespace {

/// The new file is a * file + b * rank, and the new rank c * file + d * rank, all counted from the board's centre.
std::optional<BoardSymmetry> mapping_of(const Board& board, int a, int b, int c, int d) {
  if (std::abs(a * d - b * c) != 1) return std::nullopt;
  const int last = board.geometry().size - 1;
  std::array<Square, max_squares> images{};
  for (const Square square : board.squares()) {
    // Doubled, since the centre may lie between cells.
    const int x = 2 * board.cell(square).file - last;
    const int y = 2 * board.cell(square).rank - last;
    const int file = a * x + b * y + last;
    const int rank = c * x + d * y + last;
    if (file % 2 != 0 || rank % 2 != 0) return std::nullopt;
    images[square.index] = board.square_at({file / 2, rank / 2});
    if (images[square.index] == no_square) return std::nullopt;
  }
  return BoardSymmetry(images);
}

bool keeps_directions(const Board& board, const BoardSymmetry& symmetry, Directions directions) {
  const auto around = [&](Square square) {
    SquareSet neighbours;
    for (const Direction direction : directions) {
      if (const Square next = board.neighbour(square, direction); next != no_square) neighbours.insert(next);
    }
    return neighbours;
  };
  for (const Square square : board.squares()) {
    if (symmetry.of(around(square)) != around(symmetry.of(SquareSet(square)).first())) return false;
  }
  return true;
}

bool keeps_play(const Variant& variant, const BoardSymmetry& symmetry, Piece piece) {
  const Board& board = variant.board();
  return (piece == Piece::king || symmetry.of(board.far_edge(Colour::white)) == board.far_edge(Colour::white)) &&
         keeps_directions(board, symmetry, variant.steps(piece)) &&
         keeps_directions(board, symmetry, variant.jumps(piece));
}

}  // namespace

// All of these commute with half a turn, so what holds for White's pieces holds for Black's.
std::vector<BoardSymmetry> symmetries_of(const Variant& variant, Material material) {
  const bool has_men = material.mover.men + material.waiter.men > 0;
  std::vector<BoardSymmetry> symmetries;
  for (int digits = 0; digits < 81; ++digits) {
    const std::array matrix{digits / 27 - 1, digits / 9 % 3 - 1, digits / 3 % 3 - 1, digits % 3 - 1};
    if (matrix == std::array{1, 0, 0, 1}) continue;
    const std::optional<BoardSymmetry> symmetry =
        mapping_of(variant.board(), matrix[0], matrix[1], matrix[2], matrix[3]);
    if (symmetry && (!variant.has_kings() || keeps_play(variant, *symmetry, Piece::king)) &&
        (!has_men || keeps_play(variant, *symmetry, Piece::man))) {
      symmetries.push_back(*symmetry);
    }
  }
  return symmetries;
}

}  // namespace crownhead
