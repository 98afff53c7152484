#pragma once

#include "generator/ruled/ruled_tables.hpp"

namespace crownhead {

/// The captures of one table under draw rules.
///
/// Whether a capture takes the king that has the run differs from column to column, which the capture pass cannot
/// follow. So it is played against the worst and the best of all entries, and the few cells that differ one by one.
class RuledCaptures {
 public:
  /// Those of a rectangle.
  struct Scores {
    CaptureScores worst;
    std::optional<CaptureScores> best;  ///< none if no capture's worth depends on the entry
  };

  /// The cells whose captures are worth more than the worst, at some ending count or run of the waiter's.
  struct Varying {
    std::size_t entries;
    std::vector<TableCell> cells;
    std::vector<std::uint8_t> scores;  ///< for each cell, by entry: 1 wins, 2 does not lose

    [[nodiscard]] unsigned score(std::size_t nth, int entry) const { return scores[nth * entries + entry]; }
  };

  /// Unless it is `with_runs`, the waiter has none.
  RuledCaptures(RuledTables& tables, Material material, bool with_runs);

  [[nodiscard]] Scores play(IndexRange rows, IndexRange columns) const;
  /// Of a rectangle within that of the scores.
  [[nodiscard]] Varying varying(const Scores& scores, IndexRange rows, IndexRange columns) const;

 private:
  struct Smaller {
    TableIndex index;
    EntrySheet sheet;
  };

  void score_by_entry(const Position& position, std::span<std::uint8_t> scores) const;

  BuildContext& build_;
  TableIndex index_;
  Limits limits_;
  RunStates waiter_runs_;
  std::map<Material, Smaller> smaller_;
  std::unique_ptr<const SolvedTables::Captures> worst_;
  std::unique_ptr<const SolvedTables::Captures> best_;
};

}  // namespace crownhead
