#include "generator/solver/king_moves.hpp"

namespace crownhead {
namespace {

/// As many edges as there would be if kings never stood in each other's way.
std::uint64_t most_edges(const Variant& variant, int kings) {
  std::uint64_t steps = 0;
  for (const Square from : variant.board().squares()) {
    for_each_king_step(variant, {}, from, [&](Square, std::uint8_t) { ++steps; });
  }
  return steps * choose(variant.board().square_count() - 2, kings - 1);
}

}  // namespace

KingMoves::KingMoves(const Variant& variant, const Axis& axis)
    : reversible_(variant.steps(Piece::king) == variant.steps(Piece::king).turned()) {
  const bool flying = variant.flies(Piece::king);
  sets_.reserve(axis.slice_size());
  first_edge_.reserve(axis.slice_size() + 1);
  targets_.reserve(most_edges(variant, axis.force().kings));
  if (flying) passed_.reserve(targets_.capacity());
  axis.for_each({0, axis.size()}, [&](ArmyIndex, const Army& army) {
    sets_.push_back(army.kings);
    first_edge_.push_back(targets_.size());
    for (const Square from : army.kings) {
      const SquareSet others = army.kings.without(from);
      for_each_king_step(variant, others, from, [&](Square to, std::uint8_t passed) {
        targets_.push_back(axis.king_rank(others.with(to)));
        if (flying) passed_.push_back(passed);
      });
    }
  });
  first_edge_.push_back(targets_.size());
}

std::size_t KingMoves::memory_bytes() const {
  return sets_.size() * (sizeof(SquareSet) + sizeof(std::size_t)) + targets_.size() * sizeof(std::uint32_t) +
         passed_.size();
}

double KingMoves::memory_bytes(const Variant& variant, int kings) {
  return 24.0 * static_cast<double>(choose(variant.board().square_count(), kings)) +
         5.0 * static_cast<double>(most_edges(variant, kings));
}

}  // namespace crownhead
