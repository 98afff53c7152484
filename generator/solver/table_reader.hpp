#pragma once

#include "generator/solver/solved_tables.hpp"
#include "generator/storage/conversion.hpp"

namespace crownhead {

/// Reads a solved table back as the solver's results. Files leave out forced captures, which are played again. Some
/// also leave out what one ply of steps tells, which is then played too.
class TableReader {
 public:
  /// Is given each block's results, in the base of the scores, from any thread.
  using Visitor = std::function<void(const CaptureScores& results, StripPart block)>;

  /// A table that is still being solved or written is read from its journal, and any other from its file.
  TableReader(BuildContext& build, SolvedTables& solved, Material material, std::shared_ptr<const Journal> journal);

  /// Whether the stored values and the captures are all that there is to know.
  [[nodiscard]] bool is_complete() const { return form_ == Form::whole || (form_ == Form::kept && !symmetric()); }
  /// Whether they are enough to know so much.
  [[nodiscard]] bool stores(Known known) const {
    return is_complete() || (known == Known::losses && form_ == Form::losses) ||
           (known == Known::kept_half && form_ == Form::kept);
  }

  /// The movers and waiters that are worth reading along with a cell. They lie within its patch.
  [[nodiscard]] std::pair<IndexRange, IndexRange> part_with(TableCell cell, bool stored_only) const;

  /// The results of some strips of movers against some of waiters. Unless it is complete, the movers are a panel.
  void read(IndexRange movers, IndexRange waiters, const Visitor& visit) const;
  /// The same for any strips, but what the file leaves to one ply of steps counts as a draw.
  void read_stored(IndexRange movers, IndexRange waiters, const Visitor& visit) const;

 private:
  [[nodiscard]] bool symmetric() const { return material_ == material_.swapped(); }
  void read_with_steps(const Panel& movers, IndexRange waiters, const Visitor& visit) const;
  void decode(const CaptureScores& scores, const Grid* by_steps, const Visitor& visit) const;

  BuildContext& build_;
  SolvedTables& solved_;
  Material material_;
  std::shared_ptr<const Journal> journal_;
  TableIndex index_;
  std::vector<Panel> mover_panels_;
  std::vector<Panel> waiter_panels_;
  std::unique_ptr<const SolvedTables::Captures> captures_;
  std::optional<BlockReader> file_;
  Form form_;
};

}  // namespace crownhead
