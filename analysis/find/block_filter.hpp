#pragma once

#include "crownhead/analysis/filter.hpp"
#include "indexing/stored_cells.hpp"

namespace crownhead {

/// The conditions of a filter that need no table, tested for a block's rows at a time.
class BlockFilter {
 public:
  /// All three must outlive it.
  BlockFilter(const Variant& variant, const TableIndex& index, const Filter& filter);

  /// The cells of a block that may pass; empty if it is plain that none does.
  [[nodiscard]] CellMask candidates(IndexRange rows, IndexRange columns) const;
  /// Whether those cells meet every condition that needs no table.
  [[nodiscard]] bool is_exact() const;

 private:
  /// What one side's pieces tell, a bit for each place of its axis.
  struct Traits {
    Traits(const Variant& variant, const Axis& axis, Colour colour, const Filter& filter);

    [[nodiscard]] bool allows_any(IndexRange places) const;

    CellMask allowed;
    CellMask odd;              ///< the army alone would give the side to move the opposition
    std::vector<CellMask> on;  ///< for each of the filter's: the army meets it
  };

  void keep_placements(CellMask& cells, IndexRange rows, IndexRange columns) const;
  void drop_threats(CellMask& cells, IndexRange rows, IndexRange columns) const;

  const Variant& variant_;
  const TableIndex& index_;
  const Filter& filter_;
  Traits movers_;
  Traits waiters_;
};

}  // namespace crownhead
