#pragma once

#include <map>
#include <span>

#include "analysis/solutions/capture_race.hpp"
#include "crownhead/probe/best_play.hpp"

namespace crownhead {

/// Orders the moves that keep a result as an annotator would. It remembers what it has looked up.
class MoveChoice {
 public:
  /// A strain from here on means that an only move can be forced.
  static constexpr int only_move_strain = 16;

  explicit MoveChoice(const Tablebase& tablebase) : tablebase_(tablebase), race_(tablebase) {}

  /// As rated_moves().
  [[nodiscard]] const std::vector<RatedMove>& moves(const GameState& state);
  /// The first of those, which keep the result.
  [[nodiscard]] std::span<const RatedMove> sound_moves(const GameState& state);

  /// A win's sound moves, best first: the winner's quickest, or the loser's slowest and then most testing.
  /// Empty if several moves win and it is not known which of them gets on.
  [[nodiscard]] std::vector<RatedMove> in_a_win(const GameState& state, Colour winner);
  /// Whether in_a_win() knows how long each move takes, so that the loser's first is no blunder.
  [[nodiscard]] bool can_rank(const GameState& state, Colour winner);
  /// A draw's sound moves, best first: the holder's safest, or the other side's most testing.
  [[nodiscard]] std::vector<RatedMove> in_a_draw(const GameState& state, Colour holder);

  /// How narrow the path can be made, over his next few moves, for the side that holds a drawn position.
  [[nodiscard]] int strain(const GameState& state, Colour holder, int turns = 3);

 private:
  [[nodiscard]] int strain_on_mover(const GameState& state, int turns);
  [[nodiscard]] std::vector<GameState> drawn_after(const GameState& state, const MoveList& moves) const;

  const Tablebase& tablebase_;
  CaptureRace race_;
  std::map<GameState, std::vector<RatedMove>> moves_;
  std::map<std::pair<GameState, int>, int> strains_;
};

}  // namespace crownhead
