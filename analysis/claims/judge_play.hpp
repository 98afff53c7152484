#pragma once

#include "crownhead/probe/tablebase.hpp"
#include "analysis/valuer.hpp"
#include "crownhead/analysis/judgement.hpp"

namespace crownhead {

/// As judge_play(), with proofs by search where tables are missing. A bound can refute the claim. The verdict is
/// unknown if a part of the claim stays open, as a distance always does.
[[nodiscard]] Judgement judge_play_by_proof(Valuer& valuer, const PlayClaim& claim);

/// The counterexample_to() of judgement.hpp, with draw rules or without.
[[nodiscard]] Counterexample counterexample_to(const Tablebase& tablebase, const GameState& state, Outcome claimed);
[[nodiscard]] inline Counterexample counterexample_to(const Tablebase& tablebase, const Position& position,
                                                      Outcome claimed) {
  return counterexample_to(tablebase, tablebase.start(position), claimed);
}

}  // namespace crownhead
