#pragma once

#include <array>
#include <span>
#include <tuple>
#include <vector>

#include "indexing/column_masks.hpp"

namespace crownhead {

class Kernels;

// A map links *groups* of columns, which are as many as the kernels move at once: a word or a wide strip.

/// Columns within one word that become, when a piece is taken, columns within one word of the smaller axis.
/// Both masks have as many bits, and the nth of one goes with the nth of the other.
struct Segment {
  std::uint64_t before;
  std::uint64_t after;
  std::uint32_t before_group;  ///< from the start of the map's columns
  std::uint32_t after_group;
};

/// The same for wide strips. Each word comes from one word of the smaller strip, and each byte from eight bits of that.
struct Splice {
  static constexpr int words = Axis::wide_strip / 64;

  std::array<std::uint64_t, words> before;
  std::array<std::uint8_t, 8 * words> first_bits;  ///< by byte, modulo 64
  std::array<std::uint8_t, words> after_words;
  std::uint32_t before_group;
  std::uint32_t after_group;
};

/// For a run of columns: where each goes when its piece on a given square is taken.
class CaptureMap {
 public:
  /// The smaller axis and its whole map, for each kind of victim that the force has.
  struct Smaller {
    const Axis* axis = nullptr;
    const CaptureMap* map = nullptr;
  };

  /// A single piece leads to no smaller axis, and its map has masks alone.
  CaptureMap(const Variant& variant, const Kernels& kernels, const Axis& axis, IndexRange columns,
             std::array<Smaller, 2> smaller);

  [[nodiscard]] const ColumnMasks& masks() const { return masks_; }

  /// The segments or the splices, whichever the kernels take, of the groups from `begin` up to `end`. They are in order
  /// on both sides.
  template <class Move>
  [[nodiscard]] std::span<const Move> moves(Piece victim, Square square, std::size_t begin, std::size_t end) const {
    const Link& link = links_[2 * square.index + static_cast<int>(victim)];
    const auto& moves = std::get<std::vector<Move>>(link.moves);
    if (moves.empty()) return {};
    return {moves.data() + link.first_of_group[begin], moves.data() + link.first_of_group[end]};
  }

  [[nodiscard]] std::size_t memory_bytes() const;

 private:
  struct Link {
    std::tuple<std::vector<Segment>, std::vector<Splice>> moves;
    std::vector<std::uint32_t> first_of_group;

    template <class Move>
    void keep(std::span<const Move> found, std::size_t groups);
  };

  ColumnMasks masks_;
  std::vector<Link> links_;
};

/// Where a side's last piece can be taken. No other enemy can be in the way, so a table settles it.
class LastPieceTargets {
 public:
  /// A bit for each column of the last piece's axis.
  using Columns = std::array<std::uint64_t, 2>;

  /// `axis` is that of a single man or a single king.
  LastPieceTargets(const Variant& variant, const Axis& axis);

  /// What a piece could take on an otherwise empty board.
  [[nodiscard]] const Columns& in_reach(Piece piece, Square from) const {
    return in_reach_[static_cast<int>(piece)][from.index];
  }
  /// By the square of an obstacle: the targets that it hides from `from`, or leaves no room behind.
  [[nodiscard]] const Columns* shadows(Square from) const { return &shadows_[from.index * square_count_]; }
  [[nodiscard]] const Columns& along(Square from, Direction direction) const {
    return along_[from.index][static_cast<int>(direction)];
  }

 private:
  std::size_t square_count_;
  std::array<std::array<Columns, max_squares>, 2> in_reach_{};
  std::array<std::array<Columns, direction_count>, max_squares> along_{};
  std::vector<Columns> shadows_;
};

}  // namespace crownhead
