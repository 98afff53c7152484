#pragma once

#include <span>
#include <vector>

#include "search/tree.hpp"

namespace crownhead::searching {

/// One search of a position that has a legal move: deepens the tree, and keeps what is known of each move.
class Root {
 public:
  /// It chooses among `moves`.
  Root(Knowledge& knowledge, Budget& budget, const Position& position, std::span<const Move> moves,
       const SearchLimits& limits, std::span<const Position> history);

  [[nodiscard]] SearchResult run();

 private:
  struct Choice {
    Move move;
    std::size_t place = 0;  ///< in `moves_`
    int visits = 0;         ///< how often the game has been where the move leads
    int score = 0;
    Proof proof;
    std::vector<Move> line;  ///< after the move
  };

  [[nodiscard]] bool follow_distances();
  void consult_tables();
  void iterate(int depth);
  void prove_every_move();
  /// Gives the prover its share of the work so far.
  void try_to_prove();
  void learn(const ProofResult& found);
  /// Drops the moves that are certainly worse than another, and puts first one that keeps a proved result, or
  /// failing that one that is not proved to lose.
  void heed_proofs();
  [[nodiscard]] bool finished() const;
  [[nodiscard]] Proof proof() const;
  [[nodiscard]] SearchResult result() const;

  Knowledge& knowledge_;
  Position position_;
  const SearchLimits& limits_;
  Budget& budget_;
  Tree tree_;
  std::vector<Choice> choices_;     ///< the best first
  std::vector<ProvedMove> moves_;   ///< all of them, also those that are no longer a choice
  Outcome at_most_ = Outcome::win;  ///< what the prover has shown of the position as a whole
  std::uint64_t proof_nodes_ = 0;
  int depth_ = 0;
  int settled_score_ = 0;  ///< that of the last complete iteration
};

}  // namespace crownhead::searching
