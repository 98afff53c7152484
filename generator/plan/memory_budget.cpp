#include "generator/plan/memory_budget.hpp"

#include <algorithm>

#include "crownhead/generator/generate.hpp"
#include "crownhead/platform/parallel.hpp"
#include "generator/plan/estimate.hpp"
#include "generator/plan/memory_model.hpp"
#include "platform/machine.hpp"

namespace crownhead {
namespace {

/// A thread's stack and heap, its codec, and the capture map and scores of one run of columns. Flying kings have their
/// captures played in more rows at once.
std::uint64_t memory_per_thread(const Plan& plan) {
  return std::uint64_t{plan.variant.flies(Piece::king) ? 10U : 6U} << 20;
}

/// This is part of uncounted_memory.
constexpr std::uint64_t least_for_crossings = std::uint64_t{4} << 20;
constexpr std::uint64_t usual_patch_bytes = std::uint64_t{128} << 20;

std::uint64_t memory_of_threads(const Plan& plan, int threads) {
  return std::max(0, threads - least_threads) * memory_per_thread(plan);
}

std::uint64_t what_is_left(std::uint64_t bytes, std::uint64_t taken) { return bytes - std::min(bytes, taken); }

}  // namespace

std::uint64_t memory_limit(const Plan& plan, const GenerateOptions& options) {
  if (options.memory != 0) return std::min(options.memory, machine_memory());
  // A cache far beyond what the largest job can use would only crowd out other programs.
  return std::min(default_memory(),
                  4 * plan.cost().memory + 2 * memory_of_threads(plan, threads_meant(options.threads)));
}

std::uint64_t expected_memory(const Plan& plan, const GenerateOptions& options) {
  const Cost cost = plan.cost();
  const double wanted = static_cast<double>(cost.memory) + kept_for_later_jobs(plan);
  const auto limit = static_cast<double>(memory_limit(plan, options));
  return std::max(cost.least_memory, static_cast<std::uint64_t>(std::min(wanted, limit)));
}

std::uint64_t scratch_disk(const Plan& plan, const GenerateOptions& options) {
  const std::uint64_t limit = memory_limit(plan, options);
  std::uint64_t most = 0;
  for (const Job& job : plan.jobs) {
    if (!job.converts() && job.cost.memory > limit) most = std::max(most, job.cost.scratch);
  }
  return most;
}

MemoryBudget::MemoryBudget(const Plan& plan, const GenerateOptions& options) {
  const std::uint64_t limit = memory_limit(plan, options);
  const std::uint64_t spare = what_is_left(limit, plan.cost().least_memory);
  threads = static_cast<int>(
      std::min<std::uint64_t>(threads_meant(options.threads), least_threads + spare / 2 / memory_per_thread(plan)));
  // The last term is for the heap's own waste, which grows with what passes through it.
  allowance.memory = what_is_left(limit, uncounted_memory + memory_of_threads(plan, threads) + limit / 32);
  allowance.side_by_side = least_for_crossings + std::min(spare / 8, (threads - 1) * usual_patch_bytes);
  // At most half, since the estimates are rough and others may want the disk too, and little beside the files.
  const std::uint64_t free = free_disk(options.scratch.empty() ? plan.folder : options.scratch).value_or(0);
  allowance.spare_disk =
      std::min(what_is_left(free, plan.cost().disk + scratch_disk(plan, options)) / 2, plan.cost().disk / 8);
}

}  // namespace crownhead
