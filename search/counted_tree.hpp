#pragma once

#include <map>

#include "crownhead/probe/tablebase.hpp"
#include "search/budget.hpp"

namespace crownhead::searching {

/// What a proof that ignores draw rules shows under them. A count only ever turns a result into a draw, but a king
/// limit may change anything.
[[nodiscard]] Proof under_rules(Proof plain, const Referee& referee, const Position& position);

/// Proves values under draw rules by following every line with its counts, as far as tables or the end of the game.
class CountedTree {
 public:
  /// The tables may be null.
  CountedTree(const Referee& referee, const RuledTablebase* tables);

  /// What is certain without a move being made.
  [[nodiscard]] Proof at_sight(const GameState& state, Budget& budget);
  /// Looks so many plies ahead. Throws OutOfBudget.
  [[nodiscard]] Proof prove(const GameState& state, int depth, Budget& budget);

 private:
  /// Whether the side to move is sure of at least this result, or with `at_most` sure of no more.
  struct Goal {
    Outcome outcome;
    bool at_most;

    [[nodiscard]] bool is_met_by(Proof proof) const {
      return at_most ? proof.at_most <= outcome : proof.at_least >= outcome;
    }
  };

  [[nodiscard]] bool reaches(const GameState& state, Goal goal, int depth, Budget& budget);
  [[nodiscard]] Proof from_tables(const GameState& state, Budget& budget);

  const Referee& referee_;
  const RuledTablebase* tables_;
  std::map<Material, bool> has_table_;  ///< spares the disk a question for each node
};

}  // namespace crownhead::searching
