#pragma once

#include "crownhead/generator/plan.hpp"

namespace crownhead {

/// Removes the journals of pairs whose tables are all there, and any half-converted copy of those tables. A build that
/// is killed can leave these, and the plan has no job for such a pair, unless it makes it compact. Those stay, and
/// so does what another build holds.
void remove_leftovers(const Plan& plan);

}  // namespace crownhead
