#pragma once

#include <utility>
#include <vector>

#include "search/game.hpp"
#include "search/prover/freedom.hpp"
#include "search/prover/proof_table.hpp"

namespace crownhead::searching {

/// What the threads of a prover share in one game. The games with and without draw rules keep their entries in one
/// table, under different keys.
struct ProofGround : Game {
  ProofGround(Referee given, std::optional<Tablebase> tablebase, ProofTable& shared)
      : Game(std::move(given), std::move(tablebase)), freedom(variant()), entries(shared) {}

  /// What is stored of a state, with what the game without draw rules adds to that. It looks at no table.
  [[nodiscard]] ProofEntry recalled(const GameState& state) const;
  void remember(const GameState& state, Proof proof);

  Freedom freedom;
  ProofTable& entries;
  bool has_new_tables = false;  ///< so that a stored entry may know less than they do
  /// By a part of the key: how many threads are at work below a position.
  std::array<std::atomic<std::uint16_t>, 1 << 14> visitors{};
};

/// One thread's first look at positions.
class Assessor {
 public:
  Assessor(ProofGround& ground, SearchBudget& budget) : ground_(ground), budget_(budget) {}

  /// What is stored, or else what the tables, the forced captures or the evaluation say. Throws OutOfBudget.
  [[nodiscard]] ProofEntry assess(const GameState& state, Key key, int captures_left = 12);

 private:
  [[nodiscard]] ProofEntry first_look(const GameState& state, int captures_left);
  void follow_plain_game(const GameState& state, ProofEntry& entry) const;
  [[nodiscard]] ProofEntry after_captures(const GameState& state, int captures_left);
  [[nodiscard]] ProofEntry guessed(const Position& position, Proof bounds) const;

  ProofGround& ground_;
  SearchBudget& budget_;
};

}  // namespace crownhead::searching
