#include "generator/solver/capture_map.hpp"

#include <algorithm>

#include "generator/kernels/kernels.hpp"

namespace crownhead {

CaptureMap::CaptureMap(const Variant& variant, const Kernels& kernels, const Axis& axis, IndexRange columns,
                       std::array<Smaller, 2> smaller)
    : masks_(variant, axis, columns), links_(2 * variant.board().square_count()) {
  const Board& board = variant.board();
  std::vector<std::uint64_t> holders(masks_.words());
  std::vector<Segment> found;
  for (const Square square : board.squares()) {
    const bool can_be_jumped = std::ranges::any_of(
        std::array{Direction::north, Direction::north_east, Direction::east, Direction::south_east},
        [&](Direction direction) {
          const Directions jumps = variant.jumps(Piece::man) | variant.jumps(Piece::king);
          return (jumps | jumps.turned()).contains(direction) && board.neighbour(square, direction) != no_square &&
                 board.neighbour(square, opposite(direction)) != no_square;
        });
    for (const Piece victim : {Piece::man, Piece::king}) {
      const auto [rest_axis, rest_map] = smaller[static_cast<int>(victim)];
      if (rest_axis == nullptr || !can_be_jumped) continue;
      const std::uint64_t* const men = masks_.men(square);
      const std::uint64_t* const occupied = masks_.occupied(square);
      for (std::size_t w = 0; w < holders.size(); ++w)
        holders[w] = victim == Piece::man ? men[w] : occupied[w] ^ men[w];
      const auto first = std::ranges::find_if(holders, [](std::uint64_t word) { return word != 0; });
      if (first == holders.end()) continue;

      // The order is kept, so the first column's counterpart tells where all the others go.
      Army rest = *axis.unrank(columns.begin + 64 * (first - holders.begin()) + std::countr_zero(*first));
      rest.of(victim).erase(board.turned(square));
      Link& link = links_[2 * square.index + static_cast<int>(victim)];
      link.first_of_word.resize(holders.size() + 1);
      kernels.pair_columns(holders, rest_map->masks(), square, rest_axis->rank(rest), found, link.first_of_word.data());
      link.segments.assign(found.begin(), found.begin() + link.first_of_word.back());
    }
  }
}

std::size_t CaptureMap::memory_bytes() const {
  std::size_t bytes = masks_.memory_bytes();
  for (const Link& link : links_) {
    bytes += link.segments.size() * sizeof(Segment) + link.first_of_word.size() * sizeof(std::uint32_t);
  }
  return bytes;
}

LastPieceTargets::LastPieceTargets(const Variant& variant, const Axis& axis)
    : square_count_(variant.board().square_count()), shadows_(square_count_ * square_count_) {
  const Board& board = variant.board();
  const Piece victim = axis.force().kings == 1 ? Piece::king : Piece::man;
  const ColumnMasks masks(variant, axis, {0, axis.size()});
  const auto add = [&](Columns& columns, Square target) {
    for (std::size_t w = 0; w < masks.words(); ++w) columns[w] |= masks.occupied(target)[w];
  };
  for (const Square from : board.squares()) {
    for (const Direction direction : directions::all) {
      SquareSet path;
      for (Square over = board.neighbour(from, direction);
           over != no_square && board.neighbour(over, direction) != no_square;
           over = board.neighbour(over, direction)) {
        for (const Piece piece : {Piece::man, Piece::king}) {
          if (variant.jumps(piece).contains(direction) && variant.may_take(piece, victim) &&
              (path.empty() || variant.flies(piece))) {
            add(in_reach_[static_cast<int>(piece)][from.index], over);
          }
        }
        add(along_[from.index][static_cast<int>(direction)], over);
        path.insert(over);
        for (const Square obstacle : path.with(board.neighbour(over, direction))) {
          add(shadows_[from.index * square_count_ + obstacle.index], over);
        }
      }
    }
  }
}

}  // namespace crownhead
