#include "generator/ruled/changed_reach.hpp"

#include "generator/plan/estimate.hpp"

namespace crownhead {
namespace {

/// Where a man can be after up to so many jumps, if there is always something to jump.
SquareSet reach_of_jumps(const Variant& variant, Square from, int jumps) {
  const Board& board = variant.board();
  SquareSet reached(from);
  for (; jumps > 0; --jumps) {
    for (const Square square : SquareSet(reached)) {
      for (const Direction direction : variant.jumps(Piece::man)) {
        const Square over = board.neighbour(square, direction);
        if (over != no_square && board.neighbour(over, direction) != no_square)
          reached.insert(board.neighbour(over, direction));
      }
    }
  }
  return reached;
}

/// Calls `visit` with every way to leave `count` of the men.
template <class Visit>
void for_each_subset(SquareSet men, int count, SquareSet chosen, Visit& visit) {
  if (count == 0) return visit(chosen);
  for (; men.size() >= count; men.erase(men.first()))
    for_each_subset(men.without(men.first()), count - 1, chosen.with(men.first()), visit);
}

/// For each tile of `from`, the strips of `to` with the slices that `list(men, visit)` names for its own.
template <class List>
std::vector<std::vector<ArmyIndex>> strips_reached(const Axis& from, const Axis& to, List list) {
  std::vector<std::vector<ArmyIndex>> by_tile;
  for (const Axis::Tile& tile : from.tiles()) {
    std::vector<ArmyIndex> strips;
    const auto visit = [&](SquareSet men) { strips.push_back(to.slice_begin(men) / to.strip()); };
    for (std::size_t slice = tile.first_slice; slice < tile.end_slice; ++slice) list(from.slices()[slice].men, visit);
    std::ranges::sort(strips);
    by_tile.emplace_back(strips.begin(), std::unique(strips.begin(), strips.end()));
  }
  return by_tile;
}

}  // namespace

ChangedReach::ChangedReach(RuledTables& tables, const PairSide& side, const PairSide& opponent)
    : build_(tables.build()),
      side_(side),
      opponent_(opponent),
      by_capture_(side.axis->tiles().size() * opponent.axis->tiles().size()) {
  if (side.crowned) {
    const Material crowned{side.material.waiter, side.material.mover.crowned()};
    crowned_is_plain_ = tables.is_plain(crowned);
    crowned_notes_ = build_.notes(crowned);
  }
  for (const Material smaller : tables_after_captures(build_.variant(), {side.material})) {
    if (!tables.is_plain(smaller)) add_captures_into(smaller, *build_.notes(smaller));
  }
}

// Kings can be anywhere in a tile, so only the men tell where a capture cannot lead.
void ChangedReach::add_captures_into(Material smaller, BlockNotes& notes) {
  const Variant& variant = build_.variant();
  const TableIndex index = build_.index(smaller);
  const auto of_victims = strips_reached(*opponent_.axis, index.rows(), [&](SquareSet men, const auto& visit) {
    for_each_subset(men, smaller.mover.men, {}, visit);
  });

  const SquareSet crowning = variant.crowning_squares(Colour::white);
  const bool crowns = smaller.waiter != side_.material.mover;
  std::array<SquareSet, max_squares> reach;
  for (const Square square : variant.board().squares())
    reach[square.index] = reach_of_jumps(variant, square, side_.material.waiter.size() - smaller.mover.size());
  const auto of_capturers = strips_reached(*side_.axis, index.columns(), [&](SquareSet men, const auto& visit) {
    if (!crowns) visit(men);
    for (const Square from : men) {
      if (crowns && reach[from.index].intersects(crowning)) visit(men.without(from));
      for (const Square to : crowns ? SquareSet{} : reach[from.index] - crowning - men)
        visit(men.without(from).with(to));
    }
  });

  std::vector<bool> changed(notes.grid().blocks_down);
  for (std::size_t tile = 0; tile < of_capturers.size(); ++tile) {
    for (std::size_t row = 0; row < changed.size(); ++row) {
      changed[row] = std::ranges::any_of(of_capturers[tile], [&](ArmyIndex column) {
        return !notes.at({row * index.rows().strip(), column * index.columns().strip()}).is_plain;
      });
    }
    for (std::size_t opposing = 0; opposing < of_victims.size(); ++opposing) {
      if (std::ranges::any_of(of_victims[opposing], [&](ArmyIndex row) -> bool { return changed[row]; }))
        by_capture_[tile * of_victims.size() + opposing] = true;
    }
  }
}

bool ChangedReach::by_step(const ManMoves& moves, const Axis::Tile& tile, const Axis::Tile& opposing) const {
  for (std::size_t slice = tile.first_slice; slice < tile.end_slice; ++slice) {
    for (const ManMoves::Exit& exit : moves.of(slice).exits) {
      const bool crowns = exit.crowned_on != no_square;
      if (crowns && crowned_is_plain_) continue;
      if (!(crowns ? crowned_notes_ : opponent_.notes)->at({opposing.places.begin, exit.slice_begin}).is_plain)
        return true;
    }
  }
  return false;
}

}  // namespace crownhead
