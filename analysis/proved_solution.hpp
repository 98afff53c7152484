#pragma once

#include "analysis/valuer.hpp"
#include "crownhead/analysis/batch_on_demand.hpp"

namespace crownhead {

/// The solution of a position that is worth `outcome`, by the tables or by the valuer's proof. It follows the proof as
/// far as the tables, and in them does as solution_on_demand().
[[nodiscard]] Solution proved_solution(Valuer& valuer, BatchOnDemand& tables, const Position& position,
                                       Outcome outcome);

}  // namespace crownhead
