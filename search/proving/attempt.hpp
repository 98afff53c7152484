#pragma once

#include <mutex>

#include "crownhead/search/prover.hpp"
#include "search/proving/fortress.hpp"

namespace crownhead::searching {

/// One attempt at one position. It has two questions: whether the side to move wins, and whether it draws at least.
/// Threads take turns at them, by proof numbers or by seeking a fortress for the side that needs only a draw.
class Attempt {
 public:
  Attempt(ProofGround& ground, std::size_t memory, const Position& position);

  /// The moves of the result are in the order of legal_moves().
  [[nodiscard]] ProofResult run(const ProofLimits& limits);

 private:
  struct Question {
    ProofNumbers numbers;
    std::uint64_t nodes = 0;
    std::uint64_t fortress_nodes = 0;
    std::uint64_t next_fortress = 1000;  ///< the nodes that the next one may take
    int tolerance = 80;
    bool has_fortress_underway = false;
  };
  struct Turn {
    Goal goal;
    std::uint64_t nodes;
    std::optional<int> tolerance;  ///< set for a fortress
  };

  void work(const SearchLimits& limits, bool shared);
  [[nodiscard]] std::optional<Turn> next_turn();
  void take_fortress_turn(const Turn& turn, Budget& budget);
  void learn(Proof proof);
  [[nodiscard]] Question& question(Goal goal) { return questions_[static_cast<int>(goal)]; }

  ProofGround& ground_;
  std::size_t memory_;
  Position position_;
  std::stop_source finished_;
  std::mutex mutex_;  ///< for all below
  std::array<Question, 2> questions_;
  ProofResult result_;
};

}  // namespace crownhead::searching
