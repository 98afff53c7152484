#include "explorer/build_watch.hpp"

namespace crownhead::explorer {

BuildWatch::Scope::~Scope() {
  const std::scoped_lock lock(watch_.mutex_);
  if (watch_.builder_ == std::this_thread::get_id()) watch_.state_.reset();
}

Budget BuildWatch::watching(Budget budget) {
  budget.on_build = [this, next = budget.on_build, threads = budget.threads](const Plan& plan) {
    {
      const std::scoped_lock lock(mutex_);
      builder_ = std::this_thread::get_id();
      const Job& first = plan.jobs.at(0);
      variant_ = plan.variant.name();
      state_ = {variant_, {.table = first.pair, .total = plan.cost().positions, .seconds_left = plan.seconds(threads)}};
    }
    if (next) next(plan);
  };
  budget.on_progress = [this, next = budget.on_progress](const Progress& progress) {
    {
      const std::scoped_lock lock(mutex_);
      state_ = {variant_, progress};
    }
    if (next) next(progress);
    // The request may go on to a search.
    const std::scoped_lock lock(mutex_);
    if (progress.positions == progress.total) state_.reset();
  };
  return budget;
}

std::optional<BuildState> BuildWatch::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

}  // namespace crownhead::explorer
