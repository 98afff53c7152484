#pragma once

#include "analysis/books/game_exercises.hpp"

namespace crownhead {

/// A diagram and its answer, as a booklet and a sheet of exercises print them. All is plain text.
struct PrintedTask {
  std::string svg;
  std::string task;
  std::string source;  ///< the players and the move, for a position from a game
  std::string fen;
  DrawRules draw_rules;
  std::vector<SolutionParagraph> answer;

  /// They link to each other by `number`. `mark` is markup to follow the number.
  [[nodiscard]] std::string figure_markup(std::string_view number, std::string_view mark = "") const;
  [[nodiscard]] std::string answer_markup(std::string_view number, std::string_view mark = "") const;
};

/// As much of a game's title as fills a few lines.
[[nodiscard]] std::string short_title(const PdnGame& game);

[[nodiscard]] PrintedTask printed_task(const PdnGame& game, const GameReport& report, const GameExercise& exercise);

/// What the marks in the answers mean.
inline constexpr std::string_view marks_legend =
    "! marks an only move and ? a mistake. Notes in capitals are defences, and (!) gives reasons.";

}  // namespace crownhead
