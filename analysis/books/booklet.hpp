#pragma once

#include <string>

#include "analysis/books/games_summary.hpp"

namespace crownhead {

/// A checked book as one HTML page to print: diagrams, solutions, corrections, and last the problems that are
/// undecided. For one thread.
class Booklet {
 public:
  static constexpr int max_games = 10'000;
  /// Throws LimitExceeded beyond max_games. Ask first, since each game takes a solution.
  static void require_room_for(std::uint64_t games);

  /// The judge gives the solutions, and must outlive the booklet.
  explicit Booklet(BookJudge& judge) : judge_(judge) {}

  /// Takes the game that was judged last.
  /// A problem is shown where it starts, and a whole game before each of its mistakes.
  /// Throws LimitExceeded beyond max_games, and StorageError for a damaged table or a failed build.
  void add(const PdnGame& game, const GameReport& report);

  /// A whole document, which loads nothing else and runs no script.
  [[nodiscard]] std::string html(std::string_view title) const;

 private:
  void add_problem(const PdnGame& game, const GameReport& report, std::string_view mark);
  bool add_corrections(const PdnGame& game, const GameReport& report);

  BookJudge& judge_;
  int games_ = 0;
  GamesSummary whole_games_;
  int checked_ = 0;
  int solved_ = 0;
  int undecided_ = 0;
  int corrected_ = 0;
  std::string diagrams_;
  std::string solutions_;
  std::string corrections_;
  std::string undecided_diagrams_;
};

}  // namespace crownhead
