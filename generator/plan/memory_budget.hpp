#pragma once

#include "crownhead/generator/options.hpp"
#include "crownhead/generator/plan.hpp"

namespace crownhead {

/// How a build divides its memory limit. The least limit has room for a few threads; more need more.
struct MemoryBudget {
  int threads;
  std::uint64_t workspace;
  std::uint64_t crossings;  ///< what a job's crossings may take of the workspace at once, beyond one of them

  MemoryBudget(const Plan& plan, const GenerateOptions& options);
};

}  // namespace crownhead
