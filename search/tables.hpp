#pragma once

#include <optional>
#include <vector>

#include "crownhead/probe/best_play.hpp"
#include "search/budget.hpp"

namespace crownhead::searching {

/// The search's view of a tablebase that may lack any table, or be absent altogether.
class Tables {
 public:
  explicit Tables(const Tablebase* tablebase);

  /// The most pieces in any wdl table; 0 without tables.
  [[nodiscard]] int pieces() const { return pieces_; }

  [[nodiscard]] std::optional<Outcome> wdl(const Position& position, Budget& budget) const;
  /// For a position whose outcome the tables have given.
  [[nodiscard]] std::optional<Plies> dtw(const Position& position) const;

  /// The best of these moves (of all, if empty), if the position is won or lost and a distance ranks them.
  [[nodiscard]] std::optional<RatedMove> by_distance(const Position& position, std::span<const Move> moves,
                                                     Budget& budget) const;

 private:
  const Tablebase* tablebase_;
  int pieces_ = 0;
  int dtw_pieces_ = 0;
  int dtc_pieces_ = 0;
};

}  // namespace crownhead::searching
