#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <utility>

#include "crownhead/generator/generate.hpp"
#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

struct DrawRules;

/// The tables that a question needs were not built unasked: that would take too long, or the folder is read-only.
struct TablesNeeded : MissingTable {
  TablesNeeded(const Plan& plan, TableId missing, int threads);
  [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

  std::string command;  ///< builds them; empty if this machine has not the memory or the disk for that
  Cost cost;
  double seconds;  ///< on the clock
  std::string message;
};

/// A question has used up its time. Whatever was built for it is kept, so asking again gets further.
struct OutOfTime : Error {
  using Error::Error;
};

struct OnDemandOptions {
  /// The most CPU time to spend on one build, as estimated. 0 never builds.
  double max_cpu_seconds = 20;
  GenerateOptions generate;
  /// Called before each build, so that a front end can say what it is doing.
  std::function<void(const Plan&)> on_build;
};

/// What holds for one question alone.
struct BuildTerms {
  using Clock = std::chrono::steady_clock;

  /// Tables that the question will go on to need. A refusal takes them in, so that one command builds all.
  std::vector<TableId> also_needed;
  bool may_build = true;
  /// Past it, a build or the wait for one throws OutOfTime.
  Clock::time_point deadline = Clock::time_point::max();
};

/// Makes builds take turns, within a total of estimated CPU time. Several OnDemand objects may share one.
class BuildQueue {
 public:
  explicit BuildQueue(double total_cpu_seconds = std::numeric_limits<double>::infinity())
      : cpu_seconds_left_(total_cpu_seconds) {}

 private:
  friend class OnDemand;
  class Turn;

  [[nodiscard]] double cpu_seconds_left();

  std::mutex mutex_;
  std::condition_variable turn_over_;
  bool building_ = false;
  double cpu_seconds_left_;
};

namespace detail {

/// Returns `question()`, calling `supply` and asking again whenever it throws MissingTable.
template <class Question, class Supply>
auto ask_until_supplied(Question& question, const Supply& supply) {
  for (std::optional<TableId> supplied;;) {
    try {
      return question();
    } catch (const TablesNeeded&) {
      throw;
    } catch (const MissingTable& missing) {
      if (std::exchange(supplied, missing.table) == missing.table) throw;
      supply(missing);
    }
  }
}

}  // namespace detail

/// Builds small tables when a question turns out to need them. Safe from many threads; builds run one at a time.
class OnDemand {
 public:
  OnDemand(const Tablebase& tablebase, OnDemandOptions options,
           std::shared_ptr<BuildQueue> queue = std::make_shared<BuildQueue>())
      : tablebase_(tablebase), options_(std::move(options)), queue_(std::move(queue)) {}

  /// Makes sure that these tables, and all that they depend on, are there. Throws TablesNeeded, or as generate() does.
  void require(const Request& wanted);
  /// The same for one table. It may throw OutOfTime too.
  void require_table(TableId table, const BuildTerms& terms = {});
  /// The same for a table under draw rules. It throws MissingRuledTable in place of TablesNeeded.
  void require_table(const DrawRules& rules, TableId table, const BuildTerms& terms = {});

  /// Returns `question()`, building and asking again whenever it throws MissingTable.
  template <class Question>
  auto answer(Question question, const BuildTerms& terms = {}) {
    return detail::ask_until_supplied(question,
                                      [&](const MissingTable& missing) { require_table(missing.table, terms); });
  }

 private:
  void supply(const Request& request, const BuildTerms& terms);
  [[nodiscard]] Plan affordable_plan(const Request& request, const BuildTerms& terms) const;
  [[nodiscard]] bool affords(const Cost& cost, const BuildTerms& terms) const;
  [[nodiscard]] GenerateOptions options_until(BuildTerms::Clock::time_point deadline) const;
  void build(const Plan& plan, BuildTerms::Clock::time_point deadline) const;

  const Tablebase& tablebase_;
  OnDemandOptions options_;
  std::shared_ptr<BuildQueue> queue_;
};

}  // namespace crownhead
