#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "crownhead/rules/errors.hpp"
#include "crownhead/search/search.hpp"
#include "rules/long_captures.hpp"

namespace crownhead::searching {

/// Unwinds a search that has met a limit. It never leaves the library.
struct OutOfBudget : std::exception {};

/// Counts one search's work against its limits.
class SearchBudget {
 public:
  explicit SearchBudget(const SearchLimits& limits) : limits_(limits) {}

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

  /// A part of what is left, for a Prover. Count its work afterwards.
  [[nodiscard]] ProofLimits share(double part) const {
    ProofLimits share{.stop = limits_.stop};
    if (limits_.seconds) share.seconds = part * (*limits_.seconds - seconds());
    if (limits_.nodes)
      share.nodes =
          static_cast<std::uint64_t>(part * static_cast<double>(std::min(*limits_.nodes - nodes_, many_nodes)));
    return share;
  }
  void count(const ProofResult& work) {
    nodes_ = std::min(nodes_ + work.nodes, limits_.nodes.value_or(many_nodes));
    table_hits_ += work.table_hits;
  }

  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  [[nodiscard]] std::uint64_t table_hits() const { return table_hits_; }
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  /// Few, since any node may have to read the disk.
  static constexpr std::uint64_t nodes_between_checks = 16;
  static constexpr std::uint64_t many_nodes = std::uint64_t{1} << 62;

  void heed_clock() const {
    if (limits_.stop.stop_requested() || (limits_.seconds && seconds() >= *limits_.seconds)) throw OutOfBudget();
  }

  const SearchLimits& limits_;
  Clock::time_point start_ = Clock::now();
  std::uint64_t nodes_ = 0;
  std::uint64_t table_hits_ = 0;
};

}  // namespace crownhead::searching
