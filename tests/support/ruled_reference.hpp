#pragma once

#include <map>
#include <vector>

#include "crownhead/rules/referee.hpp"
#include "indexing/table_index.hpp"

namespace crownhead {

/// The reference solver for the full state under draw rules: every position, king run and pair of counts has a value
/// of its own. It assumes nothing about how they hang together. For quiet counts of up to 126, and a few pieces.
class RuledReferenceSolver {
 public:
  /// A bit for each number of quiet plies left; where no quiet count runs, bit 0 alone.
  struct ByQuiet {
    SquareSet::Bits wins = 0;
    SquareSet::Bits losses = 0;

    friend bool operator==(const ByQuiet&, const ByQuiet&) = default;
  };

  RuledReferenceSolver(Referee referee, int pieces);

  /// The values at the state's runs and ending count.
  [[nodiscard]] ByQuiet values(const GameState& state) const;
  [[nodiscard]] Outcome wdl(const GameState& state) const;

  /// The position at fresh counts, with every pair of runs that its kings can have.
  [[nodiscard]] std::vector<GameState> with_every_run(const Position& position) const;

 private:
  struct Table {
    TableIndex index;
    std::size_t runs;
    std::size_t endings;
    std::vector<ByQuiet> values;
  };
  struct Edge;
  struct Node;

  [[nodiscard]] std::size_t run_count(Force force) const;
  /// Where the state's values begin in its table.
  [[nodiscard]] std::size_t place_of(const Table& table, const GameState& state) const;
  void solve(Material material);
  [[nodiscard]] ByQuiet best_of(const Node& node, std::span<const Edge> edges, int ending_left) const;

  Referee referee_;
  std::map<Material, Table> tables_;
};

}  // namespace crownhead
