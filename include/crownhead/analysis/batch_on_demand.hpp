#pragma once

#include <chrono>
#include <exception>
#include <map>

#include "crownhead/analysis/on_demand.hpp"

namespace crownhead {

/// OnDemand for a long run of questions from one thread: a table that is too large to build is planned only once,
/// and is used all the same if somebody else builds it meanwhile.
class BatchOnDemand {
 public:
  /// A table of more than `most_pieces` is never planned, and its MissingTable is passed on.
  BatchOnDemand(const Tablebase& tablebase, OnDemandOptions options, int most_pieces = max_pieces)
      : tablebase_(tablebase), on_demand_(tablebase, std::move(options)), most_pieces_(most_pieces) {}

  template <class Question>
  auto answer(Question question) {
    for (std::optional<TableId> built;;) {
      try {
        return question();
      } catch (const MissingTable& missing) {
        if (looked_again()) continue;
        if (missing.table.material.piece_count() > most_pieces_) throw;
        if (std::exchange(built, missing.table) == missing.table) throw;
        build(missing.table);
      }
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool looked_again() {
    if (Clock::now() - looked_at_ < std::chrono::seconds(1)) return false;
    tablebase_.refresh();
    looked_at_ = Clock::now();
    return true;
  }

  void build(TableId table) {
    if (const auto refusal = refusals_.find(table); refusal != refusals_.end()) std::rethrow_exception(refusal->second);
    try {
      on_demand_.require({{table.material}, table.metric == Metric::dtw, table.metric == Metric::dtc});
    } catch (const Error&) {
      refusals_.emplace(table, std::current_exception());
      throw;
    }
    looked_at_ = Clock::now();
  }

  const Tablebase& tablebase_;
  OnDemand on_demand_;
  int most_pieces_;
  std::map<TableId, std::exception_ptr> refusals_;
  Clock::time_point looked_at_ = Clock::now();
};

}  // namespace crownhead
