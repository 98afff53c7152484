#pragma once

#include "compression/block_reader.hpp"
#include "generator/ruled/changed_reach.hpp"
#include "generator/ruled/ruled_captures.hpp"
#include "generator/ruled/run_moves.hpp"

namespace crownhead {

/// One table of a pair while it is solved under draw rules.
struct TableInProgress {
  TableInProgress(RuledTables& tables, const PairSide& own, const PairSide& opponent, bool wants_needs);

  BuildContext& build;
  const Kernels& kernels;
  const PairSide& side;
  Material material;
  Limits limits;
  RunPlanes planes;
  TableIndex index;
  bool with_needs;
  std::shared_ptr<const RunMoves> run_moves;  ///< null if its kings are free
  BlockReader plain;
  RuledCaptures captures;
  EntrySheet stepped;                  ///< the swapped table
  std::optional<EntrySheet> arrivals;  ///< none where no man can be crowned
  std::array<SheetKeeper, 2> keepers;  ///< of the swapped table
  ExitCountdown countdown;
  std::optional<ChangedReach> reach;  ///< none if no crossing can be passed over
};

/// A table's part in a patch.
struct RuledHalf {
  const TableInProgress& table;
  const Axis& axis;
  const Panel& panel;
  ManMoves man_moves;
  Journal& journal;
  PatchOutput& output;
  std::optional<RuledCaptures::Scores> captures;  ///< none if each crossing plays its own
  mutable std::mutex output_mutex;

  void hand_in(const PatchOutput& more) const {
    const std::scoped_lock lock(output_mutex);
    output.add(more);
  }
};

}  // namespace crownhead
