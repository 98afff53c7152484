#pragma once

#include "crownhead/analysis/on_demand.hpp"
#include "oracle/answer_json.hpp"

namespace crownhead {

/// What an answer has under `solution`.
[[nodiscard]] Json solution_json(const Variant& variant, const Solution& solution);

/// As `crownhead probe --solution --json` prints it.
[[nodiscard]] Json answer_json(const Referee& referee, const SolvedAnswer& solved);

}  // namespace crownhead
