#pragma once

#include <span>
#include <vector>

#include "search/alpha_beta/tree.hpp"

namespace crownhead::searching {

/// One search of a position that has a legal move: deepens the tree, and keeps what is known of each move.
class Root {
 public:
  /// It chooses among `moves`.
  Root(Knowledge& knowledge, SearchBudget& budget, const GameState& state, std::span<const Move> moves,
       const SearchLimits& limits, std::span<const Position> history);

  [[nodiscard]] SearchResult run();

 private:
  struct Choice {
    Move move;
    std::size_t place = 0;  ///< in `moves_`
    int visits = 0;         ///< how often the game has been where the move leads
    int score = 0;
    Proof proof;
    Outcome likely = Outcome::draw;  ///< by the tables, even if the draw rules leave it unproved
    std::vector<Move> line;          ///< after the move
  };

  [[nodiscard]] bool follow_distances();
  /// The moves that keep a proved result, or else those that may get most.
  [[nodiscard]] std::vector<Move> candidates() const;
  void consult_tables();
  void iterate(int depth);
  void prove_every_move();
  /// Gives the prover its share of the work so far.
  void try_to_prove();
  /// Without a number of nodes it takes the rest of the limits, or an ample turn if there are none.
  void prove(std::optional<std::uint64_t> nodes);
  [[nodiscard]] int threads() const;
  void learn(const ProofResult& found);
  /// Drops the moves that are certainly worse than another, and puts first one that keeps a proved result, or
  /// failing that one that is not proved to lose.
  void heed_proofs();
  [[nodiscard]] bool finished() const;
  [[nodiscard]] Proof proof() const;
  [[nodiscard]] const Choice& chosen() const;
  [[nodiscard]] SearchResult result() const;

  Knowledge& knowledge_;
  const Game& game_;
  GameState state_;
  const SearchLimits& limits_;
  SearchBudget& budget_;
  Tree tree_;
  std::vector<Choice> choices_;     ///< the best first
  std::vector<ProvedMove> moves_;   ///< all of them, also those that are no longer a choice
  Outcome at_most_ = Outcome::win;  ///< what the prover has shown of the position as a whole
  Proof without_rules_;
  std::uint64_t proof_nodes_ = 0;
  int depth_ = 0;
  int settled_score_ = 0;  ///< that of the last complete iteration
};

}  // namespace crownhead::searching
