#pragma once

#include <map>
#include <span>
#include <vector>

#include "crownhead/analysis/solution.hpp"
#include "crownhead/oracle/oracle.hpp"
#include "crownhead/search/search.hpp"

namespace crownhead {

/// Chooses moves beyond the tables. A proof says which moves keep the result, and a short search which of them is best.
/// It remembers what it has found. In every call, `outcome` is the position's proved value for the side to move.
class ProvedChoice {
 public:
  struct Moves {
    std::vector<Move> sound;  ///< those that are proved to keep the result; there may be others
    bool only_move = false;   ///< there is a choice, and every move but the sound one is proved worse
  };

  explicit ProvedChoice(Oracle& oracle);

  [[nodiscard]] const Oracle& oracle() const { return oracle_; }
  [[nodiscard]] const Moves& moves(const GameState& state, Outcome outcome);
  /// `earlier` are the positions of the line so far, to which a win does not return. Nothing if no move is left.
  [[nodiscard]] std::optional<Move> best(const GameState& state, Outcome outcome, std::span<const Position> earlier);

 private:
  Oracle& oracle_;
  Searcher searcher_;
  std::map<GameState, Moves> moves_;
};

/// As solution_of() for a position that is known to be worth `outcome`, with `proved` choosing beyond the tables.
[[nodiscard]] Solution proved_solution(const Tablebase& tablebase, const GameState& state, Outcome outcome,
                                       const SolutionOptions& options, ProvedChoice& proved);

}  // namespace crownhead
