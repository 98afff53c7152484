#include "crownhead/generator/generate.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <map>
#include <thread>
#include <utility>

#include "crownhead/platform/parallel.hpp"
#include "generator/plan/estimate.hpp"
#include "generator/solver/pair_solver.hpp"
#include "generator/storage/compaction.hpp"
#include "platform/machine.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

std::uint64_t memory_limit(const Plan& plan, const GenerateOptions& options) {
  if (options.memory != 0) return std::min(options.memory, machine_memory());
  // A cache far beyond what the largest job can use would only crowd out other programs.
  return std::min(default_memory(), std::max(4 * plan.cost().memory, std::uint64_t{2} << 30));
}

/// Turns the jobs' reports into the progress of the whole plan.
class ProgressMeter {
 public:
  ProgressMeter(const Plan& plan, const GenerateOptions& options) : options_(options), total_(plan.cost()) {}

  void advance(const Job& job, double share, bool by_others, bool waiting = false) {
    const std::scoped_lock lock(mutex_);
    const double gain = share - std::exchange(shares_[&job], share);
    const double positions = gain * static_cast<double>(job.cost.positions);
    positions_ += positions;
    work_ += gain * job.cost.cpu_seconds;
    if (!by_others) {
      own_positions_ += positions;
      own_work_ += gain * job.cost.cpu_seconds;
    }
    if (!options_.on_progress) return;
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    const double work_left = std::max(0.0, total_.cpu_seconds - work_);
    options_.on_progress({job.pair, std::min(static_cast<std::uint64_t>(std::round(positions_)), total_.positions),
                          total_.positions, seconds, own_positions_ / seconds,
                          own_work_ > 0 ? work_left * seconds / own_work_ : work_left, waiting});
  }

 private:
  const GenerateOptions& options_;
  Cost total_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::map<const Job*, double> shares_;
  double positions_ = 0;
  double own_positions_ = 0;
  double work_ = 0;
  double own_work_ = 0;
};

/// Starts each job when its needs are met and there is a thread and memory for it, in the plan's order.
/// Threads without a job of their own help with the loops of the others.
class JobRunner {
 public:
  JobRunner(const Plan& plan, const GenerateOptions& options)
      : plan_(plan),
        threads_(options.threads > 0 ? options.threads : available_threads()),
        memory_(memory_limit(plan, options)),
        build_(plan.folder, plan.variant, options, memory_ - uncounted_memory - memory_ / 32),
        meter_(plan, options) {
    for (const Job& job : plan.jobs) {
      waiting_.push_back(&job);
      unfinished_.insert(job.pair);
      for (const Workspace::Key& key : reads(job)) {
        ++readers_[key];
        build_.expect_reader(key);
      }
    }
  }

  void run() {
    with_threads(threads_, [&] {
      start_jobs(nullptr);
      tasks_.wait();
      if (failure_) std::rethrow_exception(failure_);
      for (const Job& job : plan_.compactions) compact(job);
    });
  }

 private:
  /// The sheets, arrivals and whole tables that a job may read, as keys without a place.
  [[nodiscard]] std::vector<Workspace::Key> reads(const Job& job) const {
    std::set<Material> same_size = crowned_tables(plan_.variant, job.pair.material);
    std::vector<Workspace::Key> keys;
    keys.reserve(same_size.size());
    for (const Material material : same_size) keys.push_back({Workspace::Kind::arrivals, {material, job.pair.metric}});
    for (const Material material : materials_of(job.pair.material)) {
      keys.push_back({Workspace::Kind::sheet, {material, job.pair.metric}});
      same_size.insert(material);
    }
    for (const Material material : tables_after_captures(plan_.variant, same_size)) {
      keys.push_back({Workspace::Kind::whole_table, {material, job.pair.metric}});
    }
    return keys;
  }

  void start_jobs(const Job* finished) {
    const std::scoped_lock lock(mutex_);
    if (finished != nullptr) retire(*finished);
    for (auto next = waiting_.begin(); next != waiting_.end() && running_ < threads_ && !failure_;) {
      const Job* const job = *next;
      if (std::ranges::any_of(job->needs, [&](TableId need) { return unfinished_.contains(need); })) {
        ++next;
        continue;
      }
      // Jobs side by side leave half the memory to what later jobs read, which is dear to make again.
      if (running_ > 0 && reserved_ + job->cost.memory > memory_ / 2) break;
      next = waiting_.erase(next);
      ++running_;
      reserved_ += job->cost.memory;
      tasks_.run([this, job] {
        run_job(*job);
        start_jobs(job);
      });
    }
  }

  void retire(const Job& job) {
    --running_;
    reserved_ -= job.cost.memory;
    unfinished_.erase(job.pair);
    for (const Workspace::Key& key : reads(job)) --readers_[key];
    build_.workspace().drop([&](const Workspace::Key& key) {
      const bool wanted_whole = readers_[{Workspace::Kind::whole_table, key.table}] > 0;
      if (key.kind == Workspace::Kind::whole_table) return !wanted_whole;
      if (key.kind == Workspace::Kind::arrivals) return readers_[{key.kind, key.table}] == 0;
      return key.kind == Workspace::Kind::sheet && !wanted_whole && readers_[{key.kind, key.table}] == 0;
    });
  }

  void run_job(const Job& job) {
    try {
      Journal journal = lock_journal(job);
      const std::vector<Material> materials = materials_of(job.pair.material);
      if (std::ranges::all_of(materials, [&](Material material) {
            return is_finished(plan_.folder, plan_.variant, {material, job.pair.metric});
          })) {
        meter_.advance(job, 1, true);
      } else {
        solve_pair(build_, job.pair, journal, [&](double share, bool resumed) { meter_.advance(job, share, resumed); });
      }
      journal.remove();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      build_.abandon();
    }
  }

  void compact(const Job& job) {
    const Journal lock = lock_journal(job);
    compact_pair(build_, job.pair.material, [&](double share) { meter_.advance(job, share, false); });
    meter_.advance(job, 1, false);
    lock.remove();
  }

  Journal lock_journal(const Job& job) {
    while (true) {
      build_.check_stop();
      if (std::optional<Journal> journal = Journal::try_lock(plan_.folder, plan_.variant, job.pair)) {
        return std::move(*journal);
      }
      meter_.advance(job, 0, true, true);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }

  const Plan& plan_;
  int threads_;
  std::uint64_t memory_;
  BuildContext build_;
  ProgressMeter meter_;

  std::mutex mutex_;
  std::list<const Job*> waiting_;
  std::set<TableId> unfinished_;
  std::map<Workspace::Key, int> readers_;
  int running_ = 0;
  std::uint64_t reserved_ = 0;
  std::exception_ptr failure_;
  TaskGroup tasks_;
};

}  // namespace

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
  JobRunner(plan, options).run();
}

}  // namespace crownhead
