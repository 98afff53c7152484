#pragma once

#include <chrono>
#include <cstdint>

#include "crownhead/rules/errors.hpp"
#include "crownhead/search/search.hpp"
#include "rules/long_captures.hpp"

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
    if (++nodes_ % nodes_between_checks == 0) heed_clock();
  }
  /// The legal moves. Throws OutOfBudget if time runs out while they are sought, or if there are too many captures to
  /// follow: what was found until then is still an answer.
  [[nodiscard]] MoveList moves_of(const Variant& variant, const Position& position) const {
    try {
      return legal_moves(variant, position, [this] { heed_clock(); });
    } catch (const LimitExceeded&) {
      throw OutOfBudget();
    }
  }
  void count_table_hit() { ++table_hits_; }

  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  [[nodiscard]] std::uint64_t table_hits() const { return table_hits_; }
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  /// Few, since any node may have to read the disk.
  static constexpr std::uint64_t nodes_between_checks = 16;

  void heed_clock() const {
    if (limits_.stop.stop_requested() || (limits_.seconds && seconds() >= *limits_.seconds)) throw OutOfBudget();
  }

  const SearchLimits& limits_;
  Clock::time_point start_ = Clock::now();
  std::uint64_t nodes_ = 0;
  std::uint64_t table_hits_ = 0;
};

}  // namespace crownhead::searching
