#include "crownhead/platform/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>
#include <exception>
#include <list>
#include <mutex>
#include <optional>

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

}  // namespace

int available_threads() { return tbb::info::default_concurrency(); }

void with_threads(int threads, const std::function<void()>& work) {
  std::optional<tbb::global_control> more_than_cores;
  if (threads > available_threads()) more_than_cores.emplace(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads > 0 ? threads : available_threads()).execute(work);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1) return work(0);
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
