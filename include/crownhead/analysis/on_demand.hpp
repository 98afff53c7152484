#pragma once

#include <functional>
#include <mutex>
#include <utility>

#include "crownhead/generator/generate.hpp"
#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

/// The tables that a question needs would take too long to build unasked.
struct TablesNeeded : MissingTable {
  TablesNeeded(const Plan& plan, TableId missing, int threads);
  [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

  std::string command;  ///< builds them
  Cost cost;
  double seconds;  ///< on the clock
  std::string message;
};

struct OnDemandOptions {
  /// The most CPU time to spend on one build, as estimated. 0 never builds.
  double max_cpu_seconds = 20;
  GenerateOptions generate;
  /// Called before each build, so that a front end can say what it is doing.
  std::function<void(const Plan&)> on_build;
};

/// Builds small tables when a question turns out to need them. Safe from many threads; builds run one at a time.
class OnDemand {
 public:
  OnDemand(const Tablebase& tablebase, OnDemandOptions options) : tablebase_(tablebase), options_(std::move(options)) {}

  /// Makes sure that these tables, and all that they depend on, are there. Throws TablesNeeded, or as generate() does.
  void require(const Request& wanted);

  /// Returns `question()`, building and asking again whenever it throws MissingTable.
  template <class Question>
  auto answer(Question question) {
    for (std::optional<TableId> built;;) {
      try {
        return question();
      } catch (const TablesNeeded&) {
        throw;
      } catch (const MissingTable& missing) {
        if (std::exchange(built, missing.table) == missing.table) throw;
        const Metric metric = missing.table.metric;
        require({{missing.table.material}, metric == Metric::dtw, metric == Metric::dtc});
      }
    }
  }

 private:
  const Tablebase& tablebase_;
  OnDemandOptions options_;
  std::mutex building_;
};

}  // namespace crownhead
