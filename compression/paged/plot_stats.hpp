#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "compression/block.hpp"
#include "compression/paged/plot.hpp"

// What the encoder needs to know of each plot of a block. Eight plots are measured at once, one in each lane of a
// vector. All of it is inline, since the encoder is compiled for more than one instruction set.

namespace crownhead {

/// Which outcomes some stored cells have.
struct OutcomesSeen {
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;
  std::uint64_t wins = 0;

  void add(OutcomeBits bits, std::uint64_t stored) {
    draws |= stored & ~bits.decided();
    losses |= stored & bits.losses;
    wins |= stored & bits.wins;
  }
  /// Bit n says that a cell in these columns has the code n.
  [[nodiscard]] unsigned codes_in(std::uint64_t columns) const {
    return ((draws & columns) != 0 ? 1 : 0) | ((losses & columns) != 0 ? 2 : 0) | ((wins & columns) != 0 ? 4 : 0);
  }
};

inline constexpr unsigned plots_at_once = 8;
using PlotLanes = std::uint32_t __attribute__((vector_size(4 * plots_at_once), aligned(4)));

/// A bit for each cell of eight plots, line by line.
struct LaneBits {
  PlotLanes line[plot_side];

  /// Swaps quarters, then the quarters of those, and so on.
  void transpose(const LaneBits& source) {
    swap_parts<4, 8>(source);
    swap_parts<1, 4>(*this);
  }

  [[nodiscard]] std::array<unsigned, plots_at_once> counts() const {
    // The lines are first added bit by bit, which leaves few to count.
    const auto by_byte = [](const PlotLanes& bits, PlotLanes& bytes, int weight) {
      const PlotLanes pairs = bits - (bits >> 1 & 0x55555555);
      const PlotLanes fours = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333);
      bytes += ((fours + (fours >> 4)) & 0x0F0F0F0F) << weight;
    };
    const auto add = [](PlotLanes& sum, const PlotLanes& a, const PlotLanes& b, PlotLanes& carry) {
      carry = (sum & a) | ((sum ^ a) & b);
      sum ^= a ^ b;
    };
    PlotLanes ones{};
    PlotLanes twos{};
    PlotLanes fours{};
    PlotLanes eights{};
    for (const PlotLanes* next = line; next != line + plot_side; next += 8) {
      PlotLanes carries[7];
      for (int i = 0; i < 4; ++i) add(ones, next[2 * i], next[2 * i + 1], carries[i]);
      for (int i = 0; i < 2; ++i) add(twos, carries[2 * i], carries[2 * i + 1], carries[4 + i]);
      add(fours, carries[4], carries[5], carries[6]);
      by_byte(carries[6], eights, 0);
    }
    PlotLanes rest{};
    by_byte(ones, rest, 0);
    by_byte(twos, rest, 1);
    by_byte(fours, rest, 2);
    const PlotLanes sums =
        (rest & 0x00FF00FF) + (rest >> 8 & 0x00FF00FF) + (((eights & 0x00FF00FF) + (eights >> 8 & 0x00FF00FF)) << 3);
    std::array<unsigned, plots_at_once> result;
    for (unsigned lane = 0; lane < plots_at_once; ++lane) result[lane] = (sums[lane] & 0xFFFF) + (sums[lane] >> 16);
    return result;
  }

 private:
  /// The stages whose parts have from `Least` to `Least * Count / 2` bits, for `Count` lines at a time.
  template <unsigned Least, unsigned Count>
  void swap_parts(const LaneBits& source) {
    for (unsigned group = 0; group < plot_side / Count; ++group) {
      const unsigned first = Least == 1 ? group * Count : group;
      PlotLanes lines[Count];
      for (unsigned i = 0; i < Count; ++i) lines[i] = source.line[first + i * Least];
#pragma GCC unroll 3
      for (unsigned gap = Count / 2; gap > 0; gap /= 2) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < Count; ++i) {
          if ((i & gap) != 0) continue;
          const PlotLanes swapped = (lines[i] >> gap * Least ^ lines[i + gap]) & ~0U / ((1U << gap * Least) + 1);
          lines[i + gap] ^= swapped;
          lines[i] ^= swapped << gap * Least;
        }
      }
      for (unsigned i = 0; i < Count; ++i) line[first + i * Least] = lines[i];
    }
  }
};

/// Eight plots, read by rows or by columns.
struct PlotLines {
  LaneBits stored;
  LaneBits wins;
  LaneBits losses;

  /// The stored cells of a line that differ from the stored cell before, or at the start from a draw. An addition
  /// carries each bit across the gap to the next stored cell, and `carries` to the next line.
  void find_changes(unsigned nth, PlotLanes (&carries)[2], LaneBits& changes) const {
    const PlotLanes gaps = ~stored.line[nth];
    PlotLanes differences{};
    for (const int plane : {0, 1}) {
      const PlotLanes bits = (plane == 0 ? wins : losses).line[nth];
      const PlotLanes moved = gaps + (bits << 1 | carries[plane]);
      carries[plane] = (bits | (gaps & ~moved)) >> 31;
      differences |= moved ^ bits;
    }
    changes.line[nth] = differences & ~gaps;
  }
};

struct PlotStats {
  unsigned codes;                 ///< as OutcomesSeen::codes_in gives them
  std::array<unsigned, 3> cells;  ///< by code
  std::array<unsigned, 2> runs;   ///< by rows and by columns
  const PlotLines* lines;         ///< both ways, but only where the outcomes differ
  unsigned lane;

  [[nodiscard]] bool mixed() const { return (codes & (codes - 1)) != 0; }
};

class BlockStats {
 public:
  /// The plots' lines are put in `room`.
  BlockStats(const BlockValues& values, StoredCells stored, std::vector<PlotLines>& room)
      : count_(static_cast<unsigned>(values.shape.cells() / plot_cells)),
        plots_(std::make_unique_for_overwrite<PlotStats[]>(count_ + plots_at_once)) {
    room.resize(std::max(room.size(), 2 * std::size_t{count_ / plots_at_once + 1}));
    PlotLines* lines = room.data();
    for (unsigned first = 0; first < count_; first += plots_at_once) {
      read_rows(values, stored, first, *lines);
      if (measure(lines, &plots_[first])) lines += 2;
    }
  }

  [[nodiscard]] std::span<const PlotStats> plots() const { return {plots_.get(), count_}; }

 private:
  using Words = std::uint64_t __attribute__((vector_size(sizeof(PlotLanes))));

  void read_rows(const BlockValues& values, StoredCells stored, unsigned first, PlotLines& rows) const {
    std::array<std::size_t, plots_at_once / 2> words;
    for (unsigned nth = 0; nth < words.size(); ++nth)
      words[nth] = first_word_of(values.shape, (first + 2 * nth) % count_);
    const auto [a, b, c, d] = words;
    const std::size_t across = values.shape.words_across();
    const OutcomeBits* outcomes = values.outcomes.data();
    const std::uint64_t* cells = stored.data();
    for (unsigned row = 0; row < plot_side; ++row, outcomes += across, cells += across) {
      const Words all{cells[a], cells[b], cells[c], cells[d]};
      rows.stored.line[row] = PlotLanes(all);
      rows.wins.line[row] =
          PlotLanes(all & Words{outcomes[a].wins, outcomes[b].wins, outcomes[c].wins, outcomes[d].wins});
      rows.losses.line[row] =
          PlotLanes(all & Words{outcomes[a].losses, outcomes[b].losses, outcomes[c].losses, outcomes[d].losses});
    }
  }

  /// False if none of the plots needs its lines.
  static bool measure(PlotLines* lines, PlotStats* plots) {
    PlotLines& rows = lines[0];
    PlotLanes seen[3]{};
    for (unsigned row = 0; row < plot_side; ++row) {
      seen[0] |= rows.stored.line[row] & ~(rows.wins.line[row] | rows.losses.line[row]);
      seen[1] |= rows.losses.line[row];
      seen[2] |= rows.wins.line[row];
    }
    bool any_mixed = false;
    for (unsigned lane = 0; lane < plots_at_once; ++lane) {
      PlotStats& plot = plots[lane];
      plot = {OutcomesSeen{seen[0][lane], seen[1][lane], seen[2][lane]}.codes_in(~0U), {}, {}, lines, lane};
      any_mixed |= plot.mixed();
      if (plot.codes != 0 && !plot.mixed()) plot.cells[plot.codes / 2] = plot_cells / 2;
    }
    if (!any_mixed) return false;

    PlotLines& columns = lines[1];
    columns.stored.transpose(rows.stored);
    columns.wins.transpose(rows.wins);
    columns.losses.transpose(rows.losses);
    LaneBits changes[2];
    PlotLanes carries[2][2]{};
    for (unsigned nth = 0; nth < plot_side; ++nth) {
      rows.find_changes(nth, carries[0], changes[0]);
      columns.find_changes(nth, carries[1], changes[1]);
    }
    const auto [stored, losses, wins, by_rows, by_columns] = std::array{
        rows.stored.counts(), rows.losses.counts(), rows.wins.counts(), changes[0].counts(), changes[1].counts()};
    for (unsigned lane = 0; lane < plots_at_once; ++lane) {
      if (!plots[lane].mixed()) continue;
      plots[lane].cells = {stored[lane] - losses[lane] - wins[lane], losses[lane], wins[lane]};
      plots[lane].runs = {by_rows[lane], by_columns[lane]};
    }
    return true;
  }

  unsigned count_;
  std::unique_ptr<PlotStats[]> plots_;
};

}  // namespace crownhead
