#pragma once

#include "analysis/valuer.hpp"
#include "crownhead/analysis/judgement.hpp"

namespace crownhead {

/// As judge_play(), with proofs by search where tables are missing. A bound can refute the claim. The verdict is
/// unknown if a part of the claim stays open, as a distance always does.
[[nodiscard]] Judgement judge_play_by_proof(Valuer& valuer, const PlayClaim& claim);

}  // namespace crownhead
