#include "generator/plan/progress_meter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace crownhead {
namespace {

/// A build starts slowly, reading smaller tables, so the plan's pace counts as if this share had been done at it.
constexpr double weight_of_plan = 0.02;

}  // namespace

void ProgressMeter::advance(const Job& job, double share, bool by_others, bool waiting) {
  const std::scoped_lock lock(mutex_);
  const double gain = share - std::exchange(shares_[&job], share);
  const double positions = gain * static_cast<double>(job.cost.positions);
  positions_ += positions;
  work_ += gain * job.cost.cpu_seconds;
  if (!by_others) {
    own_positions_ += positions;
    own_work_ += gain * job.cost.cpu_seconds;
  }
  if (!options_.on_progress) return;
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  const double work_left = std::max(0.0, total_.cpu_seconds - work_);
  const double pace = (seconds + weight_of_plan * planned_seconds_) / (own_work_ + weight_of_plan * total_.cpu_seconds);
  options_.on_progress({job.pair, std::min(static_cast<std::uint64_t>(std::round(positions_)), total_.positions),
                        total_.positions, seconds, own_positions_ / seconds, work_left * pace, waiting,
                        spent_.work > 0 ? spent_.chain / spent_.work : 0});
}

void ProgressMeter::add_time(double work, double chain) {
  const std::scoped_lock lock(mutex_);
  spent_ = {spent_.work + work, std::max(spent_.chain, chain)};
}

}  // namespace crownhead
