#pragma once

#include <functional>
#include <span>
#include <vector>

#include "generator/solver/panel.hpp"
#include "generator/storage/grid.hpp"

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
    const Sheet* sheet;  ///< null for a step that is not to be played now
    ArmyIndex slice_begin;
    Square crowned_on;  ///< no_square unless the step leads into the crowned table, whose sheet has arrival rows only
    std::uint32_t first_rank = 0;  ///< the king rank of the row at `slice_begin`
  };

  struct OfSlice {
    std::span<const Exit> exits;
    std::span<const ArmyIndex> inner;     ///< where the slices begin that an advance reaches within the tile
    std::span<const ArmyIndex> sideways;  ///< the same for the other steps, none of which leaves the tile
  };

  /// Gives the sheet that holds a row of the same table, or of the crowned one.
  using SheetFinder = std::function<const Sheet*(bool crowned, ArmyIndex row)>;

  /// `crowned` is null where no man can be crowned.
  ManMoves(const Variant& variant, const Axis& axis, const Axis* crowned, const Panel& panel, const SheetFinder& find);

  /// By the slice's number on the axis.
  [[nodiscard]] OfSlice of(std::size_t slice) const {
    const Start* const start = &starts_[slice - first_slice_];
    return {{exits_.data() + start[0].exit, exits_.data() + start[1].exit},
            {inner_.data() + start[0].inner, inner_.data() + start[1].inner},
            {sideways_.data() + start[0].sideways, sideways_.data() + start[1].sideways}};
  }

  /// For each tile of the panel, the longest chain of the panel's tiles that it depends on.
  [[nodiscard]] std::span<const int> levels() const { return levels_; }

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
  std::vector<int> levels_;
};

/// For each panel of an axis, and of its crowned one, the last panel whose men step into it.
struct LastReaders {
  std::vector<const Panel*> own;
  std::vector<const Panel*> crowned;

  LastReaders(const Variant& variant, const Axis& axis, const Axis* crowned_axis, std::span<const Panel> panels,
              std::span<const Panel> crowned_panels);
};

}  // namespace crownhead
