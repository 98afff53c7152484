#pragma once

#include <span>
#include <vector>

#include "indexing/axis.hpp"

namespace crownhead {

/// The steps of every placement of so many kings, as edges between king ranks. They serve every slice.
class KingMoves {
 public:
  /// `axis` has kings alone.
  KingMoves(const Variant& variant, const Axis& axis);

  /// What `passed` holds for a step to a neighbouring square.
  static constexpr std::uint8_t nothing_passed = max_squares;

  [[nodiscard]] SquareSet kings(std::uint32_t rank) const { return sets_[rank]; }
  /// The edges of a rank are first_edge()[rank] up to first_edge()[rank + 1].
  [[nodiscard]] const std::size_t* first_edge() const { return first_edge_.data(); }
  [[nodiscard]] const std::uint32_t* targets() const { return targets_.data(); }
  /// Flying kings only. Edges run outwards along each line, and this is where the edge before ended.
  [[nodiscard]] const std::uint8_t* passed() const { return passed_.data(); }

  /// Whether every edge has one that leads back.
  [[nodiscard]] bool reversible() const { return reversible_; }

  [[nodiscard]] std::size_t memory_bytes() const;
  /// An upper bound, for planning.
  [[nodiscard]] static double memory_bytes(const Variant& variant, int kings);

 private:
  bool reversible_;
  std::vector<SquareSet> sets_;
  std::vector<std::size_t> first_edge_;
  std::vector<std::uint32_t> targets_;
  std::vector<std::uint8_t> passed_;
};

/// Calls `visit(to, passed)` for each step of a king that only `kings` can block.
template <class Visit>
void for_each_king_step(const Variant& variant, SquareSet kings, Square from, Visit visit) {
  for (const Direction direction : variant.steps(Piece::king)) {
    std::uint8_t passed = KingMoves::nothing_passed;
    for (Square to = variant.board().neighbour(from, direction); to != no_square && !kings.contains(to);
         to = variant.board().neighbour(to, direction)) {
      visit(to, passed);
      if (!variant.flies(Piece::king)) break;
      passed = to.index;
    }
  }
}

}  // namespace crownhead
