#pragma once

#include <map>

#include "crownhead/analysis/book.hpp"

namespace crownhead {

/// Whether it is played from the usual start, whose value is not known, and can be read. Its result claims nothing that
/// could be judged, so only its ending counts.
[[nodiscard]] bool is_whole_game(const GameReport& report);

/// The whole games of a file, by the endings that they reach.
class GamesSummary {
 public:
  void add(const GameReport& report);

  [[nodiscard]] std::uint64_t games() const { return games_; }
  /// "153 whole games: 40 reach an ending with a known value, and 12 of those are misplayed"
  [[nodiscard]] std::string text() const;
  /// For each ending, by the numbers of pieces at which its value is first known: "4 v 3", reached and misplayed.
  [[nodiscard]] std::vector<std::vector<std::string>> rows() const;

 private:
  struct Endings {
    std::uint64_t reached = 0;
    std::uint64_t misplayed = 0;
  };

  std::uint64_t games_ = 0;
  Endings all_;
  std::map<std::pair<int, int>, Endings> by_pieces_;  ///< the larger side first
};

}  // namespace crownhead
