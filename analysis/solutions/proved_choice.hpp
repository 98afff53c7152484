#pragma once

#include <map>
#include <span>
#include <vector>

#include "analysis/valuer.hpp"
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

  explicit ProvedChoice(Valuer& valuer);

  [[nodiscard]] const Moves& moves(const Position& position, Outcome outcome);
  /// `earlier` are the positions of the line so far, to which a win does not return. Nothing if no move is left.
  [[nodiscard]] std::optional<Move> best(const Position& position, Outcome outcome, std::span<const Position> earlier);

 private:
  Valuer& valuer_;
  Searcher searcher_;
  std::map<Position, Moves> moves_;
};

}  // namespace crownhead
