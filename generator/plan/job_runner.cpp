#include "generator/plan/job_runner.hpp"

#include <list>
#include <thread>

#include "crownhead/platform/parallel.hpp"
#include "generator/plan/estimate.hpp"
#include "generator/plan/memory_budget.hpp"
#include "generator/plan/progress_meter.hpp"
#include "generator/solver/expansion.hpp"
#include "generator/solver/pair_solver.hpp"
#include "generator/storage/conversion.hpp"

namespace crownhead {
namespace {

/// Starts each job when its needs are met and there is a thread and memory for it, in the plan's order.
/// Threads without a job of their own help with the loops of the others.
class JobRunner {
 public:
  JobRunner(const Plan& plan, const GenerateOptions& options)
      : plan_(plan),
        budget_(plan, options),
        build_(plan.folder, plan.variant, options, budget_.allowance),
        meter_(plan, options) {
    for (const Job& job : plan.jobs) {
      waiting_.push_back(&job);
      unfinished_.insert(job.pair);
      for (const SheetName& sheet : reads(job)) build_.count_reader(sheet, 1);
    }
  }

  void run() {
    with_threads(budget_.threads, [&] {
      start_jobs(nullptr);
      tasks_.wait();
      if (failure_) std::rethrow_exception(failure_);
      for (const Job& job : plan_.compactions) {
        convert(job, [&](const ShareListener& listener) { compact_pair(build_, job.pair.material, listener); });
      }
      for (const Job& job : plan_.upgrades) {
        convert(job, [&](const ShareListener& listener) { upgrade_pair(build_, job.pair, listener); });
      }
    });
  }

 private:
  /// The sheets of other pairs that a job reads.
  [[nodiscard]] std::vector<SheetName> reads(const Job& job) const {
    const Material pair = job.pair.material;
    std::vector<SheetName> sheets;
    for (const Material table : crowned_tables(plan_.variant, pair)) sheets.push_back({{table, job.pair.metric}, true});
    for (const Material table : tables_after_captures(plan_.variant, {pair, pair.swapped()})) {
      sheets.push_back({{table, job.pair.metric}});
    }
    return sheets;
  }

  /// What a job takes of the workspace.
  [[nodiscard]] std::uint64_t share_of(const Job& job) const {
    return job.cost.memory - uncounted_memory + budget_.allowance.side_by_side;
  }

  void start_jobs(const Job* finished) {
    const std::scoped_lock lock(mutex_);
    if (finished != nullptr) retire(*finished);
    for (auto next = waiting_.begin(); next != waiting_.end() && running_ < budget_.threads && !failure_;) {
      const Job* const job = *next;
      if (std::ranges::any_of(job->needs, [&](TableId need) { return unfinished_.contains(need); })) {
        ++next;
        continue;
      }
      // Jobs side by side leave half the memory to what later jobs read, which is dear to make again.
      if (running_ > 0 && reserved_ + share_of(*job) > budget_.allowance.memory / 2) break;
      next = waiting_.erase(next);
      ++running_;
      reserved_ += share_of(*job);
      tasks_.run([this, job] {
        run_job(*job);
        start_jobs(job);
      });
    }
  }

  void retire(const Job& job) {
    --running_;
    reserved_ -= share_of(job);
    unfinished_.erase(job.pair);
    for (const SheetName& sheet : reads(job)) build_.count_reader(sheet, -1);
    build_.tidy();
  }

  void solve(const Job& job) {
    Journal journal = lock_journal(job);
    const bool by_others = std::ranges::all_of(materials_of(job.pair.material), [&](Material material) {
      return is_finished(plan_.folder, plan_.variant, {material, job.pair.metric});
    });
    if (by_others) {
      meter_.advance(job, 1, true);
    } else if (job.expands) {
      expand_pair(build_, job.pair.material, journal, [&](double share) { meter_.advance(job, share, false); });
    } else {
      solve_pair(build_, job, journal, [&](double share, bool resumed) { meter_.advance(job, share, resumed); });
    }
    if (by_others || !job.part) journal.remove();
  }

  void run_job(const Job& job) {
    try {
      meter_.finish(job, effort_of([&] { solve(job); }));
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      build_.abandon();
    }
  }

  void convert(const Job& job, const std::function<void(const ShareListener&)>& work) {
    const Journal lock = lock_journal(job);
    work([&](double share) { meter_.advance(job, share, false); });
    meter_.advance(job, 1, false);
    lock.remove();
  }

  Journal lock_journal(const Job& job) {
    while (true) {
      build_.check_stop();
      if (std::optional<Journal> journal = Journal::try_lock(plan_.folder, plan_.variant, job.pair, job.part)) {
        return std::move(*journal);
      }
      meter_.advance(job, 0, true, true);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }

  const Plan& plan_;
  MemoryBudget budget_;
  BuildContext build_;
  ProgressMeter meter_;

  std::mutex mutex_;
  std::list<const Job*> waiting_;
  std::set<TableId> unfinished_;
  int running_ = 0;
  std::uint64_t reserved_ = 0;
  std::exception_ptr failure_;
  TaskGroup tasks_;
};

}  // namespace

void run_jobs(const Plan& plan, const GenerateOptions& options) { JobRunner(plan, options).run(); }

}  // namespace crownhead
