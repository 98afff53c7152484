#pragma once

#include "crownhead/generator/plan.hpp"

namespace crownhead {

/// All that is held at once while one patch of the pair is solved, in bytes.
[[nodiscard]] double least_workspace(const Variant& variant, TableId pair);

/// What it takes if nothing that is in use is to leave the memory.
[[nodiscard]] double roomy_workspace(const Variant& variant, TableId pair);

/// What is in use at once and can be on the scratch disk instead: sheets, and a streamed crossing.
[[nodiscard]] double paged_bytes(const Variant& variant, TableId pair);

/// What waits in memory for later jobs at the peak, if there is room for all of it.
[[nodiscard]] double kept_for_later_jobs(const Plan& plan);

}  // namespace crownhead
