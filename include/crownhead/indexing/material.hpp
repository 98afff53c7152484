#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "crownhead/rules/variant.hpp"

namespace crownhead {

/// The most pieces, both sides together, that a table may have.
inline constexpr int max_pieces = 12;
/// With more pieces than this, forced captures are not played out in search of a table: they could branch for ever.
inline constexpr int most_pieces_played_out = 20;

/// How many kings and men one side has.
struct Force {
  int kings = 0;
  int men = 0;

  [[nodiscard]] static constexpr Force of(const Army& army) { return {army.kings.size(), army.men.size()}; }
  [[nodiscard]] constexpr int size() const { return kings + men; }
  [[nodiscard]] constexpr int count(Piece piece) const { return piece == Piece::man ? men : kings; }
  [[nodiscard]] constexpr Force without(Piece piece) const {
    return piece == Piece::man ? Force{kings, men - 1} : Force{kings - 1, men};
  }
  /// With one man crowned.
  [[nodiscard]] constexpr Force crowned() const { return {kings + 1, men - 1}; }
  friend constexpr auto operator<=>(Force, Force) = default;
};

/// What a table is about: the pieces of the side to move and of the side that waits, whatever their colours.
struct Material {
  Force mover;
  Force waiter;

  [[nodiscard]] static constexpr Material of(const Position& position) {
    return {Force::of(position.mover()), Force::of(position.waiter())};
  }
  [[nodiscard]] constexpr int piece_count() const { return mover.size() + waiter.size(); }
  /// With the other side to move.
  [[nodiscard]] constexpr Material swapped() const { return {waiter, mover}; }
  friend constexpr auto operator<=>(Material, Material) = default;
};

/// "KKMvKM": kings before men, the side to move first.
[[nodiscard]] std::string name_of(Material material);

/// Reads a material's name in any case and any order of K and M. Throws InvalidInput, or LimitExceeded.
[[nodiscard]] Material parse_material(const Variant& variant, std::string_view text);

/// Throws LimitExceeded, with the limit, for a material that the index cannot number.
void require_indexable(const Variant& variant, Material material);

/// The order of listings: fewer pieces first, then the even splits, then kings before men.
[[nodiscard]] bool listed_before(Material a, Material b);

/// Every material of 2 to `pieces` pieces with at most `per_side` a side, in the order of listings. No capture or
/// crowning leads out of such a set. Throws as require_indexable does, and InvalidInput if `per_side` is below 1.
[[nodiscard]] std::vector<Material> materials_up_to(const Variant& variant, int pieces, int per_side = max_pieces);

/// The number of placements with no man on its own crowning squares, for one colour to move.
[[nodiscard]] std::uint64_t position_count(const Variant& variant, Material material);

/// The number of ways to pick k things out of n; 0 if there are too few.
[[nodiscard]] constexpr std::uint64_t choose(int n, int k) {
  if (k < 0 || k > n) return 0;
  std::uint64_t ways = 1;
  for (int i = 1; i <= k; ++i) ways = ways * (n - k + i) / i;
  return ways;
}

/// The number of squares that a man of one colour may stand on.
[[nodiscard]] inline int man_square_count(const Variant& variant) {
  return variant.board().square_count() - variant.crowning_squares(Colour::white).size();
}

}  // namespace crownhead
