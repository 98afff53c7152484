#pragma once

#include "crownhead/generator/plan.hpp"
#include "generator/solver/build_context.hpp"

namespace crownhead {

/// How a build divides its memory limit. The least limit has room for a few threads; more need more.
struct MemoryBudget {
  int threads;
  Allowance allowance{};

  MemoryBudget(const Plan& plan, const GenerateOptions& options);
};

}  // namespace crownhead
