#include "rules/capture_test.hpp"

namespace crownhead {

CaptureTest::CaptureTest(const Variant& variant)
    : variant_(variant), large_board_(variant.board().square_count() > 64) {
  if (large_board_) return;
  const Board& board = variant.board();
  for (const Colour colour : {Colour::white, Colour::black}) {
    for (const Piece piece : {Piece::man, Piece::king}) {
      for (const Square from : board.squares()) {
        std::uint64_t& reach = reach_[static_cast<int>(colour)][static_cast<int>(piece)][from.index];
        for (const Direction direction : variant.jumps(piece, colour)) {
          for (Square over = board.neighbour(from, direction);
               over != no_square && board.neighbour(over, direction) != no_square;
               over = board.neighbour(over, direction)) {
            reach |= SquareSet(over).low();
            if (!variant.flies(piece)) break;
          }
        }
      }
    }
  }
}

}  // namespace crownhead
