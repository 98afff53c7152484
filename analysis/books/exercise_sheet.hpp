#pragma once

#include <array>

#include "analysis/books/games_summary.hpp"
#include "analysis/books/printed_task.hpp"

namespace crownhead {

/// The mistakes and hard only moves of some games as one HTML page to print: the diagrams from easy to hard, and then
/// the answers. For one thread.
class ExerciseSheet {
 public:
  /// The judge gives the answers, and must outlive the sheet.
  explicit ExerciseSheet(BookJudge& judge) : judge_(judge) {}

  /// Takes the game that was judged last. Throws as Booklet::add() does.
  void add(const PdnGame& game, const GameReport& report);

  /// A whole document, which loads nothing else and runs no script.
  [[nodiscard]] std::string html(std::string_view title) const;

 private:
  BookJudge& judge_;
  std::uint64_t games_ = 0;
  GamesSummary summary_;
  std::array<std::vector<PrintedTask>, 3> by_difficulty_;
};

}  // namespace crownhead
