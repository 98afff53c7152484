#pragma once

#include "generator/solver/king_moves.hpp"
#include "generator/solver/man_moves.hpp"

namespace crownhead {

/// Some rows of one strip, beginning and ending on a strip of the rows' own axis.
struct StripPart {
  IndexRange rows;
  ArmyIndex column;
};

/// A bit for each of a score's planes, which lie apart in memory. The two planes of outcomes settle independently, one
/// with each side's wins, and the weaker side's is done long before the other.
using Planes = std::uint8_t;
inline constexpr Planes all_planes = 3;

/// Which of 64 rows of a strip have changed since they were last handed to the opponent.
struct Changes {
  static constexpr std::uint32_t everything = 1U << 24;

  std::uint64_t rows = 0;
  std::uint32_t cells = 0;
  Planes planes = all_planes;  ///< to which they are confined

  [[nodiscard]] Planes changed_planes() const { return rows != 0 ? planes : 0; }
};

/// Which rows of one side of a crossing are worth a sweep, strip by strip: those that are not settled, and can step to
/// a row that has changed. Late sweeps change few cells, and so cost little. Each list has a bit a row.
class RowMarks {
 public:
  /// A part's marks, from its first row on.
  struct OfPart {
    std::uint64_t* live;  ///< not settled
    const std::uint64_t* due;
    Changes* changes;
    std::uint64_t* changed_columns;  ///< of its first block; those of the next lie `stride` words further on
    std::size_t stride;
    Planes news;  ///< in which the opponent has changed the strip
  };

  /// At first every cell counts as changed.
  RowMarks(const Axis& axis, const Axis::Tile& tile, const KingMoves& king_moves, const ManMoves& man_moves,
           IndexRange columns, int strip);

  [[nodiscard]] OfPart of(StripPart part);

  /// Tells the opponent, which may be this side itself, what has changed. False if nothing has.
  bool pass_changes(RowMarks& opponent);
  void forget_changes() { std::ranges::fill(changes_, Changes{}); }

  /// Works out the due rows of a strip from what has been passed on. False if there are none.
  bool find_due(ArmyIndex column);
  void make_all_due() { due_ = live_; }
  /// The rows that the due ones of a strip can step to, or more.
  [[nodiscard]] std::vector<std::uint64_t> read_by_due(ArmyIndex column) const;

  /// All that it takes, for each row of each strip.
  static constexpr double bytes_per_row = 0.75;

 private:
  [[nodiscard]] std::size_t first_word(ArmyIndex column) const { return (column - columns_.begin) / strip_ * words_; }
  /// Marks the rows that are a king's step from those in `from`. False, with all marked, if that is not worth it.
  bool spread(const std::uint64_t* from, std::uint64_t* to) const;

  const Axis& axis_;
  const Axis::Tile& tile_;
  const KingMoves& king_moves_;
  IndexRange columns_;
  int strip_;
  std::size_t words_;
  std::vector<std::pair<ArmyIndex, ArmyIndex>> man_steps_;  ///< within the tile: where both slices begin in it
  std::vector<std::uint64_t> live_;
  std::vector<std::uint64_t> due_;
  std::vector<std::uint64_t> news_;  ///< the rows that the opponent has changed, of those that our steps lead to
  std::vector<std::uint64_t> made_;  ///< the same for the opponent, by us
  std::vector<Changes> changes_;
  std::vector<Planes> new_planes_;  ///< by strip
};

}  // namespace crownhead
