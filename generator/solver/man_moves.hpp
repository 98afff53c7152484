#pragma once

#include <span>
#include <vector>

#include "generator/solver/panel.hpp"
#include "generator/solver/rectangle_graph.hpp"

namespace crownhead {

/// Calls `visit(from, to)` for each step of the men that only the men themselves can block.
template <class Visit>
void for_each_man_step(const Variant& variant, SquareSet men, Visit visit) {
  for (const Square from : men) {
    for (const Direction direction : variant.steps(Piece::man)) {
      Square to = variant.board().neighbour(from, direction);
      while (variant.rules().men_move_in_line && to != no_square && men.contains(to)) {
        to = variant.board().neighbour(to, direction);
      }
      if (to != no_square && !men.contains(to)) visit(from, to);
    }
  }
}

/// Where the men's steps lead from each slice of a panel.
class ManMoves {
 public:
  /// A step out of the tile, into rows that are solved.
  struct Exit {
    ArmyIndex slice_begin;
    Square crowned_on;                  ///< no_square unless the step leads into the crowned table
    std::uint32_t arrivals_before = 0;  ///< then ArrivalRows::before() of the slice
  };

  struct OfSlice {
    std::span<const Exit> exits;
    std::span<const ArmyIndex> inner;     ///< where the slices begin that an advance reaches within the tile
    std::span<const ArmyIndex> sideways;  ///< the same for the other steps, none of which leaves the tile
  };

  /// `crowned` is null where no crowning leads to a table.
  ManMoves(const Variant& variant, const Axis& axis, const Axis* crowned, const Panel& panel);

  /// By the slice's number on the axis.
  [[nodiscard]] OfSlice of(std::size_t slice) const {
    const Start* const start = &starts_[slice - first_slice_];
    return {{exits_.data() + start[0].exit, exits_.data() + start[1].exit},
            {inner_.data() + start[0].inner, inner_.data() + start[1].inner},
            {sideways_.data() + start[0].sideways, sideways_.data() + start[1].sideways}};
  }

  [[nodiscard]] std::span<const Exit> exits() const { return exits_; }
  /// Among the panel's own tiles.
  [[nodiscard]] const Reads& tile_reads() const { return tile_reads_; }

  /// An upper bound, for each slice of the panel.
  [[nodiscard]] static std::size_t bytes_per_slice(const Variant& variant, int men);

 private:
  struct Start {
    std::size_t exit;
    std::size_t inner;
    std::size_t sideways;
  };

  std::size_t first_slice_;
  std::vector<Start> starts_;
  std::vector<Exit> exits_;
  std::vector<ArmyIndex> inner_;
  std::vector<ArmyIndex> sideways_;
  Reads tile_reads_;
};

/// The other panels of its axis, and the panels of the crowned one, that the men of each panel step into.
struct PanelReads {
  Reads own;
  Reads crowned;

  PanelReads(const Variant& variant, const Axis& axis, const Axis* crowned_axis, std::span<const Panel> panels,
             std::span<const Panel> crowned_panels);
};

}  // namespace crownhead
