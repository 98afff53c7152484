#pragma once

#include "crownhead/analysis/reasons.hpp"

namespace crownhead {

/// A move and the captures that follow it by force, with any further offers of the side that began.
struct Skirmish {
  std::vector<Move> moves;
  GameState end;
  Force given;  ///< by the side that began
  Force taken;

  [[nodiscard]] int gain() const { return taken.size() - given.size(); }
};

/// Short looks ahead for one side, in which each of its moves is known to keep a result.
class ForcedPlay {
 public:
  ForcedPlay(const Referee& referee, const Reasoner::Knowledge& known, Colour side, Outcome result)
      : referee_(referee), known_(known), side_(side), result_(result) {}

  /// The other side takes what leaves the least gain. Nothing if a capture on the way is not known to keep the result.
  [[nodiscard]] std::optional<Skirmish> skirmish(const GameState& state, const Move& move) const;
  /// The move of the side that gains most, if any gains.
  [[nodiscard]] std::optional<Skirmish> best_gain(const GameState& state) const;
  /// The least that the side gains after any move of the other, if it gains after each. It begins with that move.
  [[nodiscard]] std::optional<Skirmish> trap(const GameState& after) const;
  /// The other side's pieces that have no move, or none after which the side cannot gain.
  [[nodiscard]] SquareSet held_pieces(const GameState& after) const;
  /// Whether the side's man on that square crowns, moving at each turn, and is not then taken, whatever the other does.
  [[nodiscard]] bool runs_through(const GameState& after, Square man, int steps_left = most_steps) const;

 private:
  static constexpr int most_offers = 3;
  static constexpr int most_steps = 3;

  [[nodiscard]] bool keeps(const GameState& after) const { return reversed(known_(after)).at_least >= result_; }
  [[nodiscard]] std::optional<Skirmish> play_out(const Skirmish& so_far, int offers_left) const;
  [[nodiscard]] Skirmish extended(Skirmish skirmish, const Move& move) const;
  [[nodiscard]] int worth(const Skirmish& skirmish) const;

  const Referee& referee_;
  const Reasoner::Knowledge& known_;
  Colour side_;
  Outcome result_;
};

}  // namespace crownhead
