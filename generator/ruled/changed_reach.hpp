#pragma once

#include "generator/ruled/ruled_tables.hpp"
#include "generator/solver/patches.hpp"

namespace crownhead {

/// Which crossings of one side can reach, with a capture or a man's step, a block that the draw rules have changed.
/// Where none can, the rules make a difference only if the crossing itself outlasts the count. It errs towards yes.
class ChangedReach {
 public:
  /// The smaller and the crowned tables must be finished.
  ChangedReach(RuledTables& tables, const PairSide& side, const PairSide& opponent);

  [[nodiscard]] bool by_capture(const Axis::Tile& tile, const Axis::Tile& opposing) const {
    return by_capture_[(&tile - side_.axis->tiles().data()) * opponent_.axis->tiles().size() +
                       (&opposing - opponent_.axis->tiles().data())];
  }
  /// The crossings that the steps lead to must be done.
  [[nodiscard]] bool by_step(const ManMoves& moves, const Axis::Tile& tile, const Axis::Tile& opposing) const;

 private:
  void add_captures_into(Material smaller, BlockNotes& notes);

  BuildContext& build_;
  const PairSide& side_;
  const PairSide& opponent_;
  bool crowned_is_plain_ = true;
  std::shared_ptr<BlockNotes> crowned_notes_;
  std::vector<bool> by_capture_;
};

}  // namespace crownhead
