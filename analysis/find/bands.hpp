#pragma once

#include <memory>

#include "analysis/find/block_filter.hpp"
#include "crownhead/platform/stop.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "generator/solver/outcome_reader.hpp"

namespace crownhead {

/// A block of a table, with the cells that may pass a filter.
struct FilteredBlock {
  IndexRange rows;
  IndexRange columns;
  CellMask cells;                     ///< empty if none may
  std::vector<OutcomeBits> outcomes;  ///< empty unless they have been read
  bool settled = false;               ///< all of those cells do pass
};

/// Filters a table's blocks in the order of a scan, down one strip of columns after another.
///
/// Where the result matters it reads whole blocks of outcomes, but only once probing would have cost as much as
/// getting ready for that, so that a few matches come at once and all of them at the solver's speed.
class Bands {
 public:
  /// With `wants_outcomes` they are worth reading even if the filter does not ask about them. Under draw rules
  /// none are read.
  Bands(const Tablebase& tablebase, const TableIndex& index, const Filter& filter, bool wants_outcomes, StopToken stop);

  /// The next rectangle of blocks, or none after the last. Use it within with_threads().
  [[nodiscard]] std::vector<FilteredBlock> next();

 private:
  [[nodiscard]] bool should_read(std::uint64_t candidates, std::uint64_t cells);
  void read_outcomes(std::vector<FilteredBlock>& band);
  void keep_results(FilteredBlock& block, const std::vector<OutcomeBits>& passed) const;

  const Tablebase& tablebase_;
  const TableIndex& index_;
  const Filter& filter_;
  BlockGrid grid_;
  BlockFilter block_filter_;
  StopToken stop_;
  bool may_read_;
  std::uint64_t cells_held_;
  std::uint64_t blocks_done_ = 0;
  std::uint64_t probes_ = 0;
  std::unique_ptr<OutcomeReader> reader_;
};

}  // namespace crownhead
