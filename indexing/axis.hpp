#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "crownhead/indexing/material.hpp"

namespace crownhead {

/// A place on an axis: a row or a column of a table.
using ArmyIndex = std::uint64_t;

/// The places from `begin` up to `end`.
struct IndexRange {
  ArmyIndex begin = 0;
  ArmyIndex end = 0;

  [[nodiscard]] constexpr std::uint64_t size() const { return end - begin; }
  [[nodiscard]] constexpr bool contains(ArmyIndex index) const { return index >= begin && index < end; }
  friend constexpr bool operator==(IndexRange, IndexRange) = default;
};

/// The next larger set with as many squares. The set must not be empty.
[[nodiscard]] constexpr SquareSet next_subset(SquareSet set) {
  const SquareSet::Bits carried = set.bits() + (set.bits() & -set.bits());
  return SquareSet(carried | (set.bits() ^ carried) >> 2 >> set.first().index);
}

/// All armies of one force, in White's frame, in the order that tables use. The order is part of the file format.
///
/// A *slice* is one placement of the men together with every placement of the kings, even those on top of a man.
/// That wastes a few places, but every slice has the same shape: a king move is the same jump of index in all of
/// them, and a man move leads to the same offset in another. Slices come most advanced first, and are packed into
/// *tiles*, which no move can leave and come back to. A tile is padded to a whole number of *strips*.
///
/// Taking away the piece on a given square keeps the order of the armies that have one there.
class Axis {
 public:
  static constexpr int wide_strip = 512;
  static constexpr int narrow_strip = 64;

  struct Slice {
    SquareSet men;
    ArmyIndex begin;
  };

  struct Tile {
    IndexRange places;  ///< padding included
    std::size_t first_slice;
    std::size_t end_slice;
  };

  /// The force must be part of an indexable material.
  Axis(const Variant& variant, Force force);

  /// The number of places without padding, which needs no axis to be built.
  [[nodiscard]] static std::uint64_t unpadded_size(const Variant& variant, Force force);

  [[nodiscard]] Force force() const { return force_; }
  /// The number of places, a multiple of strip().
  [[nodiscard]] ArmyIndex size() const { return tiles_.back().places.end; }
  /// 64 places for an axis of at most 128, else 512.
  [[nodiscard]] int strip() const { return strip_; }
  [[nodiscard]] std::uint32_t slice_size() const { return slice_size_; }
  [[nodiscard]] std::span<const Slice> slices() const { return slices_; }
  [[nodiscard]] std::span<const Tile> tiles() const { return tiles_; }
  /// The slices that have a place in the range.
  [[nodiscard]] std::span<const Slice> slices_in(IndexRange range) const;

  /// The place of an army of this force. A Black army is read with the board turned round.
  [[nodiscard]] ArmyIndex rank(const Army& army, Colour colour = Colour::white) const {
    return slice_begin(army.men, colour) + king_rank(army.kings, colour);
  }
  [[nodiscard]] ArmyIndex slice_begin(SquareSet men, Colour colour = Colour::white) const {
    return slice_begins_[weigh(men, weights_[static_cast<int>(colour)].data())];
  }
  [[nodiscard]] std::uint32_t king_rank(SquareSet kings, Colour colour = Colour::white) const {
    return weigh(kings, weights_[static_cast<int>(colour)].data() + force_.men);
  }

  /// The army at a place; nothing for padding, or where a king would stand on a man.
  [[nodiscard]] std::optional<Army> unrank(ArmyIndex index) const;
  [[nodiscard]] SquareSet king_set(std::uint32_t king_rank) const;

  /// Calls `visit(index, army)` for every army in the range, in order.
  template <class Visit>
  void for_each(IndexRange range, Visit visit) const {
    for (const Slice& slice : slices_in(range)) {
      const ArmyIndex end = std::min(range.end, slice.begin + slice_size_);
      ArmyIndex index = std::max(range.begin, slice.begin);
      SquareSet kings = king_set(static_cast<std::uint32_t>(index - slice.begin));
      for (; index < end; ++index) {
        if (!kings.intersects(slice.men)) visit(index, Army{slice.men, kings});
        if (force_.kings > 0) kings = next_subset(kings);
      }
    }
  }

  [[nodiscard]] std::size_t memory_bytes() const;

 private:
  /// What the nth lowest piece adds to its set's rank, by square.
  using Weights = std::array<std::uint32_t, max_squares>;

  static std::uint32_t weigh(SquareSet set, const Weights* weights) {
    std::uint32_t sum = 0;
    for (std::uint64_t rest = set.low(); rest != 0; rest &= rest - 1) sum += (*weights++)[std::countr_zero(rest)];
    for (std::uint64_t rest = set.high(); rest != 0; rest &= rest - 1) sum += (*weights++)[64 + std::countr_zero(rest)];
    return sum;
  }

  void fill_weights(const Variant& variant);
  void lay_out_slices(const Variant& variant);

  Force force_;
  int square_count_;
  std::uint32_t slice_size_;
  int strip_;
  std::vector<ArmyIndex> slice_begins_;  ///< by the rank of the men
  std::vector<Slice> slices_;
  std::vector<Tile> tiles_;
  std::array<std::array<Weights, max_pieces - 1>, 2> weights_{};  ///< by colour: the men's, then the kings'
};

}  // namespace crownhead
