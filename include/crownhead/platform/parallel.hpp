#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

// All parallel work goes through these, and so through oneTBB. An exception in a task reaches the caller.

namespace crownhead {

/// The number of threads that 0 stands for: every core that the process may use, within its cgroup's quota.
[[nodiscard]] int available_threads();

/// The number that a setting of threads stands for.
[[nodiscard]] inline int threads_meant(int setting) { return setting > 0 ? setting : available_threads(); }

/// 16, or four a core if that is more. Further threads would only wait for one another.
[[nodiscard]] int most_threads();

/// Runs the work with that many threads, the caller's included, for the parallel calls within. 0 means all cores.
/// It starts no more than most_threads(), and throws LimitExceeded if the system refuses one.
void with_threads(int threads, const std::function<void()>& work);

/// The number of threads that share the caller's parallel calls.
[[nodiscard]] int team_size();

/// Calls `work(0)` to `work(count - 1)` in any order. While the caller waits it takes on none but these tasks,
/// so it may hold a lock.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// Calls `work(n)` for each task n once the tasks in `comes_after[n]` are done, the lowest first, and at most `at_once`
/// at a time. A task may need only lower ones. The caller waits as in parallel_for().
void run_graph(std::span<const std::vector<std::size_t>> comes_after, std::size_t at_once,
               const std::function<void(std::size_t)>& work);

/// What some work took, in seconds.
struct WorkTime {
  double work = 0;   ///< all of its tasks together
  double chain = 0;  ///< the longest chain of tasks that wait for one another, which no number of threads shortens
};

/// Runs the work, and times it and the tasks of its parallel loops and graphs.
[[nodiscard]] WorkTime time_of(const std::function<void()>& work);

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
