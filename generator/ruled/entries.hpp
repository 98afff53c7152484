#pragma once

#include <algorithm>
#include <bit>

#include "generator/solver/build_context.hpp"
#include "indexing/run_states.hpp"

namespace crownhead {

/// A table under draw rules, as captures and men's steps reach it: with a fresh quiet count, and no run for the side
/// that has just moved. What is left to vary is the *entry*: the ending count if there is one, else the mover's run.
///
/// A sheet of all entries has a layer for each run. Under an ending count its first layer is the fresh entry, and each
/// further one has two bits of the least count at which a cell is no longer a draw.
class TableEntries {
 public:
  TableEntries(const DrawRules& rules, Material material)
      : limits_(limits_of(rules, material)), runs_(rules, material.mover) {}

  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] const RunStates& runs() const { return runs_; }
  [[nodiscard]] int layers() const { return limits_.is_ending() ? 1 + (count_bits() + 1) / 2 : runs_.count(); }
  [[nodiscard]] int fresh() const { return limits_.is_ending() ? limits_.ending : 0; }

  /// Whether other tables can reach it with some of its ending count used. Its dtc file then tells the entries.
  [[nodiscard]] bool is_run_into() const { return limits_.group != 0 || limits_.capped_limit != no_count; }
  /// What other tables read of it.
  [[nodiscard]] Entries for_others() const {
    return limits_.is_ending() && !is_run_into() ? Entries::fresh : Entries::all;
  }

  /// The entry after a move from another material, given its ending count before and this table's mover's run after.
  [[nodiscard]] int after_move(const Limits& from, int ending_left, int run) const {
    if (!limits_.is_ending()) return run;
    return from.runs_on_into(limits_) ? std::min(ending_left - 1, limits_.ending) : limits_.ending;
  }

  /// A row of a block at an entry. `row` is that of the first layer, whose two planes have `Width` words each, and the
  /// next layers lie `stride` words further on. `later` gains the cells that a higher ending count decides.
  template <std::size_t Width>
  [[nodiscard]] std::array<std::uint64_t, 2 * Width> read(const std::uint64_t* row, std::size_t stride, int entry,
                                                          std::uint64_t& later) const {
    std::array<std::uint64_t, 2 * Width> scores;
    std::copy_n(limits_.is_ending() ? row : row + entry * stride, scores.size(), scores.begin());
    if (!limits_.is_ending() || entry == limits_.ending) return scores;
    std::array<std::uint64_t, Width> too_soon{};
    for (int bit = 0; bit < count_bits(); ++bit) {
      const std::uint64_t* const own = row + (1 + bit / 2) * stride + bit % 2 * Width;
      const std::uint64_t unset = (entry >> bit & 1) - std::uint64_t{1};
      for (std::size_t word = 0; word < Width; ++word)
        too_soon[word] = (too_soon[word] & own[word]) | ((too_soon[word] | own[word]) & unset);
    }
    for (std::size_t word = 0; word < Width; ++word) {
      scores[word] &= ~too_soon[word];
      scores[Width + word] |= too_soon[word];
      later |= too_soon[word];
    }
    return scores;
  }

 private:
  [[nodiscard]] int count_bits() const { return std::bit_width(static_cast<unsigned>(limits_.ending)); }

  Limits limits_;
  RunStates runs_;
};

/// Whether an ending needs a layer for each quiet count too. If not, its two counts only ever fall together.
[[nodiscard]] inline bool has_two_counts(const Limits& limits, Material material) {
  return limits.is_ending() && limits.quiet != no_count &&
         (material.mover.men + material.waiter.men > 0 || limits.group != 0);
}

}  // namespace crownhead
