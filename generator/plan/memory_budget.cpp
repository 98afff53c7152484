#include "generator/plan/memory_budget.hpp"

#include <algorithm>

#include "crownhead/generator/generate.hpp"
#include "crownhead/platform/parallel.hpp"
#include "generator/plan/estimate.hpp"
#include "generator/plan/memory_model.hpp"
#include "platform/machine.hpp"

namespace crownhead {
namespace {

/// A thread's stack and heap, its codec, and the capture map and scores of one run of columns.
constexpr std::uint64_t memory_per_thread = std::uint64_t{6} << 20;
/// These are part of uncounted_memory.
constexpr int least_threads = 4;
constexpr std::uint64_t least_for_crossings = std::uint64_t{4} << 20;

int wanted_threads(const GenerateOptions& options) {
  return options.threads > 0 ? options.threads : available_threads();
}

std::uint64_t memory_of_threads(int threads) { return std::max(0, threads - least_threads) * memory_per_thread; }

std::uint64_t what_is_left(std::uint64_t bytes, std::uint64_t taken) { return bytes - std::min(bytes, taken); }

}  // namespace

std::uint64_t memory_limit(const Plan& plan, const GenerateOptions& options) {
  if (options.memory != 0) return std::min(options.memory, machine_memory());
  // A cache far beyond what the largest job can use would only crowd out other programs.
  return std::min(default_memory(), 4 * plan.cost().memory + 2 * memory_of_threads(wanted_threads(options)));
}

std::uint64_t expected_memory(const Plan& plan, const GenerateOptions& options) {
  const Cost cost = plan.cost();
  const double wanted = static_cast<double>(cost.memory) + kept_for_later_jobs(plan);
  const auto limit = static_cast<double>(memory_limit(plan, options));
  return std::max(cost.least_memory, static_cast<std::uint64_t>(std::min(wanted, limit)));
}

MemoryBudget::MemoryBudget(const Plan& plan, const GenerateOptions& options) {
  const std::uint64_t limit = memory_limit(plan, options);
  const std::uint64_t spare = what_is_left(limit, plan.cost().least_memory);
  threads =
      static_cast<int>(std::min<std::uint64_t>(wanted_threads(options), least_threads + spare / 2 / memory_per_thread));
  // The last term is for the heap's own waste, which grows with what passes through it.
  workspace = what_is_left(limit, uncounted_memory + memory_of_threads(threads) + limit / 32);
  crossings = least_for_crossings + std::min(spare / 16, threads * least_for_crossings);
}

}  // namespace crownhead
