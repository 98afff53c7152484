#pragma once

#include <chrono>
#include <functional>
#include <limits>
#include <memory>
#include <optional>

#include "crownhead/generator/plan.hpp"
#include "crownhead/indexing/progress.hpp"
#include "crownhead/platform/stop.hpp"
#include "crownhead/rules/errors.hpp"

namespace crownhead {

class BuildQueue;

inline constexpr std::uint64_t brief_proof_nodes = 100'000;
inline constexpr double max_proof_seconds = 1e6;

/// What may be spent on a value that the folder does not have.
struct Budget {
  using Clock = std::chrono::steady_clock;

  /// The most CPU time for one build, as estimated. 0 never builds.
  double max_cpu_seconds = 20;
  int most_pieces_built = max_pieces;

  /// For each position that is searched, up to max_proof_seconds; 0 never searches. Nothing stands for a brief search:
  /// brief_proof_nodes on one thread, which gives the same answers on every run.
  std::optional<double> proof_seconds = 0;
  std::size_t proof_memory = std::numeric_limits<std::size_t>::max();

  int threads = 0;  ///< 0 for every core
  /// A request to stop throws Cancelled within moments, and passing the deadline throws OutOfTime.
  StopToken stop;
  Clock::time_point deadline = Clock::time_point::max();

  /// Called before a build waits for its turn, and before a search. It may throw, to have the question asked again on a
  /// thread that can spare the time.
  std::function<void()> before_long_work;
  /// Called before each build, so that a front end can say what it is doing.
  std::function<void(const Plan&)> on_build;
  /// Called before an evaluation is learned, with the CPU time that this is likely to take.
  std::function<void(double cpu_seconds)> on_learn;
  /// Called often during a build, from any thread but one at a time.
  std::function<void(const Progress&)> on_progress;
  /// Where builds take turns with those of other budgets; null for a queue of its own.
  std::shared_ptr<BuildQueue> queue;

  [[nodiscard]] bool builds(int pieces) const { return max_cpu_seconds > 0 && pieces <= most_pieces_built; }
  [[nodiscard]] bool searches() const { return proof_seconds != 0; }
  /// Throws Cancelled or OutOfTime if the work is not to go on.
  void require_time() const;
};

/// A question has passed its deadline. Whatever was built for it is kept, so asking again gets further.
struct OutOfTime : Error {
  using Error::Error;
};

}  // namespace crownhead
