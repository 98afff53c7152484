#pragma once

#include "crownhead/analysis/judgement.hpp"
#include "oracle/answer_json.hpp"

namespace crownhead {

/// As `crownhead claims --json` prints it.
[[nodiscard]] Json judgement_json(const Claim& claim, const Judgement& judgement);

}  // namespace crownhead
