#pragma once

#include <utility>
#include <vector>

#include "rules/capture_test.hpp"
#include "search/evaluation.hpp"
#include "search/proving/freedom.hpp"
#include "search/proving/proof_table.hpp"
#include "search/tables.hpp"

namespace crownhead::searching {

/// What the threads of a prover share.
struct ProofGround {
  ProofGround(Variant game, const Tablebase* tablebase, std::size_t memory)
      : variant(std::move(game)),
        evaluation(variant),
        freedom(variant),
        can_capture(variant),
        tables(tablebase),
        entries(memory) {}

  Variant variant;
  Evaluation evaluation;
  Freedom freedom;
  CaptureTest can_capture;
  Tables tables;
  ProofTable entries;
  /// By a part of the key: how many threads are at work below a position.
  std::array<std::atomic<std::uint16_t>, 1 << 14> visitors{};
};

/// Gathers a position's proof numbers for one goal from those of the positions that its moves lead to.
class NumberSum {
 public:
  /// `reply` is for the opposed goal, which it has not settled.
  void add(ProofNumbers reply);

  /// The easiest move is enough to reach the goal, and every move must be refuted to miss it.
  [[nodiscard]] ProofNumbers numbers() const;
  /// What the other moves add to the one that is hardest to refute.
  [[nodiscard]] int surcharge() const;

 private:
  int easiest_ = max_proof_number;
  int hardest_ = 0;
  int sum_ = 0;
};

/// One thread's first look at positions.
class Assessor {
 public:
  Assessor(ProofGround& ground, Budget& budget) : ground_(ground), budget_(budget) {}

  /// What is stored, or else what the tables, the forced captures or the evaluation say. Throws OutOfBudget.
  [[nodiscard]] ProofEntry assess(const Position& position, Key key, int captures_left = 12);

 private:
  [[nodiscard]] ProofEntry after_captures(const Position& position, int captures_left);
  [[nodiscard]] ProofEntry guessed(const Position& position) const;

  ProofGround& ground_;
  Budget& budget_;
};

}  // namespace crownhead::searching
