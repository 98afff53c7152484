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
        build_(plan.folder, plan.variant, options, budget_.workspace, budget_.crossings),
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

  /// What a job takes of the workspace.
  [[nodiscard]] std::uint64_t share_of(const Job& job) const {
    return job.cost.memory - uncounted_memory + budget_.crossings;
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
      if (running_ > 0 && reserved_ + share_of(*job) > budget_.workspace / 2) break;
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
    for (const Workspace::Key& key : reads(job)) --readers_[key];
    build_.workspace().drop([&](const Workspace::Key& key) {
      if (key.kind == Workspace::Kind::stored_sheet || key.kind == Workspace::Kind::stored_arrivals) return true;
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
      } else if (job.expands) {
        expand_pair(build_, job.pair.material, journal, [&](double share) { meter_.advance(job, share, false); });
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

  void convert(const Job& job, const std::function<void(const ShareListener&)>& work) {
    const Journal lock = lock_journal(job);
    work([&](double share) { meter_.advance(job, share, false); });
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
  MemoryBudget budget_;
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

void run_jobs(const Plan& plan, const GenerateOptions& options) { JobRunner(plan, options).run(); }

}  // namespace crownhead
