#include "crownhead/platform/parallel.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <list>
#include <mutex>
#include <thread>
#include <utility>

#include "platform/cgroup.hpp"
#include "platform/start_thread.hpp"

#ifdef CROWNHEAD_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace crownhead {
namespace {

/// Runs tasks on behalf of one caller. It keeps the first exception rather than let oneTBB cancel, because a
/// cancelled outer task would make its inner loops return early as if they had finished.
class Fork {
 public:
  void start() { release(&started_); }

  template <class Task>
  void run(const Task& task) {
    acquire(&started_);
    try {
      if (!failed_.load(std::memory_order_relaxed)) task();
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
    release(&finished_);
  }

  void join() {
    acquire(&finished_);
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
  explicit Helper(tbb::task_arena& arena) : thread_(start_thread([this, &arena] { help(arena); })) {}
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
  std::jthread thread_;
};

}  // namespace

int available_threads() {
  static const std::optional<int> quota = CgroupLimits::read().cores;
  const int cores = tbb::info::default_concurrency();
  return std::min(cores, quota.value_or(cores));
}

int most_threads() { return std::max(16, 4 * tbb::info::default_concurrency()); }

void with_threads(int threads, const std::function<void()>& work) {
  const int places = threads > 0 ? std::min(threads, most_threads()) : available_threads();
  tbb::task_arena arena(places, places);  // all reserved, so none for oneTBB's workers
  arena.initialize();
  std::list<Helper> helpers;
  while (std::ssize(helpers) + 1 < places) helpers.emplace_back(arena);
  work_in(arena, work);
}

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
