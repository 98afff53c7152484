#pragma once

#include <chrono>
#include <functional>

#include "analysis/answer.hpp"
#include "crownhead/analysis/on_demand.hpp"

namespace crownhead {

/// The one way to a value: the table if it is there, a build if that is quick, else a proof by search. For one thread.
class Valuer {
 public:
  /// Before the first search that is not a brief one, it builds the largest whole set of tables that `support` allows.
  /// Throws InvalidInput for seconds out of range.
  Valuer(const Tablebase& tablebase, ProofTerms terms, OnDemandOptions support = {.max_cpu_seconds = 0});

  [[nodiscard]] const Tablebase& tablebase() const { return tablebase_; }
  [[nodiscard]] const ProofTerms& terms() const { return terms_; }

  /// `from_tables` is look_up() under the caller's way to build on demand. If that is refused and no proof makes up for
  /// it, its MissingTable or LimitExceeded is passed on, and `bounds` holds what is certain all the same.
  [[nodiscard]] Answer answer(const Position& position, Asked asked, const std::function<Answer()>& from_tables,
                              Proof& bounds);

  /// For a position that the tables lack. Nothing is proved if the terms allow no search.
  [[nodiscard]] ProofResult prove(const Position& position);
  /// Goes on from prove(), to what each move is worth.
  [[nodiscard]] ProofResult prove_moves(const Position& position, const ProofResult& known, bool briefly);

  /// The prover behind these, for searches on other terms.
  [[nodiscard]] Prover& prover_for(const Position& position);

  /// Says that the tables have answered for a position, perhaps by a build, so that searches use them too.
  void note_table_for(const Position& position) { most_pieces_ = std::max(most_pieces_, position.piece_count()); }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::optional<Answer> proved_answer(const Position& position, Asked asked, Proof& bounds);
  [[nodiscard]] ProofLimits limits(bool briefly) const;
  void build_support(int most_pieces);

  const Tablebase& tablebase_;
  ProofTerms terms_;
  OnDemandOptions support_;
  std::optional<Prover> prover_;
  int most_pieces_ = 0;
  int pieces_told_ = 0;  ///< most_pieces_ when the prover last looked at the folder
  Clock::time_point looked_at_;
};

}  // namespace crownhead
