#include "crownhead/platform/parallel.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <list>
#include <mutex>
#include <queue>
#include <thread>
#include <utility>

#include "platform/cgroup.hpp"
#include "platform/thread.hpp"

#ifdef CROWNHEAD_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace crownhead {
namespace {

/// Times the task that a thread is running, but not while it waits for tasks of its own.
struct Stopwatch {
  WorkTime spent;
  std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();

  [[nodiscard]] WorkTime read() const {
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - since).count();
    return {spent.work + seconds, spent.chain + seconds};
  }
};

thread_local Stopwatch stopwatch;

/// Runs tasks on behalf of one caller. It keeps the first exception rather than let oneTBB cancel, because a
/// cancelled outer task would make its inner loops return early as if they had finished.
class Fork {
 public:
  void start() { release(&started_); }

  /// `chain` is that of the tasks that this one has waited for. Returns the chain that it ends.
  template <class Task>
  double run(const Task& task, double chain = 0) {
    acquire(&started_);
    stopwatch = {{0, chain}};
    try {
      if (!failed_.load(std::memory_order_relaxed)) task();
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
    const WorkTime spent = stopwatch.read();
    for (double sum = work_; !work_.compare_exchange_weak(sum, sum + spent.work);) {
    }
    for (double longest = chain_; longest < spent.chain && !chain_.compare_exchange_weak(longest, spent.chain);) {
    }
    leave();
    return spent.chain;
  }

  /// All that the thread has done so far comes before join().
  void leave() { release(&finished_); }

  void join() {
    acquire(&finished_);
    stopwatch = {{before_.work + work_, before_.chain + chain_}};
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
#ifdef CROWNHEAD_TSAN
  static void acquire(void* token) { __tsan_acquire(token); }
  static void release(void* token) { __tsan_release(token); }
#else
  static void acquire(void* /*token*/) {}
  static void release(void* /*token*/) {}
#endif

  char started_ = 0;
  char finished_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  WorkTime before_ = stopwatch.read();
  std::atomic<double> work_ = 0;
  std::atomic<double> chain_ = 0;
};

/// While the caller waits, it cannot help with the loops within a task that another thread has taken, though every
/// other thread can. So whenever nothing runs, it is the caller who takes the next task.
class GraphRun {
 public:
  GraphRun(std::span<const std::vector<std::size_t>> comes_after, std::size_t at_once,
           const std::function<void(std::size_t)>& work)
      : tasks_(comes_after.size()), at_once_(std::max<std::size_t>(at_once, 1)), work_(work) {
    for (std::size_t task = 0; task < comes_after.size(); ++task) {
      tasks_[task].waits_for = comes_after[task].size();
      for (const std::size_t earlier : comes_after[task]) tasks_[earlier].followers.push_back(task);
      if (comes_after[task].empty()) ready_.push(task);
    }
  }

  void run() {
    fork_.start();
    tbb::this_task_arena::isolate([this] {
      for (std::unique_lock lock(mutex_); !ready_.empty(); lock.lock()) {
        const Turn own = take_ready();
        start_ready();
        lock.unlock();
        group_.run_and_wait([&] { perform(own); });
      }
    });
    fork_.join();
  }

 private:
  struct Task {
    std::size_t waits_for = 0;
    double chain = 0;
    std::vector<std::size_t> followers;
  };

  struct Turn {
    std::size_t task;
    double chain;
  };

  [[nodiscard]] Turn take_ready() {
    const std::size_t task = ready_.top();
    ready_.pop();
    ++running_;
    return {task, tasks_[task].chain};
  }

  void start_ready() {
    while (running_ < at_once_ && !ready_.empty()) group_.run([this, turn = take_ready()] { perform(turn); });
  }

  void perform(Turn turn) {
    finish(turn.task, fork_.run([&] { work_(turn.task); }, turn.chain));
    fork_.leave();
  }

  void finish(std::size_t task, double chain) {
    const std::scoped_lock lock(mutex_);
    for (const std::size_t follower : tasks_[task].followers) {
      tasks_[follower].chain = std::max(tasks_[follower].chain, chain);
      if (--tasks_[follower].waits_for == 0) ready_.push(follower);
    }
    if (--running_ > 0) start_ready();
  }

  Fork fork_;
  std::mutex mutex_;
  std::vector<Task> tasks_;
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready_;
  std::size_t at_once_;
  std::size_t running_ = 0;
  const std::function<void(std::size_t)>& work_;
  tbb::task_group group_;
};

thread_local bool in_team = false;

void work_in(tbb::task_arena& arena, const std::function<void()>& work) {
  struct Membership {
    bool before = std::exchange(in_team, true);
    ~Membership() { in_team = before; }
  } const membership;
  arena.execute(work);
}

/// A thread that takes an arena's tasks for as long as the object lives. oneTBB's own workers are not used, because
/// they start one another, and end the process when that fails.
class Helper {
 public:
  explicit Helper(tbb::task_arena& arena) : thread_([this, &arena] { help(arena); }) {}
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;
  ~Helper() { never_run_ = {}; }

 private:
  void help(tbb::task_arena& arena) {
    try {
      work_in(arena, [this] { shift_.wait(); });
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it could not join, and the others do the work
    }
  }

  tbb::task_group shift_;
  tbb::task_handle never_run_ = shift_.defer([] {});  ///< whoever waits for it takes other tasks meanwhile
  Thread thread_;
};

}  // namespace

int available_threads() {
  static const std::optional<int> quota = CgroupLimits::read().cores;
  const int cores = tbb::info::default_concurrency();
  return std::min(cores, quota.value_or(cores));
}

int most_threads() { return std::max(16, 4 * tbb::info::default_concurrency()); }

void with_threads(int threads, const std::function<void()>& work) {
  const int places = std::min(threads_meant(threads), most_threads());
  tbb::task_arena arena(places, places);  // all reserved, so none for oneTBB's workers
  arena.initialize();
  std::list<Helper> helpers;
  while (std::ssize(helpers) + 1 < places) helpers.emplace_back(arena);
  work_in(arena, work);
}

int team_size() { return in_team ? tbb::this_task_arena::max_concurrency() : available_threads(); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1) return work(0);
  if (!in_team) return with_threads(0, [&] { parallel_for(count, work); });
  Fork fork;
  fork.start();
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        std::size_t{0}, count, [&](std::size_t index) { fork.run([&] { work(index); }); }, tbb::simple_partitioner());
  });
  fork.join();
}

void run_graph(std::span<const std::vector<std::size_t>> comes_after, std::size_t at_once,
               const std::function<void(std::size_t)>& work) {
  if (comes_after.size() == 1) return work(0);
  if (!in_team) return with_threads(0, [&] { run_graph(comes_after, at_once, work); });
  GraphRun(comes_after, at_once, work).run();
}

WorkTime time_of(const std::function<void()>& work) {
  const WorkTime before = stopwatch.read();
  work();
  const WorkTime after = stopwatch.read();
  return {after.work - before.work, after.chain - before.chain};
}

struct TaskGroup::State {
  Fork fork;
  std::mutex mutex;
  std::list<std::function<void()>> tasks;  ///< kept out of oneTBB's memory, where the thread sanitizer is blind
  tbb::task_group group;
};

TaskGroup::TaskGroup() : state_(std::make_unique<State>()) {}
TaskGroup::~TaskGroup() { state_->group.wait(); }

void TaskGroup::run(std::function<void()> task) {
  std::unique_lock lock(state_->mutex);
  const std::function<void()>& kept = state_->tasks.emplace_back(std::move(task));
  lock.unlock();
  state_->fork.start();
  state_->group.run([&fork = state_->fork, &kept] { fork.run(kept); });
}

void TaskGroup::wait() {
  state_->group.wait();
  state_->fork.join();
}

}  // namespace crownhead
