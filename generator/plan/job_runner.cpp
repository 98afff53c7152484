#include "generator/plan/job_runner.hpp"

#include <list>
#include <thread>

#include "crownhead/generator/generate.hpp"
#include "crownhead/platform/parallel.hpp"
#include "generator/compact/packer.hpp"
#include "generator/plan/estimate.hpp"
#include "generator/plan/memory_budget.hpp"
#include "generator/plan/progress_meter.hpp"
#include "generator/ruled/ruled_pair.hpp"
#include "generator/solver/expansion.hpp"
#include "generator/solver/pair_solver.hpp"
#include "generator/storage/conversion.hpp"

namespace crownhead {
namespace {

/// Starts each job when those that it rests on are done and there is a thread and memory for it, in the plan's order.
/// Threads without a job of their own help with the loops of the others.
class JobRunner {
 public:
  JobRunner(const Plan& plan, const GenerateOptions& options, ProgressMeter& meter)
      : plan_(plan),
        budget_(plan, options),
        build_(plan.folder, plan.variant, options, budget_.allowance),
        meter_(meter) {
    for (const Job& job : plan.jobs) {
      if (!job.is_plain()) break;
      waiting_.push_back(&job);
      reached_[job.pair] = {};
      for (const SheetName& sheet : reads(job)) build_.count_reader(sheet, 1);
    }
  }

  void solve_all() {
    with_threads(budget_.threads, [&] {
      start_jobs([] {});
      tasks_.wait();
      if (failure_) std::rethrow_exception(failure_);
    });
  }

  /// A model is trained on one thread, so pairs are made compact side by side, as far as the memory goes. Older
  /// compact ones take turns, since each reads the tables behind it.
  void convert_all() {
    with_threads(budget_.threads, [&] {
      for (const JobKind kind : {JobKind::compact, JobKind::upgrade}) {
        std::vector<const Job*> jobs;
        std::uint64_t most_each = 1;
        bool reads_others = false;
        for (const Job& job : plan_.jobs) {
          if (job.kind != kind) continue;
          jobs.push_back(&job);
          reads_others = reads_others || !job.rests_on.empty();
          most_each = std::max(most_each, job.cost.memory - uncounted_memory);
        }
        // The longest first, so that none is left to run alone at the end.
        std::ranges::stable_sort(jobs, std::greater{}, [](const Job* job) { return job->cost.cpu_seconds; });
        const std::uint64_t at_once =
            kind == JobKind::compact && !reads_others ? budget_.allowance.memory / most_each : 1;
        run_graph(std::vector<std::vector<std::size_t>>(jobs.size()),
                  std::clamp<std::uint64_t>(at_once, 1, budget_.threads),
                  [&](std::size_t nth) { convert(*jobs[nth]); });
      }
    });
  }

 private:
  /// The longest chain of tasks that ends with each stage of a job, once that is done.
  struct Stages {
    std::optional<double> solved;
    std::optional<double> written;
  };

  /// The chain that a job must wait for; nothing while it still must. Outcomes are read from memory or the journal, so
  /// their solver need not wait for the disk. Distances may be wanted in another scale, which takes their files.
  [[nodiscard]] std::optional<double> chain_before(const Job& job) const {
    const auto stage =
        job.pair.metric == Metric::wdl && job.kind == JobKind::solve ? &Stages::solved : &Stages::written;
    double longest = 0;
    for (const TableId earlier : job.rests_on) {
      const auto planned = reached_.find(earlier);
      if (planned == reached_.end()) continue;
      const std::optional<double> chain = planned->second.*stage;
      if (!chain) return std::nullopt;
      longest = std::max(longest, *chain);
    }
    return longest;
  }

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

  /// `note` records what has just been done.
  void start_jobs(const std::function<void()>& note) {
    const std::scoped_lock lock(mutex_);
    note();
    for (auto next = waiting_.begin(); next != waiting_.end() && running_ < budget_.threads && !failure_;) {
      const Job* const job = *next;
      const std::optional<double> chain = chain_before(*job);
      if (!chain) {
        ++next;
        continue;
      }
      // Jobs side by side leave half the memory to what later jobs read, which is dear to make again.
      if (running_ > 0 && reserved_ + share_of(*job) > budget_.allowance.memory / 2) break;
      next = waiting_.erase(next);
      ++running_;
      reserved_ += share_of(*job);
      tasks_.run([this, job, before = *chain] {
        run_job(*job, before);
        start_jobs([&] { retire(*job); });
      });
    }
  }

  void retire(const Job& job) {
    --running_;
    reserved_ -= share_of(job);
    for (const SheetName& sheet : reads(job)) build_.count_reader(sheet, -1);
    build_.tidy();
  }

  /// Returns what is left to do once other pairs can read this one.
  [[nodiscard]] std::function<void()> solve(const Job& job) {
    const auto journal = std::make_shared<Journal>(lock_journal(job));
    const bool by_others = std::ranges::all_of(materials_of(job.pair.material), [&](Material material) {
      return is_finished(plan_.folder, plan_.variant, {material, job.pair.metric});
    });
    std::function<void()> write_files;
    if (by_others) {
      meter_.advance(job, 1, true);
    } else if (job.kind == JobKind::expand) {
      expand_pair(build_, job.pair, *journal, [&](double share) { meter_.advance(job, share, false); });
    } else {
      write_files =
          solve_pair(build_, job, journal, [&](double share, bool resumed) { meter_.advance(job, share, resumed); });
    }
    return [write_files, journal, keep_journal = job.part && !by_others] {
      if (write_files) write_files();
      if (!keep_journal) journal->remove();
    };
  }

  void run_job(const Job& job, double chain) {
    const auto run_stage = [&](std::optional<double> Stages::* stage, const std::function<void()>& work) {
      const WorkTime spent = time_of(work);
      meter_.add_time(spent.work, chain += spent.chain);
      start_jobs([&] { reached_[job.pair].*stage = chain; });
    };
    try {
      std::function<void()> write;
      run_stage(&Stages::solved, [&] { write = solve(job); });
      run_stage(&Stages::written, [&] { std::exchange(write, nullptr)(); });
      meter_.advance(job, 1, false);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      build_.abandon();
    }
  }

  void convert(const Job& job) {
    Journal journal = lock_journal(job);
    const ShareListener listener = [&](double share) { meter_.advance(job, share, false); };
    job.kind == JobKind::compact ? compact_pair(build_, job.pair, journal, listener)
                                 : upgrade_pair(build_, job.pair, listener);
    meter_.advance(job, 1, false);
    journal.remove();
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
  ProgressMeter& meter_;

  std::mutex mutex_;
  std::list<const Job*> waiting_;
  std::map<TableId, Stages> reached_;
  int running_ = 0;
  std::uint64_t reserved_ = 0;
  std::exception_ptr failure_;
  TaskGroup tasks_;
};

/// These jobs run one after another, with the tables that they read held in memory.
void solve_under_rules(const Plan& plan, const GenerateOptions& options, ProgressMeter& meter) {
  const DrawRules& rules = plan.request.draw_rules;
  create_folder(variant_folder(plan.folder, plan.variant, rules));
  const std::uint64_t memory = std::min(memory_limit(plan, options), plan.cost().least_memory);
  BuildContext build(plan.folder, plan.variant, options, {memory - uncounted_memory});
  KeptTables kept;
  with_threads(options.threads, [&] {
    for (const Job& job : plan.jobs) {
      if (job.kind != JobKind::solve_under_rules) continue;
      solve_ruled_pair(build, rules, job, kept, [&](double share) { meter.advance(job, share, false); });
      for (const Material material : job.frees) kept.erase(material);
    }
  });
}

}  // namespace

void run_jobs(const Plan& plan, const GenerateOptions& options) {
  ProgressMeter meter(plan, options);
  // Each stage has all the memory to itself.
  JobRunner(plan, options, meter).solve_all();
  // Differences are taken from the standard form, so these come before the compactions.
  if (std::ranges::count(plan.jobs, JobKind::solve_under_rules, &Job::kind) > 0)
    solve_under_rules(plan, options, meter);
  JobRunner(plan, options, meter).convert_all();
}

}  // namespace crownhead
