// One thread. More would take shared memory, which a browser grants only under headers that a plain host does not send.

#include "crownhead/platform/parallel.hpp"

#include <chrono>
#include <deque>
#include <utility>

namespace crownhead {

int available_threads() { return 1; }
int most_threads() { return 1; }
int team_size() { return 1; }

void with_threads(int /*threads*/, const std::function<void()>& work) { work(); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  for (std::size_t index = 0; index < count; ++index) work(index);
}

void run_graph(std::span<const std::vector<std::size_t>> comes_after, std::size_t /*at_once*/,
               const std::function<void(std::size_t)>& work) {
  parallel_for(comes_after.size(), work);  // a task needs only lower ones
}

WorkTime time_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return {seconds, seconds};
}

/// Tasks wait for wait(), since whoever starts one may hold a lock that it takes.
struct TaskGroup::State {
  std::deque<std::function<void()>> tasks;
};

TaskGroup::TaskGroup() : state_(std::make_unique<State>()) {}
TaskGroup::~TaskGroup() = default;

void TaskGroup::run(std::function<void()> task) { state_->tasks.push_back(std::move(task)); }

void TaskGroup::wait() {
  while (!state_->tasks.empty()) {
    const std::function<void()> task = std::move(state_->tasks.front());
    state_->tasks.pop_front();
    task();
  }
}

}  // namespace crownhead
