#pragma once

#include "crownhead/analysis/reasons.hpp"

namespace crownhead {

/// A position, with what is known of its moves.
struct MoveSetting {
  const Referee& referee;
  const Variant& written;  ///< names the squares
  const Reasoner::Knowledge& known;
  GameState state;

  /// For the player who makes it.
  [[nodiscard]] Proof worth_of(const Move& move) const { return reversed(known(referee.after(state, move))); }
};

/// What speaks for a move that is known to keep a win or a draw, the most telling first.
[[nodiscard]] std::vector<Reason> merits_of(const MoveSetting& setting, const Move& move, Outcome result);

/// The post that a mistake takes a king from, where every move that keeps the result leaves one there.
[[nodiscard]] std::optional<Reason> post_given_up(const MoveSetting& setting, const Move& mistake, Outcome result);

}  // namespace crownhead
