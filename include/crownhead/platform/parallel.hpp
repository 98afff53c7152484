#pragma once

#include <cstddef>
#include <functional>
#include <memory>

// All parallel work goes through these, and so through oneTBB. An exception in a task reaches the caller.

namespace crownhead {

/// The number of threads that 0 stands for: every core that the process may use, within its cgroup's quota.
[[nodiscard]] int available_threads();

/// 16, or four a core if that is more. Further threads would only wait for one another.
[[nodiscard]] int most_threads();

/// Runs the work with that many threads, the caller's included, for the parallel calls within. 0 means all cores.
/// It starts no more than most_threads(), and throws LimitExceeded if the system refuses one.
void with_threads(int threads, const std::function<void()>& work);

/// Calls `work(0)` to `work(count - 1)` in any order. While the caller waits it takes on none but these tasks,
/// so it may hold a lock.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// Tasks that may start further tasks. Use it within with_threads().
class TaskGroup {
 public:
  TaskGroup();
  ~TaskGroup();

  void run(std::function<void()> task);
  void wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace crownhead
