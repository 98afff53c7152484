#include "generator/solver/capture_map.hpp"

#include <algorithm>
#include <numeric>

#include "generator/kernels/kernels.hpp"

namespace crownhead {
namespace {

/// Writes the segment's bytes to the splices from `first` on. Returns the end of those that it took.
std::size_t add_to_splices(const Segment& segment, std::size_t first, std::vector<Splice>& splices) {
  const unsigned word = segment.before_group % Splice::words;
  std::size_t nth = first;
  std::size_t end = first;
  for (std::uint64_t before = segment.before, after = segment.after; before != 0;) {
    const int to = std::countr_zero(before);
    const int shift = std::countr_zero(after) - to;
    const std::uint64_t in_byte = before & std::uint64_t{255} << (to & 56);
    const std::uint64_t astray = before ^ std::rotr(after, shift);
    const std::uint64_t alike = in_byte & ((astray & ~std::uint64_t{0} << to) - 1) & ~astray;
    if (nth == splices.size())
      splices.push_back({{}, {}, {}, segment.before_group / Splice::words, segment.after_group / Splice::words});
    Splice& splice = splices[nth];
    splice.before[word] |= alike;
    splice.first_bits[8 * word + to / 8] = ((to & 56) + shift) & 63;
    splice.after_words[word] = segment.after_group % Splice::words;
    before ^= alike;
    after ^= std::rotl(alike, shift);
    end = std::max(end, nth + 1);
    nth = alike == in_byte ? first : nth + 1;
  }
  return end;
}

void make_splices(std::span<const Segment> segments, std::vector<Splice>& splices) {
  splices.clear();
  std::size_t of_strips = 0;  // the first splice between the present two strips
  std::size_t free = 0;       // the first that the present word has not taken
  for (const Segment* last = nullptr; const Segment& segment : segments) {
    if (last == nullptr || splices.back().before_group != segment.before_group / Splice::words ||
        splices.back().after_group != segment.after_group / Splice::words) {
      free = of_strips = splices.size();
    } else if (last->before_group != segment.before_group) {
      free = of_strips;
    }
    free = add_to_splices(segment, free, splices);
    last = &segment;
  }
}

}  // namespace

template <class Move>
void CaptureMap::Link::keep(std::span<const Move> found, std::size_t groups) {
  std::get<std::vector<Move>>(moves).assign(found.begin(), found.end());
  first_of_group.resize(groups + 1);
  for (const Move& move : found) ++first_of_group[move.before_group + 1];
  std::partial_sum(first_of_group.begin(), first_of_group.end(), first_of_group.begin());
}

CaptureMap::CaptureMap(const Variant& variant, const Kernels& kernels, const Axis& axis, IndexRange columns,
                       std::array<Smaller, 2> smaller)
    : masks_(variant, axis, columns), links_(2 * variant.board().square_count()) {
  const Board& board = variant.board();
  std::vector<std::uint64_t> holders(masks_.words());
  std::vector<Segment> room;
  std::vector<Splice> splices;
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
      const std::span<const Segment> segments =
          kernels.pair_columns(holders, rest_map->masks(), square, rest_axis->rank(rest), room);
      if (kernels.takes_splices()) {
        make_splices(segments, splices);
        link.keep<Splice>(splices, holders.size() / Splice::words);
      } else {
        link.keep(segments, holders.size());
      }
    }
  }
}

std::size_t CaptureMap::memory_bytes() const {
  std::size_t bytes = masks_.memory_bytes();
  for (const Link& link : links_) {
    const auto& [segments, splices] = link.moves;
    bytes += std::span(segments).size_bytes() + std::span(splices).size_bytes() +
             std::span(link.first_of_group).size_bytes();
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
