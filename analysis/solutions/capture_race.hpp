#pragma once

#include <map>

#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

/// Stands in for a table of distances: how soon a winner can take a piece or end the game, and still win.
/// It searches among the moves that the wdl tables say keep the win, within one budget for all questions.
class CaptureRace {
 public:
  explicit CaptureRace(const Tablebase& tablebase) : tablebase_(tablebase) {}

  /// Searches a won or lost position. If it succeeds, plies() knows the way from here to the capture.
  [[nodiscard]] bool solve(const GameState& state, Colour winner);
  /// The fewest plies that have been shown to be enough.
  [[nodiscard]] std::optional<int> plies(const GameState& state) const;

 private:
  static constexpr int most_plies = 60;

  struct Bounds {
    int too_few = -1;
    int enough = most_plies + 1;
  };

  bool within(const GameState& state, Colour winner, int plies);

  const Tablebase& tablebase_;
  std::map<GameState, Bounds> known_;
  int visits_left_ = 300'000;
};

}  // namespace crownhead
