#pragma once

#include <utility>

#include "crownhead/oracle/budget.hpp"
#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

/// The tables that a question needs were not built unasked: that would take too long, or the folder is read-only.
struct TablesNeeded : MissingTable {
  TablesNeeded(const Plan& plan, const MissingTable& missing, int threads);
  [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

  std::string command;  ///< builds them; empty if this machine has not the memory or the disk for that
  Cost cost;
  double seconds;  ///< on the clock
  std::string message;
};

/// Returns `question()`, or nothing if that takes a table that is missing or too large to exist.
template <class Question>
auto within_tables(Question question) -> std::optional<decltype(question())> {
  try {
    return question();
  } catch (const MissingTable&) {
    return std::nullopt;
  } catch (const LimitExceeded&) {
    return std::nullopt;
  }
}

/// Builds small tables when a question turns out to need them, plain ones and those under draw rules alike. It is cheap
/// to make and safe from many threads. A table that is too large is planned only once in a while, and is used all the
/// same if somebody else builds it meanwhile.
class OnDemand {
 public:
  OnDemand(Tablebase tablebase, Budget budget);

  [[nodiscard]] const Tablebase& tablebase() const { return tablebase_; }
  [[nodiscard]] const Budget& budget() const { return budget_; }

  /// Returns `question()`, building and asking again whenever it throws MissingTable. Throws TablesNeeded, OutOfTime,
  /// or as generate() does. The refusal's command builds `also_needed` too, which the question would go on to need.
  template <class Question>
  auto answer(Question question, const std::vector<TableId>& also_needed = {}) const {
    for (std::optional<std::pair<TableId, bool>> supplied;;) {
      try {
        return question();
      } catch (const TablesNeeded&) {
        throw;
      } catch (const MissingTable& missing) {
        const std::pair wanted(missing.table, missing.draw_rules.any());
        if (std::exchange(supplied, wanted) == wanted) throw;
        supply(missing, also_needed);
      }
    }
  }

  /// Builds a table that would only improve an answer, if the budget allows it. Says whether the table is there.
  bool try_for(TableId table) const;
  /// The same for a whole request, which keeps the forms of the tables that are there.
  bool try_for(const Request& request) const;
  /// Learns as good an evaluation as the budget allows, unless searches have taken less time than that would, or the
  /// folder has one. Says whether it is worth asking again.
  bool try_to_learn(double cpu_seconds_searched) const;

 private:
  void supply(const MissingTable& missing, const std::vector<TableId>& also_needed) const;
  [[nodiscard]] bool affords(const Plan& plan) const;

  Tablebase tablebase_;
  Budget budget_;
};

}  // namespace crownhead
