#include "generator/solver/man_moves.hpp"

#include "crownhead/platform/parallel.hpp"
#include "generator/solver/arrival_rows.hpp"
#include "rules/conversion.hpp"

namespace crownhead {
namespace {

std::size_t most_man_steps(const Variant& variant, int men) {
  return static_cast<std::size_t>(men) * std::popcount(variant.steps(Piece::man).bits());
}

void add_once(std::vector<std::size_t>& list, std::size_t number) {
  if (std::ranges::find(list, number) == list.end()) list.push_back(number);
}

}  // namespace

ManMoves::ManMoves(const Variant& variant, const Axis& axis, const Axis* crowned, const Panel& panel)
    : first_slice_(panel.tiles.front().first_slice) {
  const SquareSet crowning = variant.crowning_squares(Colour::white);
  std::vector<std::size_t> tile_of_strip;

  // Growing would hold the old and the new at once, while room that is never filled takes no memory.
  const std::size_t slices = panel.tiles.back().end_slice - first_slice_;
  starts_.reserve(slices + 1);
  exits_.reserve(slices * most_man_steps(variant, axis.force().men));

  for (const Axis::Tile& tile : panel.tiles) {
    std::vector<std::size_t>& reads = tile_reads_.emplace_back();
    for (std::size_t slice = tile.first_slice; slice < tile.end_slice; ++slice) {
      starts_.push_back({exits_.size(), inner_.size(), sideways_.size()});
      const SquareSet men = axis.slices()[slice].men;
      for_each_man_step(variant, men, [&](Square from, Square to) {
        if (crowning.contains(to)) {
          if (crowned == nullptr) return;  // it wins the game, which the capture pass has seen to
          const ArmyIndex target = crowned->slice_begin(men.without(from));
          exits_.push_back({target, to, ArrivalRows(variant, *crowned).before(target)});
          return;
        }
        const ArmyIndex target = axis.slice_begin(men.without(from).with(to));
        if (tile.places.contains(target)) {
          (advances(variant.board(), from, to) ? inner_ : sideways_).push_back(target);
          return;
        }
        exits_.push_back({target, no_square});
        if (panel.places.contains(target)) add_once(reads, tile_of_strip[(target - panel.places.begin) / axis.strip()]);
      });
    }
    tile_of_strip.resize((tile.places.end - panel.places.begin) / axis.strip(), tile_reads_.size() - 1);
  }
  starts_.push_back({exits_.size(), inner_.size(), sideways_.size()});
}

std::size_t ManMoves::bytes_per_slice(const Variant& variant, int men) {
  return sizeof(Start) + most_man_steps(variant, men) * sizeof(Exit);
}

PanelReads::PanelReads(const Variant& variant, const Axis& axis, const Axis* crowned_axis,
                       std::span<const Panel> panels, std::span<const Panel> crowned_panels)
    : own(panels.size()), crowned(panels.size()) {
  parallel_for(panels.size(), [&](std::size_t nth) {
    const ManMoves moves(variant, axis, crowned_axis, panels[nth]);
    for (const ManMoves::Exit& exit : moves.exits()) {
      const bool crowning = exit.crowned_on != no_square;
      const std::span<const Panel> targets = crowning ? crowned_panels : panels;
      const auto target = static_cast<std::size_t>(&panel_holding(targets, exit.slice_begin) - targets.data());
      if (crowning || target != nth) add_once((crowning ? crowned : own)[nth], target);
    }
  });
}

}  // namespace crownhead
