#pragma once

#include <mutex>
#include <vector>

#include "crownhead/search/prover.hpp"
#include "search/prover/descent.hpp"
#include "search/prover/fortress.hpp"

namespace crownhead::searching {

/// One attempt at one state. It has two questions: whether the side to move wins, and whether it draws at least.
/// Threads take turns at them, by proof numbers or by seeking a fortress for the side that needs only a draw.
///
/// Counts make many states of each position, and only ever turn a result into a draw. So both questions are put to the
/// plain game first. Its draws stand, and its wins show the way for a second proof with the counts running.
class Attempt {
 public:
  /// `plain` is the same game without draw rules, if it has any. With `only`, it asks just that question.
  Attempt(ProofGround& ground, ProofGround* plain, std::size_t memory, const GameState& state,
          std::optional<Goal> only = {});

  /// The moves of the result are in the referee's order.
  [[nodiscard]] ProofResult run(const ProofLimits& limits);

 private:
  struct Question {
    ProofNumbers numbers;
    std::uint64_t nodes = 0;
    std::uint64_t nodes_at_fortress = 0;  ///< when the last fortress was begun
    std::uint64_t fortress_nodes = 0;     ///< that it was given
    int dearest_draw = 0;                 ///< the highest that the defender's number has been
    int tolerance = 80;
    bool has_fortress_underway = false;
  };
  /// Both questions in one game, and what is proved there.
  struct Inquiry {
    ProofGround& ground;
    GameState root;
    std::vector<Proof> moves;
    Proof proof;
    std::array<Question, 2> questions;

    [[nodiscard]] Question& question(Goal goal) { return questions[static_cast<int>(goal)]; }
    [[nodiscard]] std::uint64_t nodes() const { return questions[0].nodes + questions[1].nodes; }
  };
  struct Turn {
    Inquiry& inquiry;
    Goal goal;
    std::uint64_t nodes;
    std::optional<int> tolerance;  ///< set for a fortress
  };

  [[nodiscard]] bool is_answered(Proof proof) const {
    return only_ ? settles(proof, *only_) : proof.outcome().has_value();
  }
  void work_on_threads(const ProofLimits& limits);
  void work(const SearchLimits& limits, bool shared);
  [[nodiscard]] Inquiry& next_inquiry();
  [[nodiscard]] std::optional<Turn> next_turn();
  [[nodiscard]] static std::uint64_t nodes_for_fortress(const Question& asked, Goal goal);
  void take_descent_turn(const Turn& turn, Descent& descent);
  void take_fortress_turn(const Turn& turn, SearchBudget& budget, const std::function<void()>& now_and_then);
  void learn(Inquiry& inquiry, Proof proof);

  std::size_t memory_;
  std::optional<Goal> only_;
  std::function<void(std::uint64_t)> on_nodes_;
  MoveList moves_;
  StopSource finished_;
  std::mutex mutex_;  ///< for all below
  Inquiry asked_;
  std::optional<Inquiry> plain_;
  std::uint64_t nodes_ = 0;
  std::uint64_t table_hits_ = 0;
};

}  // namespace crownhead::searching
