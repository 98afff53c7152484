#pragma once

#include "crownhead/generator/options.hpp"
#include "crownhead/generator/plan.hpp"

namespace crownhead {

/// The most memory that the build will take: the options' limit, or else one that suits the plan and the machine.
[[nodiscard]] std::uint64_t memory_limit(const Plan& plan, const GenerateOptions& options);

/// What the build is likely to take at its peak. It keeps what later jobs will read, as far as the limit allows.
[[nodiscard]] std::uint64_t expected_memory(const Plan& plan, const GenerateOptions& options);

/// The scratch disk that the build needs for what its memory limit has no room for. It uses more if there is more.
[[nodiscard]] std::uint64_t scratch_disk(const Plan& plan, const GenerateOptions& options);

/// The same plan with truer figures for the disk. If the plan is large and its smallest tables are missing, this solves
/// those in a temporary folder, within a second, to see how well the game's tables compress.
[[nodiscard]] Plan after_pilot(const Plan& plan, const GenerateOptions& options = {});

/// Throws LimitExceeded, saying what would do, unless the plan fits the memory and the free disk.
void require_room(const Plan& plan, const GenerateOptions& options);

/// Builds the plan's tables. Other processes may build in the same folder at the same time.
///
/// Throws LimitExceeded at the start, StorageError, or Cancelled. However it ends, even by a kill, every table file
/// in the folder is whole, and a new plan for the same request carries on where this one stopped. Even an empty
/// plan removes what a killed build left beside whole tables.
void generate(const Plan& plan, const GenerateOptions& options = {});

}  // namespace crownhead
