#pragma once

#include "crownhead/oracle/answer.hpp"
#include "crownhead/oracle/on_demand.hpp"

namespace crownhead {

/// A value by any means, under a tablebase's draw rules: from the table if it is there, by a build if that is quick,
/// and else by a proof. It is cheap to make, remembers what it has proved, and is for one thread at a time.
///
/// A missing table is part of the answer. Members throw IllegalPosition, StorageError for a damaged table or a failed
/// build, and as Budget::require_time() does.
class Oracle {
 public:
  /// Throws InvalidInput for a budget out of range.
  Oracle(Tablebase tablebase, Budget budget);

  [[nodiscard]] const Tablebase& tablebase() const { return on_demand_.tablebase(); }
  [[nodiscard]] const Referee& referee() const { return tablebase().referee(); }
  [[nodiscard]] const Budget& budget() const { return on_demand_.budget(); }
  [[nodiscard]] const OnDemand& on_demand() const { return on_demand_; }
  /// For the questions from now on. What has been proved is kept.
  void set_budget(Budget budget);

  [[nodiscard]] Answer ask(const GameState& state, Question question = {});

  /// What the tables and quick builds make certain, without a search.
  [[nodiscard]] Proof bounds(const GameState& state) const;

  /// Searches, for as long as the budget allows. Asking again goes on from there. Before the first search that is not
  /// a brief one, it builds the largest whole set of smaller tables that the budget allows. Once such searches
  /// have taken as long as learning an evaluation would, it learns one.
  [[nodiscard]] ProofResult prove(const GameState& state);
  /// Goes on from prove(), to what each move is worth. `nodes` makes it a search of that size on one thread.
  [[nodiscard]] ProofResult prove_moves(const GameState& state, const ProofResult& known,
                                        std::optional<std::uint64_t> nodes = {});
  /// What the tables and the searches so far make certain, at no cost.
  [[nodiscard]] Proof recalled(const GameState& state) const;
  /// The one that makes its searches, ready for a position of that size. It lasts until forget().
  [[nodiscard]] Prover& prover_for(const Position& position);
  /// Frees the memory of the searches.
  void forget() { prover_.reset(); }

 private:
  [[nodiscard]] Answer from_tables(const GameState& state, Question question) const;
  [[nodiscard]] Answer beyond_tables(const GameState& state, Question question, Obstacle obstacle);
  [[nodiscard]] ProofLimits limits(std::optional<std::uint64_t> nodes, double seconds_spent = 0) const;

  OnDemand on_demand_;
  std::optional<Prover> prover_;
  double cpu_seconds_searched_ = 0;
  bool may_learn_ = true;
  int supported_pieces_ = 0;  ///< the tables that a long search ends in have been tried for up to so many pieces
};

}  // namespace crownhead
