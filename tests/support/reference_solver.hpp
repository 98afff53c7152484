#pragma once

#include <map>
#include <vector>

#include "indexing/table_index.hpp"

namespace crownhead {

/// A plain retrograde solver, one position at a time and all in memory. It shares no solving code with generator/,
/// which makes it the tests' second opinion and the benchmarks' baseline. Not for use from several threads.
class ReferenceSolver {
 public:
  explicit ReferenceSolver(Variant variant, bool with_dtc = true) : variant_(std::move(variant)), with_dtc_(with_dtc) {}

  /// Solves the material, its swapped one, and all that they lead to, unless that is done already.
  void solve(Material material);

  /// The value of a position whose material is solved, or in which the side to move has no piece.
  [[nodiscard]] Value value(const Position& position) const;

 private:
  class Retrograde;

  struct Entry {
    Outcome wdl = Outcome::draw;
    Plies dtw{};
    Plies dtc{};
  };

  struct Table {
    TableIndex index;
    std::vector<Entry> entries;

    [[nodiscard]] std::size_t place_of(const Position& position) const {
      const TableCell cell = index.rank(position);
      return cell.row * index.columns().size() + cell.column;
    }
  };

  [[nodiscard]] Entry entry(const Position& position) const;

  Variant variant_;
  bool with_dtc_;
  std::map<Material, Table> tables_;
};

}  // namespace crownhead
