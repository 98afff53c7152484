#pragma once

#include <span>
#include <vector>

#include "search/prover/assessor.hpp"

namespace crownhead::searching {

/// One thread's depth-first proof-number search.
///
/// Proofs start only from ended games and from tables. A repetition changes the numbers and proves nothing, so every
/// proof holds on any path, and in any thread.
class Descent {
 public:
  Descent(ProofGround& ground, SearchBudget& budget, bool shared)
      : ground_(ground), budget_(budget), assessor_(ground, budget), shared_(shared) {}

  /// Works on the goal for about so many nodes, and adds to `moves` what it proves of the root's moves.
  /// Throws OutOfBudget.
  ProofEntry run(const GameState& root, Goal goal, std::uint64_t nodes, std::span<Proof> moves);

 private:
  struct Branch {
    Branch(const Game& game, const GameState& before, const Move& move)
        : state(game.referee.after(before, move)), key(game.key_of(state)) {}

    GameState state;
    Key key;
    ProofEntry entry;
    bool is_quiet = false;  ///< it can be undone
    bool repeats = false;
  };
  struct Limits {
    int reach;
    int miss;
  };
  struct Node {
    const GameState& state;
    Key key;
    Goal goal;
    std::size_t ply;
    std::size_t quiet_plies;  ///< since the last move that cannot be undone
  };
  struct BranchTotals;

  /// Searches until the goal is settled, or one of its numbers comes to its limit.
  [[nodiscard]] ProofEntry descend(const Node& node, ProofEntry entry, Limits limits);
  void list_branches(const Node& node);
  [[nodiscard]] BranchTotals add_up_branches(const Node& node, ProofNumbers before) const;
  [[nodiscard]] std::atomic<std::uint16_t>& visitors_of(Key key) const;

  static constexpr std::size_t deepest_ply = 256;

  ProofGround& ground_;
  SearchBudget& budget_;
  Assessor assessor_;
  bool shared_;
  std::uint64_t last_node_ = 0;
  std::array<std::uint64_t, deepest_ply + 1> path_{};
  std::array<std::vector<Branch>, deepest_ply + 1> branches_;
};

}  // namespace crownhead::searching
