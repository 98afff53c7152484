#pragma once

#include <deque>
#include <functional>

#include "crownhead/platform/parallel.hpp"
#include "generator/solver/build_context.hpp"
#include "generator/storage/journal.hpp"

// The order in which a pair is solved, with or without draw rules.

namespace crownhead {

/// Told, after each patch, which share of the pair is solved, and whether an earlier run did that work.
using PatchListener = std::function<void(double share, bool resumed)>;

/// One side of a pair, as the side to move.
struct PairSide {
  PairSide(BuildContext& build, TableId table);

  Material material;
  std::shared_ptr<const Axis> axis;
  std::shared_ptr<const Axis> crowned;
  std::shared_ptr<const KingMoves> king_moves;
  std::vector<Panel> panels;
  std::vector<Panel> crowned_panels;
  BlockGrid blocks;
  Form form;
  std::shared_ptr<BlockNotes> notes;  ///< null if no job reads them
  Workspace::Reservation reservation;
  PanelReads reads;
};

/// Lets go of each rectangle of a sheet when the last patch that reads it is done.
class Countdown {
 public:
  /// `reads` names the panels of rows that each panel reads. With a null sheet it does nothing.
  Countdown(PagedSheet* sheet, std::span<const Panel> rows, std::span<const Panel> columns, Reads reads);

  void finish(std::size_t panel, std::size_t column);

 private:
  PagedSheet* sheet_;
  std::span<const Panel> rows_;
  std::span<const Panel> columns_;
  Reads reads_;
  std::vector<std::atomic<int>> left_;
};

/// Does that for the two sheets that a side's men step into. One that a later job reads is given as null.
class ExitCountdown {
 public:
  ExitCountdown(const PairSide& side, const PairSide& opponent, PagedSheet* stepped, PagedSheet* arrivals);

  void finish(std::size_t panel, std::size_t column) {
    own_.finish(panel, column);
    crowned_.finish(panel, column);
  }

 private:
  Countdown own_;
  Countdown crowned_;
};

/// A panel of the pair's first side against one of its second. Between equal forces they may be the same.
struct Patch {
  std::size_t number;
  const Panel& outer;
  const Panel& inner;
};

/// The bytes that solving a patch takes.
struct Footprint {
  double patch;
  double crossing;  ///< its largest
};

/// The patches of a job: those of its part, and any that they need and that its journal does not have.
class Patches {
 public:
  /// Takes over the records that a job of the same `kind` has left.
  Patches(BuildContext& build, const Job& job, Journal& journal, PatchListener listener, std::uint64_t kind = 0);

  [[nodiscard]] const std::deque<PairSide>& sides() const { return sides_; }
  [[nodiscard]] bool symmetric() const { return sides_.size() == 1; }
  [[nodiscard]] Patch largest() const;
  [[nodiscard]] std::size_t man_move_bytes(const Patch& patch) const;

  /// Calls `solve` for each patch that is still to do, as many at once as the memory allows.
  void run(Footprint largest, ExitCountdown& outer, ExitCountdown& inner,
           const std::function<void(const Patch&)>& solve);

  /// Calls `solve(first, its tile, second, its tile)` for each crossing of two halves of a patch, after those that it
  /// reads. The smaller force comes first. A half has an `axis`, a `panel` and `man_moves`.
  template <class Half, class Solve>
  void run_crossings(const Half& one, const Half& other, bool side_by_side, Solve solve) const {
    const bool one_is_smaller = one.axis.force().size() <= other.axis.force().size();
    const Half& first = one_is_smaller ? one : other;
    const Half& second = one_is_smaller ? other : one;
    const RectangleGraph graph(first.man_moves.tile_reads(), second.man_moves.tile_reads());
    run_graph(graph.comes_after, side_by_side ? crossings_at_once_ : 1, [&](std::size_t nth) {
      const auto [a, b] = graph.rectangles[nth];
      solve(first, first.panel.tiles[a], second, second.panel.tiles[b]);
    });
  }

  /// So much more of the patch is done.
  void report(const Patch& patch, double gain) { report(shares_[patch.number] * gain, false); }
  /// For long work after the last patch.
  void report_again() { report(0, false); }

  /// The solvers count the values that they store, while the number of positions comes from a formula. Throws
  /// CorruptTable, and removes the journal, if the two differ.
  void check_totals() const;

 private:
  void choose(std::optional<PairPart> part);
  void report(double gain, bool resumed);

  BuildContext& build_;
  TableId pair_;
  Journal& journal_;
  PatchListener listener_;
  std::deque<PairSide> sides_;
  RectangleGraph graph_;        ///< between equal forces, a patch and its mirror image are solved together
  std::vector<double> shares_;  ///< by patch; 0 for those that are left to other parts
  std::size_t crossings_at_once_ = 1;
  std::mutex mutex_;
  double share_done_ = 0;
};

}  // namespace crownhead
