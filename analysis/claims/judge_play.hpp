#pragma once

#include "crownhead/analysis/judgement.hpp"
#include "crownhead/oracle/oracle.hpp"

namespace crownhead {

/// Throws IllegalPosition for counts that the referee's rules do not allow.
[[nodiscard]] GameState start_of(const Referee& referee, const PlayClaim& claim);

/// As judge_play(), with proofs by search where tables are missing. A bound can refute the claim. The verdict is
/// unknown if a part of the claim stays open, as a distance always does.
[[nodiscard]] Judgement judge_play_by_proof(Oracle& oracle, const PlayClaim& claim);

}  // namespace crownhead
