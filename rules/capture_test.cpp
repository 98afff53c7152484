#include "rules/capture_test.hpp"

namespace crownhead {

CaptureTest::CaptureTest(const Variant& variant)
    : variant_(variant), large_board_(variant.board().square_count() > 64) {
  if (large_board_) return;
  const Board& board = variant.board();
  const auto can_be_jumped = [&](Square over, Direction direction) {
    return over != no_square && board.neighbour(over, direction) != no_square;
  };
  for (const Square from : board.squares()) {
    std::array<std::uint64_t, direction_count>& rays = rays_.emplace_back();
    for (const Direction direction : directions::all) {
      const Square next = board.neighbour(from, direction);
      if (!can_be_jumped(next, direction)) continue;
      for (Square over = next; can_be_jumped(over, direction); over = board.neighbour(over, direction))
        rays[static_cast<int>(direction)] |= SquareSet(over).low();

      const Jump sought{next.index - from.index, board.neighbour(next, direction).index - from.index};
      for (const Colour colour : {Colour::white, Colour::black}) {
        for (const Piece piece : {Piece::man, Piece::king}) {
          if (!variant.jumps(piece, colour).contains(direction)) continue;
          std::vector<Jump>& jumps = jumps_[static_cast<int>(colour)];
          auto jump = std::ranges::find_if(
              jumps, [&](const Jump& one) { return one.over == sought.over && one.onto == sought.onto; });
          if (jump == jumps.end()) jump = jumps.insert(jump, sought);
          (piece == Piece::man ? jump->men : jump->kings) |= SquareSet(from).low();
        }
      }
    }
  }
}

bool CaptureTest::from_afar(std::uint64_t kings, Colour colour, std::uint64_t enemies, std::uint64_t empty) const {
  for (; kings != 0; kings &= kings - 1) {
    const int from = std::countr_zero(kings);
    for (const Direction direction : variant_.jumps(Piece::king, colour)) {
      const std::uint64_t ray = rays_[from][static_cast<int>(direction)];
      if ((ray & enemies) == 0) continue;
      // Squares are numbered in order along every line.
      const std::uint64_t in_the_way = ray & ~empty;
      const Square nearest =
          Square::at(ray >> from != 0 ? std::countr_zero(in_the_way) : 63 - std::countl_zero(in_the_way));
      if (SquareSet(enemies).contains(nearest) &&
          SquareSet(empty).contains(variant_.board().neighbour(nearest, direction))) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace crownhead
