#pragma once

#include "crownhead/generator/plan.hpp"

namespace crownhead {

/// The cost of making a pair compact, from the size of its files if they are there. Its disk is freed again.
[[nodiscard]] Cost estimate_compaction(const Plan& plan, TableId pair);

/// The CPU time of turning it back.
[[nodiscard]] double expansion_seconds(const Plan& plan, TableId pair);

}  // namespace crownhead
