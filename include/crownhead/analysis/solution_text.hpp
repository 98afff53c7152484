#pragma once

#include <string>

#include "crownhead/analysis/solution.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/pdn.hpp"

// A solution in words, and as a game.

namespace crownhead {

/// "White to play and win", "Black to play and draw" or "Black to play, White to win"
[[nodiscard]] std::string task_text(Colour to_move, Colour solver, bool drawn);
[[nodiscard]] std::string task_text(const Solution& solution);

/// "White wins.", "As before." and the like.
[[nodiscard]] std::string closing_words(const SolutionLine& line);

struct SolutionParagraph {
  std::string label;  ///< empty for the main line; "A" for a defence and "a" for a try, which the main line cites; "!"
                      ///< for its reasons
  std::string text;
};

/// The main line, and then its notes in order. Without `numbers`, the moves count from 1.
[[nodiscard]] std::vector<SolutionParagraph> solution_paragraphs(const Variant& variant, const Solution& solution,
                                                                 std::optional<MoveNumbers> numbers = {});

/// The task and the paragraphs, in lines of at most 80 columns.
[[nodiscard]] std::string solution_text(const Variant& variant, const Solution& solution);

/// A game of these moves whose tags give its counts and its draw rules, so that it is judged by those again.
[[nodiscard]] PdnGame game_of(const Referee& referee, const GameState& start, std::span<const Move> moves,
                              Outcome outcome);

/// The defences are variations. The tries are comments, so that every move of the game keeps the result.
[[nodiscard]] PdnGame game_of(const Variant& variant, const Solution& solution);

}  // namespace crownhead
