#pragma once

#include <algorithm>

#include "crownhead/search/search.hpp"

// Scores inside the tree, in bands: guesses, then wins known from the tables, then wins whose end is in sight.
// They only choose moves. What is certain travels beside them as a Proof.

namespace crownhead::searching {

inline constexpr int max_ply = 200;

/// A proved draw scores up to this for the side that looks better, which may yet profit from a mistake.
inline constexpr int draw_margin = 9;
inline constexpr int decisive = 10000;
inline constexpr int max_progress = 4000;
inline constexpr int table_win = 15000;
inline constexpr int end_in_sight = 20000;
inline constexpr int game_over = 32000;
inline constexpr int infinite = game_over + 1;

/// Whether the score stands for a win or a loss.
[[nodiscard]] constexpr bool is_decisive(int score) { return score >= decisive || score <= -decisive; }

/// A win's score from the winner's side, turned to the side whose outcome this is.
[[nodiscard]] constexpr int signed_by(Outcome outcome, int score) { return static_cast<int>(outcome) * score; }

/// The score of a game that ends so many plies from the root.
[[nodiscard]] constexpr int ending_at(Outcome outcome, int ply) {
  return signed_by(outcome, std::max(game_over - ply, end_in_sight - max_ply));
}

/// A decisive score counts plies from the root; this moves its origin that many plies down the line.
[[nodiscard]] constexpr int rebased(int score, int plies) {
  if (!is_decisive(score)) return score;
  return score > 0 ? score + plies : score - plies;
}

/// The nearest score that does not contradict a proof.
[[nodiscard]] constexpr int within(Proof proof, int score) {
  if (proof.at_least == Outcome::win) return std::max(score, table_win - max_progress - max_ply);
  if (proof.at_most == Outcome::loss) return std::min(score, max_ply + max_progress - table_win);
  if (proof.at_least == Outcome::draw) score = std::max(score, -draw_margin);
  return proof.at_most == Outcome::draw ? std::min(score, draw_margin) : score;
}

}  // namespace crownhead::searching
