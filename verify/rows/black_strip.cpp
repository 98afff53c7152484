#include "verify/rows/black_strip.hpp"

namespace crownhead::checking {

BlackStrip::BlackStrip(const Variant& variant, const Axis& axis, ArmyIndex begin)
    : variant_(variant),
      force_(axis.force()),
      begin_(begin),
      armies_(axis.strip()),
      occupying_(variant.board().square_count()),
      men_(occupying_.size()) {
  axis.for_each(places(), [&](ArmyIndex place, const Army& as_white) {
    const std::size_t column = place - begin;
    const Army& black = armies_[column] = turned(variant.board(), as_white);
    real_.insert(column);
    for (const Square square : black.kings) occupying_[square.index].insert(column);
    for (const Square square : black.men) men_[square.index].insert(column);
  });
  for (std::size_t square = 0; square < men_.size(); ++square) occupying_[square] |= men_[square];
  for (const Square from : variant.board().squares()) {
    for (const Piece piece : {Piece::man, Piece::king}) list_first_jumps(piece, from);
  }
}

void BlackStrip::list_first_jumps(Piece piece, Square from) {
  const Board& board = variant_.board();
  const std::vector<Cells>& victims = variant_.may_take(piece, Piece::king) ? occupying_ : men_;
  for (const Direction direction : variant_.jumps(piece)) {
    Cells screened;
    SquareSet way;
    for (Square over = board.neighbour(from, direction); over != no_square;) {
      const Square behind = board.neighbour(over, direction);
      if (behind == no_square) break;
      way = way.with(over).with(behind);
      const Cells cells = victims[over.index] - occupying(behind) - screened;
      if (cells.any()) first_jumps_.push_back({cells, way});
      if (!variant_.flies(piece)) break;
      screened |= occupying(over);
      over = behind;
    }
  }
  jumps_before_.push_back(first_jumps_.size());
}

template <std::size_t Words>
Cells BlackStrip::forced(const Army& white) const {
  const SquareSet own = white.all();
  Cells cells;
  for (const Square from : own) {
    const std::size_t list = 2 * from.index + (white.kings.contains(from) ? 1 : 0);
    for (std::size_t nth = jumps_before_[list]; nth < jumps_before_[list + 1]; ++nth) {
      const FirstJump& jump = first_jumps_[nth];
      const std::uint64_t open = -static_cast<std::uint64_t>(!own.intersects(jump.way));
      for (std::size_t word = 0; word < Words; ++word) cells.words[word] |= jump.cells.words[word] & open;
    }
  }
  return cells;
}

Cells BlackStrip::unforced(const Army& white, const Cells& positions) const {
  if (!variant_.rules().compulsory_capture) return positions;
  return positions - (armies_.size() == Axis::narrow_strip ? forced<1>(white) : forced<Cells::word_count>(white));
}

}  // namespace crownhead::checking
