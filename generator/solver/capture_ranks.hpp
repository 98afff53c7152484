#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "crownhead/indexing/material.hpp"

namespace crownhead {

/// The victims of a capture in order: a leading 1, then a bit for each, set for a king.
struct Victims {
  unsigned bits = 1;

  [[nodiscard]] constexpr Victims plus(Piece victim) const { return {2 * bits + static_cast<unsigned>(victim)}; }
  [[nodiscard]] constexpr Piece last() const { return static_cast<Piece>(bits & 1); }
};

/// The priorities of all captures that a material allows, renumbered from 0 so that they take few bits.
class CaptureRanks {
 public:
  CaptureRanks(const Variant& variant, Material material) {
    std::vector<Sequence> sequences;
    for (const Piece by : {Piece::man, Piece::king}) {
      if (material.mover.count(by) > 0) collect(variant, {.by = by}, {}, material.waiter, sequences);
    }
    std::ranges::sort(sequences, {}, &Sequence::priority);
    // Taking every piece wins at once. That has the best score anyway, so it needs no rank above the others.
    std::size_t ranked = sequences.size();
    while (!variant.rules().losing && ranked > 0 && sequences[ranked - 1].takes_all) --ranked;
    for (std::size_t i = 0; i < sequences.size(); ++i) {
      if (i > 0 && i < ranked && sequences[i].priority != sequences[i - 1].priority) ++highest_;
      ranks_[static_cast<int>(sequences[i].by)][sequences[i].victims.bits] = highest_;
    }
  }

  [[nodiscard]] unsigned of(Piece by, Victims victims) const { return ranks_[static_cast<int>(by)][victims.bits]; }
  /// 0 when all captures rank alike.
  [[nodiscard]] int bits() const { return std::bit_width(highest_); }

 private:
  struct Sequence {
    std::uint64_t priority;
    Piece by;
    Victims victims;
    bool takes_all;
  };

  static void collect(const Variant& variant, Haul haul, Victims victims, Force left,
                      std::vector<Sequence>& sequences) {
    for (const Piece victim : {Piece::man, Piece::king}) {
      if (left.count(victim) == 0) continue;
      sequences.push_back(
          {priority(variant.rules().precedence, haul.plus(victim)), haul.by, victims.plus(victim), left.size() == 1});
      collect(variant, haul.plus(victim), victims.plus(victim), left.without(victim), sequences);
    }
  }

  std::array<std::array<std::uint16_t, std::size_t{1} << max_pieces>, 2> ranks_{};
  std::uint16_t highest_ = 0;
};

}  // namespace crownhead
