#include "search/game.hpp"

#include "search/learned/learned_evaluation.hpp"

namespace crownhead::searching {

int Game::guess(const Position& position) const {
  const int by_rules = evaluation.guess(position);
  // The rules still count the pieces where one side is further ahead than in any game that was learned from.
  return tables.learned() != nullptr ? by_rules / 2 + tables.learned()->score(position) : by_rules;
}

}  // namespace crownhead::searching
