#include "analysis/find/block_filter.hpp"

#include <algorithm>
#include <array>

#include "indexing/column_masks.hpp"

namespace crownhead {
namespace {

bool has_bit(const CellMask& bits, ArmyIndex place) { return (bits[place / 64] >> place % 64 & 1) != 0; }

/// Whether the shot asks for no more than a capture by the side to move, at once.
bool is_capture_at_once(const Filter& filter) {
  return filter.forces_capture && filter.forces_capture->by == filter.to_move && filter.forces_capture->plies < 3;
}

/// Takes from a row the columns in which the other side could jump the piece on `over` in that direction.
void drop_jumps(const Variant& variant, const ColumnMasks& masks, const Army& army, Square over, Direction direction,
                std::uint64_t* row) {
  const Board& board = variant.board();
  const Square behind = board.neighbour(over, direction);
  if (behind == no_square || army.all().contains(behind)) return;
  const auto jumps = [&](Piece piece) {
    const bool may = variant.jumps(piece, Colour::black).contains(direction);
    return may && variant.may_take(piece, army.piece_on(over)) ? ~std::uint64_t{0} : 0;
  };
  std::uint64_t by_men = jumps(Piece::man);
  const std::uint64_t by_kings = jumps(Piece::king);
  const std::size_t words = masks.words();
  std::array<std::uint64_t, Axis::wide_strip / 64> blocked{};
  std::copy_n(masks.occupied(behind), words, blocked.begin());
  for (Square from = board.neighbour(over, opposite(direction)); from != no_square && !army.all().contains(from);
       from = board.neighbour(from, opposite(direction))) {
    const std::uint64_t* const pieces = masks.occupied(from);
    const std::uint64_t* const men = masks.men(from);
    for (std::size_t word = 0; word < words; ++word) {
      row[word] &= blocked[word] | ~((men[word] & by_men) | (pieces[word] & ~men[word] & by_kings));
      blocked[word] |= pieces[word];
    }
    if (!variant.flies(Piece::king)) break;
    by_men = 0;
  }
}

}  // namespace

BlockFilter::Traits::Traits(const Variant& variant, const Axis& axis, Colour colour, const Filter& filter)
    : allowed(axis.size() / 64), odd(allowed), on(filter.on.size(), allowed) {
  axis.for_each({0, axis.size()}, [&](ArmyIndex place, const Army& whites) {
    Position alone{.to_move = filter.to_move};
    alone.army(colour) = colour == Colour::white ? whites : turned(variant.board(), whites);
    const auto set = [&](CellMask& bits, bool holds) { bits[place / 64] |= std::uint64_t{holds} << place % 64; };
    set(allowed, may_pass(filter, alone.army(colour), colour));
    set(odd, filter.opposition && has_opposition(variant, alone));
    for (std::size_t nth = 0; nth < on.size(); ++nth) {
      set(on[nth], filter.on[nth].pieces_in(alone).intersects(filter.on[nth].squares));
    }
  });
}

bool BlockFilter::Traits::allows_any(IndexRange places) const {
  return count_cells(std::span(allowed).subspan(places.begin / 64, places.size() / 64)) > 0;
}

BlockFilter::BlockFilter(const Variant& variant, const TableIndex& index, const Filter& filter)
    : variant_(variant),
      index_(index),
      filter_(filter),
      movers_(variant, index.rows(), filter.to_move, filter),
      waiters_(variant, index.columns(), opponent(filter.to_move), filter) {}

bool BlockFilter::is_exact() const {
  return !filter_.forces_capture || (is_capture_at_once(filter_) && filter_.forces_capture->plies > 0);
}

CellMask BlockFilter::candidates(IndexRange rows, IndexRange columns) const {
  if (!movers_.allows_any(rows) || !waiters_.allows_any(columns)) return {};
  auto [cells, captures] = classify_cells(variant_, index_.rows(), rows, index_.columns(), columns);
  const std::uint64_t with_capture = filter_.no_captures ? 0 : ~std::uint64_t{0};
  const std::uint64_t without = is_capture_at_once(filter_) ? 0 : ~std::uint64_t{0};
  for (std::size_t word = 0; word < cells.size(); ++word) {
    cells[word] &= (captures[word] & with_capture) | (~captures[word] & without);
  }
  keep_placements(cells, rows, columns);
  if (filter_.no_captures) drop_threats(cells, rows, columns);
  return std::move(cells);
}

void BlockFilter::keep_placements(CellMask& cells, IndexRange rows, IndexRange columns) const {
  const std::size_t width = columns.size() / 64;
  for (ArmyIndex row = rows.begin; row < rows.end; ++row) {
    const std::span<std::uint64_t> words(&cells[(row - rows.begin) * width], width);
    const auto keep = [&](const CellMask& waiters, bool wanted) {
      const std::uint64_t flip = wanted ? 0 : ~std::uint64_t{0};
      for (std::size_t word = 0; word < width; ++word) words[word] &= waiters[columns.begin / 64 + word] ^ flip;
    };
    if (!has_bit(movers_.allowed, row)) std::ranges::fill(words, 0);
    keep(waiters_.allowed, true);
    if (filter_.opposition) keep(waiters_.odd, *filter_.opposition != has_bit(movers_.odd, row));
    for (std::size_t nth = 0; nth < movers_.on.size(); ++nth) {
      if (!has_bit(movers_.on[nth], row)) keep(waiters_.on[nth], true);
    }
  }
}

void BlockFilter::drop_threats(CellMask& cells, IndexRange rows, IndexRange columns) const {
  const ColumnMasks masks(variant_, index_.columns(), columns);
  const Directions directions = variant_.jumps(Piece::man, Colour::black) | variant_.jumps(Piece::king, Colour::black);
  index_.rows().for_each(rows, [&](ArmyIndex row, const Army& army) {
    for (const Square over : army.all()) {
      for (const Direction direction : directions) {
        drop_jumps(variant_, masks, army, over, direction, &cells[(row - rows.begin) * masks.words()]);
      }
    }
  });
}

}  // namespace crownhead
