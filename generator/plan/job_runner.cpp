#include "generator/plan/job_runner.hpp"

#include <list>
#include <thread>

#include "crownhead/generator/generate.hpp"
#include "crownhead/platform/parallel.hpp"
#include "generator/compact/packer.hpp"
#include "generator/plan/estimate.hpp"
#include "generator/plan/memory_budget.hpp"
#include "generator/plan/memory_model.hpp"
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
        ruled_(build_, plan.request.draw_rules),
        meter_(meter) {
    for (const Job& job : plan.jobs) {
      if (job.converts()) break;
      waiting_.push_back(&job);
      reached_[{job.pair, !job.is_plain()}] = {};
      planned_before_[&job] = planned_before(job);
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

  /// A pair, and whether it is under the draw rules.
  using Goal = std::pair<TableId, bool>;

  /// The jobs so far that this one rests on. A table that is there is read with the help of those behind it, so the
  /// search goes on through it.
  [[nodiscard]] std::vector<const Stages*> planned_before(const Job& job) const {
    std::vector<const Stages*> planned;
    std::set<Goal> seen;
    for (std::vector<Goal> open{{job.pair, !job.is_plain()}}; !open.empty();) {
      const auto [pair, ruled] = open.back();
      open.pop_back();
      std::vector<Goal> before;
      for (const TableId earlier : pairs_before(plan_.variant, pair)) before.emplace_back(earlier, ruled);
      if (ruled) before.emplace_back(pair, false);
      for (const Goal& goal : before) {
        if (!seen.insert(goal).second) continue;
        const auto stages = reached_.find(goal);
        stages == reached_.end() ? open.push_back(goal) : planned.push_back(&stages->second);
      }
    }
    return planned;
  }

  /// The chain that a job must wait for; nothing while it still must. Plain outcomes are read from memory or the
  /// journal, so their solver need not wait for the disk. All others take files.
  [[nodiscard]] std::optional<double> chain_before(const Job& job) const {
    const auto stage =
        job.pair.metric == Metric::wdl && job.kind == JobKind::solve ? &Stages::solved : &Stages::written;
    double longest = 0;
    for (const Stages* const earlier : planned_before_.at(&job)) {
      const std::optional<double> chain = earlier->*stage;
      if (!chain) return std::nullopt;
      longest = std::max(longest, *chain);
    }
    return longest;
  }

  /// The sheets of other jobs that a job reads.
  [[nodiscard]] std::vector<SheetName> reads(const Job& job) const {
    const Material pair = job.pair.material;
    std::vector<SheetName> sheets;
    for (const Material table : crowned_tables(plan_.variant, pair)) sheets.push_back({{table, job.pair.metric}, true});
    for (const Material table : tables_after_captures(plan_.variant, {pair, pair.swapped()})) {
      sheets.push_back({{table, job.pair.metric}});
    }
    return job.is_plain() ? sheets : reads_under_rules(job, sheets);
  }

  [[nodiscard]] std::vector<SheetName> reads_under_rules(const Job& job, std::vector<SheetName> plain) const {
    std::vector<SheetName> sheets;
    for (const SheetName& name : plain) {
      sheets.push_back(ruled_.name_for_others(name.table.material, name.arrivals));
      for (const Entries bound : {Entries::worst, Entries::best})
        sheets.push_back({.table = name.table, .entries = bound});
    }
    if (ruled_.rules().king_limit > 0) return sheets;

    // Without a king limit most blocks have the plain values, and are taken from the plain sheets. Those of the pair
    // itself wait for this job if there is plenty of room.
    const Material pair = job.pair.material;
    const bool keeps_own = !job.with_needs && !limits_of(ruled_.rules(), pair).is_ending() &&
                           4 * sheet_bytes(plan_.variant, pair) < static_cast<double>(budget_.allowance.memory);
    sheets.insert(sheets.end(), plain.begin(), plain.end());
    for (const Material table : materials_of(pair)) {
      plain.push_back({{table}});
      if (keeps_own && table.waiter.men > 0) sheets.push_back({{table}});
    }
    for (const SheetName& name : plain) sheets.push_back({.table = name.table, .entries = Entries::notes});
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
    ruled_.shelf().drop_unread();
    build_.tidy();
  }

  [[nodiscard]] bool is_done(const Job& job) const {
    const auto is_there = [&](TableId table) {
      return is_finished(plan_.folder, plan_.variant, table, plan_.rules_of(job));
    };
    if (!job.is_plain()) return std::ranges::all_of(job.writes, is_there);
    return is_there(job.pair) && is_there({job.pair.material.swapped(), job.pair.metric});
  }

  /// Returns what is left to do once other pairs can read this one.
  [[nodiscard]] std::function<void()> solve(const Job& job) {
    const auto journal = std::make_shared<Journal>(lock_journal(job));
    const bool by_others = is_done(job);
    const PatchListener listener = [this, &job](double share, bool resumed) { meter_.advance(job, share, resumed); };
    std::function<void()> write_files;
    if (by_others) {
      meter_.advance(job, 1, true);
    } else if (job.kind == JobKind::solve_under_rules) {
      write_files = solve_ruled_pair(ruled_, job, journal, listener);
    } else if (job.kind == JobKind::expand) {
      expand_pair(build_, job.pair, *journal, [&](double share) { meter_.advance(job, share, false); });
    } else {
      write_files = solve_pair(build_, job, journal, listener);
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
      start_jobs([&] { reached_.at({job.pair, !job.is_plain()}).*stage = chain; });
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
    const DrawRules rules = plan_.rules_of(job);
    if (rules.any()) create_folder(variant_folder(plan_.folder, plan_.variant, rules));
    while (true) {
      build_.check_stop();
      if (std::optional<Journal> journal =
              Journal::try_lock(plan_.folder, plan_.variant, journal_name(job), job.part, rules)) {
        return std::move(*journal);
      }
      meter_.advance(job, 0, true, true);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }

  const Plan& plan_;
  MemoryBudget budget_;
  BuildContext build_;
  RuledTables ruled_;
  ProgressMeter& meter_;

  std::mutex mutex_;
  std::list<const Job*> waiting_;
  std::map<Goal, Stages> reached_;
  std::map<const Job*, std::vector<const Stages*>> planned_before_;
  int running_ = 0;
  std::uint64_t reserved_ = 0;
  std::exception_ptr failure_;
  TaskGroup tasks_;
};

}  // namespace

void run_jobs(const Plan& plan, const GenerateOptions& options) {
  ProgressMeter meter(plan, options);
  // Each stage has all the memory to itself.
  JobRunner(plan, options, meter).solve_all();
  JobRunner(plan, options, meter).convert_all();
}

}  // namespace crownhead
