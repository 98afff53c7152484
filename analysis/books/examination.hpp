#pragma once

#include "analysis/books/game_values.hpp"
#include "analysis/books/played_line.hpp"
#include "crownhead/analysis/book.hpp"

namespace crownhead {

/// Fills in the report of one game, which has its referee and the result that it claims.
///
/// Under draw rules it follows an examination without them, since far more can be decided so. What that has found is
/// proved or ruled out where possible, and otherwise reported as not confirmed.
class Examination {
 public:
  Examination(Oracle& oracle, const PdnGame& game, const GameState& start, GameReport& report,
              Examination* plain = nullptr);

  void run();

 private:
  /// A game from the usual start has no solution, and no search would decide it.
  [[nodiscard]] bool is_problem() const { return start_.position.occupied() != referee_.variant().start().occupied(); }
  [[nodiscard]] std::optional<Colour> solver() const;
  [[nodiscard]] NumberedMove numbered(const PdnLine& line, const LineStep& step, int ply) const;

  void search_line(const PlayedLine& played);
  void judge_start();
  void follow_main_line(const PlayedLine& played);
  void examine(const PdnLine& line, const PlayedLine& played, int plies_before);
  void remark_on(const PdnLine& line, const LineStep& step, int ply);
  [[nodiscard]] std::optional<MoveRemark> remark_by(std::span<const ProvedMove> moves, const LineStep& step,
                                                    bool in_solution);
  void keep_true_duals(const GameState& state, std::size_t legal, std::vector<Move>& others);

  const Referee& referee_;  ///< reads squares as the game writes them
  const PdnGame& game_;
  GameState start_;
  GameReport& report_;
  const GameReport* plain_report_;
  GameValues values_;
  MoveNumbers numbers_;
  bool searches_briefly_;
  std::vector<std::size_t> path_;
  std::vector<Position> solution_;  ///< the main line's positions so far, for as long as it is a narrow solution
  bool is_narrow_ = true;
};

}  // namespace crownhead
