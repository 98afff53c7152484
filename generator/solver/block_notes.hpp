#pragma once

#include <vector>

#include "generator/storage/workspace.hpp"
#include "indexing/block_grid.hpp"

namespace crownhead {

/// What the plain solver saw of each block of a table, by which the solver for draw rules can pass over most of them.
/// A block's note is written by the thread that solves it, before anything reads the block.
class BlockNotes {
 public:
  struct Note {
    std::uint32_t wins = 0;
    std::uint32_t draws = 0;
    std::uint32_t losses = 0;
    std::uint16_t turns = 0;  ///< in which its crossing settled; 0 if another run solved it
    bool is_plain = false;    ///< its whole crossing is known to have the same values under the draw rules
  };

  BlockNotes(Workspace& workspace, const BlockGrid& grid)
      : grid_(grid), reservation_(workspace, grid.block_count() * sizeof(Note)), notes_(grid.block_count()) {}

  [[nodiscard]] const BlockGrid& grid() const { return grid_; }
  /// That of the block with the cell.
  [[nodiscard]] Note& at(TableCell cell) { return notes_[grid_.block_of(cell)]; }

  /// Calls `visit(block, note)` for each block of a rectangle.
  template <class Visit>
  void for_each(IndexRange rows, IndexRange columns, Visit visit) {
    for (ArmyIndex row = rows.begin; row < rows.end; row += grid_.shape().rows()) {
      for (ArmyIndex column = columns.begin; column < columns.end; column += grid_.shape().columns())
        visit(grid_.block_of({row, column}), at({row, column}));
    }
  }

 private:
  BlockGrid grid_;
  Workspace::Reservation reservation_;
  std::vector<Note> notes_;
};

}  // namespace crownhead
