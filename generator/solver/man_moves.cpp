#include "generator/solver/man_moves.hpp"

#include "crownhead/rules/conversion.hpp"
#include "generator/solver/arrival_rows.hpp"

namespace crownhead {
namespace {

std::size_t most_man_steps(const Variant& variant, int men) {
  return static_cast<std::size_t>(men) * std::popcount(variant.steps(Piece::man).bits());
}

}  // namespace

ManMoves::ManMoves(const Variant& variant, const Axis& axis, const Axis* crowned, const Panel& panel,
                   const SheetFinder& find)
    : first_slice_(panel.tiles.front().first_slice) {
  const SquareSet crowning = variant.crowning_squares(Colour::white);
  std::vector<int> level_of_strip(panel.places.size() / axis.strip());
  const auto level_at = [&](ArmyIndex row) -> int& {
    return level_of_strip[(row - panel.places.begin) / axis.strip()];
  };

  // Growing would hold the old and the new at once, while room that is never filled takes no memory.
  const std::size_t slices = panel.tiles.back().end_slice - first_slice_;
  starts_.reserve(slices + 1);
  exits_.reserve(slices * most_man_steps(variant, axis.force().men));

  for (const Axis::Tile& tile : panel.tiles) {
    int level = 0;
    for (std::size_t slice = tile.first_slice; slice < tile.end_slice; ++slice) {
      starts_.push_back({exits_.size(), inner_.size(), sideways_.size()});
      const SquareSet men = axis.slices()[slice].men;
      for_each_man_step(variant, men, [&](Square from, Square to) {
        if (crowning.contains(to)) {
          const ArmyIndex target = crowned->slice_begin(men.without(from));
          const ArrivalRows arrivals(variant, *crowned);
          exits_.push_back({find(true, target), arrivals.begin_of(target), to, arrivals.first_rank()});
          return;
        }
        const ArmyIndex target = axis.slice_begin(men.without(from).with(to));
        if (tile.places.contains(target)) {
          (advances(variant.board(), from, to) ? inner_ : sideways_).push_back(target);
          return;
        }
        exits_.push_back({find(false, target), target, no_square});
        if (panel.places.contains(target)) level = std::max(level, level_at(target) + 1);
      });
    }
    levels_.push_back(level);
    for (ArmyIndex row = tile.places.begin; row < tile.places.end; row += axis.strip()) level_at(row) = level;
  }
  starts_.push_back({exits_.size(), inner_.size(), sideways_.size()});
}

std::size_t ManMoves::bytes_per_slice(const Variant& variant, int men) {
  return sizeof(Start) + most_man_steps(variant, men) * sizeof(Exit);
}

LastReaders::LastReaders(const Variant& variant, const Axis& axis, const Axis* crowned_axis,
                         std::span<const Panel> panels, std::span<const Panel> crowned_panels)
    : crowned(crowned_panels.size(), panels.data()) {
  for (const Panel& panel : panels) own.push_back(&panel);
  for (const Panel& panel : panels.subspan(1)) {
    const ManMoves moves(variant, axis, crowned_axis, panel, [&](bool crowning, ArmyIndex row) {
      const std::span<const Panel> targets = crowning ? crowned_panels : panels;
      (crowning ? crowned : own)[&panel_holding(targets, row) - targets.data()] = &panel;
      return nullptr;
    });
  }
}

}  // namespace crownhead
