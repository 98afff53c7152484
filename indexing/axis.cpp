#include "indexing/axis.hpp"

#include <algorithm>

#include "rules/conversion.hpp"

namespace crownhead {
namespace {

/// Every part adds up over the men, which is why taking one away keeps the order.
struct PlacedMen {
  int tempo = 0;              ///< how far the men have come in all
  std::uint64_t profile = 0;  ///< how many stand on each rank, where men step sideways
  SquareSet men;

  friend constexpr auto operator<=>(const PlacedMen&, const PlacedMen&) = default;
};

std::vector<PlacedMen> most_advanced_first(const Variant& variant, int men) {
  const Board& board = variant.board();
  const SquareSet allowed = board.squares() - variant.crowning_squares(Colour::white);
  const std::vector<Square> squares(allowed.begin(), allowed.end());
  const bool sideways = men_step_sideways(variant);

  std::vector<PlacedMen> placements(choose(allowed.size(), men));
  SquareSet picked = SquareSet::first_squares(men);
  for (PlacedMen& placed : placements) {
    for (const Square pick : picked) {
      const Square square = squares[pick.index];
      placed.men.insert(square);
      placed.tempo += board.advancement(square);
      if (sideways) placed.profile += std::uint64_t{1} << 4 * board.advancement(square);
    }
    if (men > 0) picked = next_subset(picked);
  }
  std::ranges::sort(placements, std::greater{});
  return placements;
}

}  // namespace

Axis::Axis(const Variant& variant, Force force)
    : force_(force),
      square_count_(variant.board().square_count()),
      slice_size_(static_cast<std::uint32_t>(choose(square_count_, force.kings))),
      strip_(unpadded_size(variant, force) <= 2 * narrow_strip ? narrow_strip : wide_strip) {
  fill_weights(variant);
  lay_out_slices(variant);
}

std::uint64_t Axis::unpadded_size(const Variant& variant, Force force) {
  return choose(man_square_count(variant), force.men) * choose(variant.board().square_count(), force.kings);
}

// Sets are ranked in the combinatorial number system. Turning the board reverses the order of the pieces.
void Axis::fill_weights(const Variant& variant) {
  const Board& board = variant.board();
  for (const Piece piece : {Piece::man, Piece::king}) {
    const int first = piece == Piece::man ? 0 : force_.men;
    const int count = force_.count(piece);
    int number = 0;
    for (const Square square :
         board.squares() - (piece == Piece::man ? variant.crowning_squares(Colour::white) : SquareSet{})) {
      for (int nth = 0; nth < count; ++nth) {
        const auto weight = static_cast<std::uint32_t>(choose(number, nth + 1));
        weights_[0][first + nth][square.index] = weight;
        weights_[1][first + count - 1 - nth][board.turned(square).index] = weight;
      }
      ++number;
    }
  }
}

void Axis::lay_out_slices(const Variant& variant) {
  const std::vector<PlacedMen> placements = most_advanced_first(variant, force_.men);
  const bool sideways = men_step_sideways(variant);
  const auto padded = [&](ArmyIndex index) { return (index + strip_ - 1) / strip_ * strip_; };
  slices_.reserve(placements.size());
  slice_begins_.resize(placements.size());

  Tile tile{};
  const auto close_tile = [&] {
    tile.places.end = padded(tile.places.end);
    tiles_.push_back(tile);
    tile = {{tile.places.end, tile.places.end}, tile.end_slice, tile.end_slice};
  };
  for (std::size_t first = 0, end = 0; first < placements.size(); first = end) {
    // Slices between which men can step to and fro stay in one tile.
    end = first + 1;
    while (sideways && end < placements.size() && placements[end].profile == placements[first].profile) ++end;
    const ArmyIndex boundary = padded(tile.places.end);
    const bool overflows = tile.places.end + (end - first) * slice_size_ > boundary;
    const bool little_padding = 8 * (boundary - tile.places.end) <= tile.places.size();
    if (strip_ == wide_strip && tile.places.size() > 0 && overflows && little_padding) close_tile();
    for (std::size_t i = first; i < end; ++i) {
      slices_.push_back({placements[i].men, tile.places.end});
      slice_begins_[weigh(placements[i].men, weights_[0].data())] = tile.places.end;
      tile.places.end += slice_size_;
    }
    tile.end_slice = end;
  }
  close_tile();
}

std::span<const Axis::Slice> Axis::slices_in(IndexRange range) const {
  const auto first = std::ranges::partition_point(
      slices_, [&](const Slice& slice) { return slice.begin + slice_size_ <= range.begin; });
  return {first,
          std::partition_point(first, slices_.end(), [&](const Slice& slice) { return slice.begin < range.end; })};
}

SquareSet Axis::king_set(std::uint32_t king_rank) const {
  SquareSet kings;
  int square = square_count_ - 1;
  for (int nth = force_.kings - 1; nth >= 0; --nth, --square) {
    const Weights& weights = weights_[0][force_.men + nth];
    while (weights[square] > king_rank) --square;
    king_rank -= weights[square];
    kings.insert(Square::at(square));
  }
  return kings;
}

std::optional<Army> Axis::unrank(ArmyIndex index) const {
  std::optional<Army> found;
  for_each({index, index + 1}, [&](ArmyIndex, const Army& army) { found = army; });
  return found;
}

std::size_t Axis::memory_bytes() const {
  return sizeof(Axis) + slices_.size() * (sizeof(Slice) + sizeof(ArmyIndex)) + tiles_.capacity() * sizeof(Tile);
}

}  // namespace crownhead
