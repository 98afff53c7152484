#include "crownhead/generator/generate.hpp"

#include <fmt/format.h>

#include "generator/plan/job_runner.hpp"
#include "platform/file.hpp"
#include "platform/machine.hpp"
#include "platform/text.hpp"

namespace crownhead {

void require_room(const Plan& plan, const GenerateOptions& options) {
  constexpr int max_threads = 4096;
  if (options.threads < 0 || options.threads > max_threads) {
    throw LimitExceeded(fmt::format("{} threads are beyond the limit of {}", options.threads, max_threads));
  }
  const Cost cost = plan.cost();
  if (const std::uint64_t limit = memory_limit(plan, options); cost.least_memory > limit) {
    const std::string advice =
        cost.least_memory > machine_memory()
            ? fmt::format("this machine has {}; build fewer pieces", bytes_text(machine_memory()))
            : fmt::format("allow it with --memory {}M", (cost.least_memory >> 20) + 1);
    throw LimitExceeded(fmt::format("the build needs at least {} of memory and may use {}; {}",
                                    bytes_text(cost.least_memory), bytes_text(limit), advice));
  }
  if (const std::optional<std::uint64_t> free = free_disk(plan.folder); free && cost.disk > *free) {
    throw LimitExceeded(
        fmt::format("the build needs about {} of disk and {} has {} free; make room or choose another --dir",
                    bytes_text(cost.disk), plan.folder.string(), bytes_text(*free)));
  }
}

void generate(const Plan& plan, const GenerateOptions& options) {
  if (plan.empty()) return;
  require_room(plan, options);
  create_folder(variant_folder(plan.folder, plan.variant));
  run_jobs(plan, options);
}

}  // namespace crownhead
