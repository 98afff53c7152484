#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "crownhead/generator/options.hpp"
#include "crownhead/generator/plan.hpp"
#include "crownhead/platform/parallel.hpp"

namespace crownhead {

/// Turns the jobs' reports into the progress of the whole plan.
class ProgressMeter {
 public:
  ProgressMeter(const Plan& plan, const GenerateOptions& options)
      : options_(options), total_(plan.cost()), planned_seconds_(plan.seconds(options.threads)) {}

  /// `share` of the job is done. What was done `by_others`, or by an earlier run, says nothing about our speed.
  void advance(const Job& job, double share, bool by_others, bool waiting = false);
  /// `chain` is the longest of all that ends with this stage of a job.
  void add_time(double work, double chain);

 private:
  const GenerateOptions& options_;
  Cost total_;
  double planned_seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::map<const Job*, double> shares_;
  double positions_ = 0;
  double own_positions_ = 0;
  double work_ = 0;
  double own_work_ = 0;
  WorkTime spent_;
};

}  // namespace crownhead
