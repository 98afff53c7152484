#include "crownhead/generator/generate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "generator/plan/job_runner.hpp"
#include "generator/storage/journal.hpp"
#include "generator/storage/leftovers.hpp"
#include "platform/file.hpp"
#include "platform/machine.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

void require_disk(const std::filesystem::path& folder, std::uint64_t bytes, std::uint64_t scratch, const char* flag) {
  const std::optional<std::uint64_t> free = free_disk(folder);
  if (!free || bytes <= *free) return;
  throw LimitExceeded(fmt::format(
      "the build needs about {} of disk{} and {} has {} free; make room or choose another {}", bytes_text(bytes),
      scratch > 0 ? fmt::format(", {} of it for what the memory has no room for,", bytes_text(scratch)) : "",
      folder.string(), bytes_text(*free), flag));
}

/// What earlier runs have left in the journals of the plan's pairs.
std::uint64_t bytes_solved(const Plan& plan) {
  std::uint64_t bytes = 0;
  for (const Job& job : plan.jobs) {
    if (job.converts()) break;
    const std::uint64_t found = Journal::bytes_of_all(plan.folder, plan.variant, journal_name(job), plan.rules_of(job));
    bytes += std::min(found, job.cost.disk);
  }
  return bytes;
}

}  // namespace

void require_room(const Plan& plan, const GenerateOptions& options) {
  constexpr int max_threads = 4096;
  if (options.threads < 0 || options.threads > max_threads) {
    throw LimitExceeded(fmt::format("{} threads are beyond the limit of {}", options.threads, max_threads));
  }
  const Cost cost = plan.cost();
  if (const std::uint64_t limit = memory_limit(plan, options); cost.least_memory > limit) {
    const bool has_rules = std::ranges::count(plan.jobs, JobKind::solve_under_rules, &Job::kind) > 0;
    const std::string advice =
        cost.least_memory > machine_memory()
            ? fmt::format("this machine has {}; build fewer pieces{}", bytes_text(machine_memory()),
                          has_rules ? ", or the plain tables alone with --draw-rules none" : "")
            : fmt::format("allow it with crownhead generate --memory {}M", (cost.least_memory >> 20) + 1);
    throw LimitExceeded(fmt::format("the build needs at least {} of memory and may use {}; {}",
                                    bytes_text(cost.least_memory), bytes_text(limit), advice));
  }
  const std::uint64_t scratch = scratch_disk(plan, options);
  const std::uint64_t disk = cost.disk - bytes_solved(plan);
  if (options.scratch.empty()) return require_disk(plan.folder, disk + scratch, scratch, "--dir");
  if (!may_write_in(options.scratch)) throw StorageError(fmt::format("cannot write in {}", options.scratch.string()));
  require_disk(plan.folder, disk, 0, "--dir");
  require_disk(options.scratch, scratch, scratch, "--scratch");
}

void generate(const Plan& plan, const GenerateOptions& options) {
  remove_leftovers(plan.folder, plan.variant, plan.request.draw_rules);
  if (plan.empty()) return;
  require_room(plan, options);
  create_folder(variant_folder(plan.folder, plan.variant));
  if (!options.scratch.empty()) create_folder(options.scratch);
  run_jobs(plan, options);
}

}  // namespace crownhead
