#include "oracle/build_queue.hpp"

namespace crownhead {

void Budget::require_time() const {
  if (stop.stop_requested()) throw Cancelled("the question was stopped");
  if (deadline != Clock::time_point::max() && Clock::now() > deadline) {
    throw OutOfTime("the time ran out; what was built is kept, so ask again to carry on, or ask for less at once");
  }
}

double BuildQueue::cpu_seconds_left() {
  const std::scoped_lock lock(mutex_);
  return cpu_seconds_left_;
}

void BuildQueue::in_turn(const Budget& budget, const std::function<double()>& build) {
  std::unique_lock lock(mutex_);
  while (building_) {
    budget.require_time();
    turn_over_.wait_for(lock, std::chrono::milliseconds(20));
  }
  building_ = true;
  lock.unlock();

  const auto give_way = [&](double spent) {
    lock.lock();
    building_ = false;
    cpu_seconds_left_ -= spent;
    refusals_.clear();
    turn_over_.notify_all();
  };
  const Budget::Clock::time_point start = Budget::Clock::now();
  try {
    give_way(build());
  } catch (...) {
    give_way(std::chrono::duration<double>(Budget::Clock::now() - start).count());
    throw;
  }
}

void BuildQueue::note_refusal(const std::string& request, std::exception_ptr fault) {
  const std::scoped_lock lock(mutex_);
  if (refusals_.empty()) refusals_since_ = Budget::Clock::now();
  refusals_[request] = std::move(fault);
}

std::exception_ptr BuildQueue::refusal_of(const std::string& request) {
  const std::scoped_lock lock(mutex_);
  // Another process may have built what lies behind a table, and so made it cheap.
  if (Budget::Clock::now() - refusals_since_ > std::chrono::seconds(10)) refusals_.clear();
  const auto found = refusals_.find(request);
  return found != refusals_.end() ? found->second : nullptr;
}

}  // namespace crownhead
