#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "crownhead/oracle/budget.hpp"

namespace crownhead {

/// Makes builds take turns within a total of estimated CPU time, and remembers for a while what was refused, since a
/// plan reads the head of every table behind it. Safe from many threads.
class BuildQueue {
 public:
  explicit BuildQueue(double total_cpu_seconds = std::numeric_limits<double>::infinity())
      : cpu_seconds_left_(total_cpu_seconds) {}

  [[nodiscard]] double cpu_seconds_left();

  /// Waits for the other builds, and then calls `build`, which returns the CPU time to charge. The wait throws as
  /// Budget::require_time() does.
  void in_turn(const Budget& budget, const std::function<double()>& build);

  void note_refusal(const std::string& request, std::exception_ptr fault);
  /// Null unless the request was refused lately, with nothing built since.
  [[nodiscard]] std::exception_ptr refusal_of(const std::string& request);

 private:
  std::mutex mutex_;
  std::condition_variable turn_over_;
  bool building_ = false;
  double cpu_seconds_left_;
  std::map<std::string, std::exception_ptr> refusals_;
  Budget::Clock::time_point refusals_since_;
};

}  // namespace crownhead
