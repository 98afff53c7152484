#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

/// Counts a batch's wins and losses that get no distance for want of a table, so that it can be said once.
class BlankDistances {
 public:
  /// A distance is missed if the folder has it for some material. If it has none at all, dtw is missed when `asked`.
  BlankDistances(const Tablebase& tablebase, bool asked);

  void add(const Position& position, const Value& value);
  /// How many were blank, and the command that fills them. Nothing if none was.
  [[nodiscard]] std::optional<std::string> text(int threads) const;

 private:
  Tablebase tablebase_;
  std::vector<Metric> metrics_;
  std::uint64_t decided_ = 0;
  std::uint64_t blank_ = 0;
  std::set<TableId> lacking_;
};

}  // namespace crownhead
