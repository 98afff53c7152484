#pragma once

#include <chrono>
#include <cstdint>

#include "crownhead/search/search.hpp"

namespace crownhead::searching {

/// Unwinds a search that has met a limit. It never leaves the library.
struct OutOfBudget : std::exception {};

/// Counts one search's work against its limits.
class Budget {
 public:
  explicit Budget(const SearchLimits& limits) : limits_(limits) {}

  /// Throws OutOfBudget.
  void count_node() {
    if (limits_.nodes && nodes_ >= *limits_.nodes) throw OutOfBudget();
    if (++nodes_ % nodes_between_checks != 0) return;
    if (limits_.stop.stop_requested() || (limits_.seconds && seconds() >= *limits_.seconds)) throw OutOfBudget();
  }
  void count_table_hit() { ++table_hits_; }

  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  [[nodiscard]] std::uint64_t table_hits() const { return table_hits_; }
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  /// Few, since any node may have to read the disk.
  static constexpr std::uint64_t nodes_between_checks = 16;

  const SearchLimits& limits_;
  Clock::time_point start_ = Clock::now();
  std::uint64_t nodes_ = 0;
  std::uint64_t table_hits_ = 0;
};

}  // namespace crownhead::searching
