#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "crownhead/indexing/table_id.hpp"

namespace crownhead {

/// Positions by their result for the side to move.
struct OutcomeCounts {
  std::uint64_t wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;

  [[nodiscard]] std::uint64_t total() const { return wins + draws + losses; }
  [[nodiscard]] std::uint64_t& of(Outcome outcome) {
    return outcome == Outcome::win ? wins : outcome == Outcome::draw ? draws : losses;
  }
  OutcomeCounts& operator+=(const OutcomeCounts& more) {
    return *this = {wins + more.wins, draws + more.draws, losses + more.losses};
  }
  friend bool operator==(const OutcomeCounts&, const OutcomeCounts&) = default;
};

struct LongestPlay {
  Plies plies;
  Position position;  ///< with White to move
};

/// How many positions are won, or lost, in so many plies.
struct HistogramBar {
  Plies plies;
  Outcome outcome;
  std::uint64_t positions;
};

/// What the generator counted while it built a table. Positions with a forced capture are included.
struct TableSummary {
  TableId table;
  std::uint64_t wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;
  std::uint64_t bytes = 0;
  bool compact = false;
  std::uint64_t cached_bytes = 0;  ///< about what a plain wdl table takes of the cache once it is preloaded
  // Distance tables only:
  std::optional<LongestPlay> longest_win;
  std::optional<LongestPlay> longest_loss;
  std::vector<HistogramBar> histogram;  ///< shortest first, without empty bars

  [[nodiscard]] std::uint64_t positions() const { return wins + draws + losses; }
};

}  // namespace crownhead
