#pragma once

#include <algorithm>
#include <optional>

#include "crownhead/rules/value.hpp"

namespace crownhead {

/// Certain bounds on the outcome for the side to move. By default, nothing is known.
struct Proof {
  Outcome at_least = Outcome::loss;
  Outcome at_most = Outcome::win;

  [[nodiscard]] static constexpr Proof of(Outcome outcome) { return {outcome, outcome}; }
  [[nodiscard]] constexpr std::optional<Outcome> outcome() const {
    return at_least == at_most ? std::optional(at_least) : std::nullopt;
  }
  friend constexpr bool operator==(Proof, Proof) = default;
};

/// The same knowledge as the other player sees it.
[[nodiscard]] constexpr Proof reversed(Proof proof) { return {reversed(proof.at_most), reversed(proof.at_least)}; }

/// What two proofs about one position show together.
[[nodiscard]] constexpr Proof together(Proof a, Proof b) {
  return {std::max(a.at_least, b.at_least), std::min(a.at_most, b.at_most)};
}

/// What is certain for a player who may choose between the two.
[[nodiscard]] constexpr Proof choice_of(Proof a, Proof b) {
  return {std::max(a.at_least, b.at_least), std::max(a.at_most, b.at_most)};
}

/// Whether a position that is worth this cannot have the outcome.
[[nodiscard]] constexpr bool excludes(Proof proof, Outcome outcome) {
  return outcome < proof.at_least || outcome > proof.at_most;
}

/// What is left of a proof that has ignored the move counts: they only ever turn a result into a draw.
[[nodiscard]] constexpr Proof or_drawn(Proof proof) {
  return {std::min(proof.at_least, Outcome::draw), std::max(proof.at_most, Outcome::draw)};
}

/// "a win", "at least a draw" or "at most a draw"; "undecided" if nothing is known.
[[nodiscard]] constexpr std::string_view proof_text(Proof proof) {
  if (proof.at_least == Outcome::win) return "a win";
  if (proof.at_most == Outcome::loss) return "a loss";
  if (proof.at_least == Outcome::draw) return proof.at_most == Outcome::draw ? "a draw" : "at least a draw";
  return proof.at_most == Outcome::draw ? "at most a draw" : "undecided";
}

}  // namespace crownhead
