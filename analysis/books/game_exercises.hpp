#pragma once

#include "analysis/training/exercise.hpp"
#include "crownhead/analysis/book.hpp"
#include "crownhead/analysis/solution_text.hpp"

namespace crownhead {

/// A position of a game, set as a task. Its moves have the game's own numbers.
struct GameExercise {
  GameState state;
  std::string number;  ///< of the move to find: "52." or "52..."
  std::string task;
  Difficulty difficulty;
  DrawRules draw_rules;
  std::vector<SolutionParagraph> answer;  ///< the solution or, failing that, just the right moves
  std::string in_the_game;                ///< the move that was played and, if it was a mistake, its refutation
};

/// One for each mistake of the main line of the game that was judged last, and with `hard_moves` for each only move
/// that had three or more plausible rivals and was found. Throws as BookJudge::solve() does.
[[nodiscard]] std::vector<GameExercise> exercises_of(BookJudge& judge, const GameReport& report, bool hard_moves);

}  // namespace crownhead
