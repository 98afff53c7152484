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

  /// `also_needed` is as in BuildTerms.
  template <class Question>
  auto answer(Question question, const std::vector<TableId>& also_needed = {}) {
    return detail::ask_until_supplied(question, [&](const MissingTable& missing) { supply(missing, also_needed); });
  }

 private:
  using Clock = std::chrono::steady_clock;

  void supply(const MissingTable& missing, const std::vector<TableId>& also_needed);

  const Tablebase& tablebase_;
  OnDemand on_demand_;
  int most_pieces_;
  std::map<std::pair<TableId, std::vector<TableId>>, std::exception_ptr> refusals_;
  Clock::time_point looked_at_ = Clock::now();
};

}  // namespace crownhead
