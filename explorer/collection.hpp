#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <string>

#include "crownhead/analysis/on_demand.hpp"

namespace crownhead::explorer {

using Clock = std::chrono::steady_clock;

/// A request has used up its time. Whatever was built for it is kept, so asking again gets further.
struct OutOfTime : Error {
  using Error::Error;
};

struct CollectionOptions {
  std::filesystem::path folder;
  Variant home;  ///< the one that the page opens with; it may be of house rules
  OnDemandOptions on_demand;
  /// The most CPU time, as estimated, for all builds together. Many small builds could otherwise fill the disk.
  double total_cpu_seconds = 600;
};

/// The tables of every variant in one folder, with one build at a time among them all. Safe from many threads.
class Collection {
 public:
  explicit Collection(CollectionOptions options) : options_(std::move(options)) {}

  [[nodiscard]] const CollectionOptions& options() const { return options_; }

  /// The home variant or a built-in one, never a rule file. Throws InvalidVariant.
  [[nodiscard]] const Tablebase& tablebase(std::string_view variant);

  /// Makes sure of a table and all that it depends on. Throws TablesNeeded, OutOfTime, or as generate() does.
  void require(const Tablebase& tablebase, TableId table, bool may_build, Clock::time_point deadline);

 private:
  struct Opened {
    Tablebase tablebase;
    Clock::time_point refreshed;
  };
  class Turn;

  void build(const Plan& plan, Clock::time_point deadline);

  CollectionOptions options_;
  std::mutex mutex_;
  std::map<std::string, Opened, std::less<>> opened_;
  std::condition_variable turn_over_;
  bool building_ = false;
  double cpu_seconds_spent_ = 0;
};

/// One request's use of one variant's tables.
struct Inquiry {
  Collection& collection;
  const Tablebase& tablebase;
  Clock::time_point deadline;
  bool may_build;

  [[nodiscard]] const Variant& variant() const { return tablebase.variant(); }
  void require(TableId table) const { collection.require(tablebase, table, may_build, deadline); }

  /// Returns `question()`, building and asking again whenever it throws MissingTable.
  template <class Question>
  [[nodiscard]] auto answer(Question question) const {
    for (std::optional<TableId> built;;) {
      if (Clock::now() > deadline) throw OutOfTime("the request ran out of time; ask for less at once");
      try {
        return question();
      } catch (const MissingTable& missing) {
        if (std::exchange(built, missing.table) == missing.table) throw;
        require(missing.table);
      }
    }
  }
};

}  // namespace crownhead::explorer
