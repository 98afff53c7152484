#include "generator/ruled/sweep.hpp"

#include "generator/kernels/prelude.hpp"

namespace crownhead {
namespace {

using FourWords = std::uint64_t __attribute__((vector_size(32)));

/// A bit for each of 64 W columns.
template <int W>
struct ColumnBits {
  static constexpr int columns = 64 * W;
  static constexpr int parts = W == 1 ? 1 : W / 4;
  std::conditional_t<W == 1, std::uint64_t, FourWords> part[parts];

  CROWNHEAD_INLINE static ColumnBits load(const std::uint64_t* words) {
    ColumnBits span;
    for (int i = 0; i < parts; ++i) std::memcpy(&span.part[i], words + i * (W / parts), sizeof(span.part[i]));
    return span;
  }
  CROWNHEAD_INLINE ColumnBits operator~() const {
    ColumnBits result;
    for (int i = 0; i < parts; ++i) result.part[i] = ~part[i];
    return result;
  }
  CROWNHEAD_INLINE ColumnBits operator&(const ColumnBits& other) const {
    ColumnBits result;
    for (int i = 0; i < parts; ++i) result.part[i] = part[i] & other.part[i];
    return result;
  }
  CROWNHEAD_INLINE ColumnBits operator|(const ColumnBits& other) const {
    ColumnBits result;
    for (int i = 0; i < parts; ++i) result.part[i] = part[i] | other.part[i];
    return result;
  }
  [[nodiscard]] CROWNHEAD_INLINE bool any() const {
    if constexpr (W == 1) {
      return part[0] != 0;
    } else {
      const FourWords all = part[0] | part[1];
      return (all[0] | all[1] | all[2] | all[3]) != 0;
    }
  }
  [[nodiscard]] CROWNHEAD_INLINE int count() const {
    if constexpr (W == 1) {
      return __builtin_popcountll(part[0]);
    } else {
      int sum = 0;
      for (int word = 0; word < W; ++word) sum += __builtin_popcountll(part[word / 4][word % 4]);
      return sum;
    }
  }
};

template <int W>
struct Scores {
  static constexpr int columns = 64 * W;
  ColumnBits<W> wins;
  ColumnBits<W> holds;

  CROWNHEAD_INLINE Scores operator|(const Scores& other) const { return {wins | other.wins, holds | other.holds}; }
  CROWNHEAD_INLINE Scores operator&(const ColumnBits<W>& kept) const { return {wins & kept, holds & kept}; }
  [[nodiscard]] CROWNHEAD_INLINE ColumnBits<W> draws() const { return holds & ~wins; }
};

constexpr int max_run_states = 1 + max_king_limit * max_pieces;

template <int W, bool Flying, bool Runs>
class StripSweep {
 public:
  CROWNHEAD_INLINE StripSweep(const Sweep& sweep, std::size_t nth)
      : sweep_(sweep), states_(Runs ? sweep.runs.count() : 1), word_(nth * W) {
    const auto [first, end] = sweep.tile.places;
    const ArmyIndex column = sweep.masks.columns().begin + 64 * word_;
    base_ = sweep.base.at<Scores<W>>(first, column);
    open_ = sweep.open.at<ColumnBits<W>>(first, column);
    watched_ = sweep.watched.at<ColumnBits<W>>(first, column);
    for (int state = 0; state < states_; ++state) {
      Layer& layer = sweep.layers[state];
      rows_[state] = {sweep.after[state].sheet.template at<Scores<W>>(first, column),
                      layer.result.at<Scores<W>>(first, column), layer.changed.at<ColumnBits<W>>(first, column),
                      &layer.changes[nth * (end - first) / 64]};
    }
    if constexpr (Flying) {
      unblock(SquareSet::first_squares(sweep.square_count));
      free_[KingMoves::nothing_passed] = {};
      fresh_[0] = {};
      fresh_[1] = ~ColumnBits<W>{};
    }
  }

  CROWNHEAD_INLINE void run() {
    const ArmyIndex origin = sweep_.tile.places.begin;
    for (std::size_t number = sweep_.tile.first_slice; number < sweep_.tile.end_slice; ++number) {
      const Axis::Slice& slice = sweep_.axis.slices()[number];
      std::size_t inner_count = 0;
      const ManMoves::OfSlice steps = sweep_.man_moves.of(number);
      for (const ArmyIndex target : sweep_.inner == InnerSteps::all ? steps.inner : steps.inner.first(0))
        inner_[inner_count++] = target - origin;
      for (const ArmyIndex target : sweep_.inner != InnerSteps::none ? steps.sideways : steps.sideways.first(0))
        inner_[inner_count++] = target - origin;
      if constexpr (Flying) {
        for (const Square square : slice.men) free_[square.index] = {};
      }
      for (std::size_t rank = 0, ranks = sweep_.axis.slice_size(); rank < ranks; ++rank) {
        sweep_row(slice.begin - origin, rank, inner_count);
      }
      if constexpr (Flying) unblock(slice.men);
    }
  }

 private:
  struct Rows {
    const Scores<W>* sheet;
    Scores<W>* result;
    ColumnBits<W>* changed;
    Changes* changes;
  };

  CROWNHEAD_INLINE void unblock(SquareSet squares) {
    for (const Square square : squares)
      free_[square.index] = ~ColumnBits<W>::load(sweep_.masks.occupied(square) + word_);
  }

  /// The best of the king steps from `edges[0]` up to `edges[1]`, each of which makes a run of `length`.
  CROWNHEAD_INLINE Scores<W> best_of(const std::size_t* edges, std::size_t slice, int length) const {
    const std::uint32_t* const targets = sweep_.king_moves.targets();
    [[maybe_unused]] const std::uint8_t* const passed = sweep_.king_moves.passed();
    Scores<W> best{};
    [[maybe_unused]] ColumnBits<W> clear{};
    for (std::size_t edge = edges[0]; edge < edges[1]; ++edge) {
      const int state = Runs ? sweep_.runs.state(sweep_.run_moves->nth_after(edge), length) : 0;
      const Scores<W>& after = rows_[state].sheet[slice + targets[edge]];
      if constexpr (Flying) {
        clear = (clear & free_[passed[edge]]) | fresh_[passed[edge] / KingMoves::nothing_passed];
        best = best | (after & clear);
      } else {
        best = best | after;
      }
    }
    return best;
  }

  CROWNHEAD_INLINE void sweep_row(std::size_t slice, std::size_t rank, std::size_t inner_count) {
    const std::size_t row = slice + rank;
    ColumnBits<W> undecided = rows_[0].result[row].draws();
    for (int state = 1; Runs && state < states_; ++state) undecided = undecided | rows_[state].result[row].draws();
    if (!(undecided & watched_[row]).any()) return;

    Scores<W> by_men{};
    for (std::size_t nth = 0; nth < inner_count; ++nth) by_men = by_men | rows_[0].sheet[inner_[nth] + rank];
    if constexpr (!Runs) {
      settle(0, row, by_men | best_of(sweep_.king_moves.first_edge() + rank, slice, 0));
    } else {
      const int kings = sweep_.axis.force().kings;
      const int limit = sweep_.runs.limit();
      Scores<W> first_step[max_pieces];
      for (int king = 0; king < kings; ++king)
        first_step[king] = best_of(sweep_.run_moves->edges(rank, king), slice, 1);
      for (int king = 0; king < kings; ++king) {
        Scores<W> by_others = by_men;
        for (int other = 0; other < kings; ++other) {
          if (other != king) by_others = by_others | first_step[other];
        }
        if (king == 0) settle(0, row, by_others | first_step[0]);
        for (int length = 1; length < limit; ++length) {
          settle(sweep_.runs.state(king, length), row,
                 by_others | best_of(sweep_.run_moves->edges(rank, king), slice, length + 1));
        }
        settle(sweep_.runs.state(king, limit), row, by_others);
      }
    }
  }

  CROWNHEAD_INLINE void settle(int state, std::size_t row, const Scores<W>& by_steps) {
    const Scores<W> best = base_[row] | (by_steps & open_[row]);
    Scores<W>& result = rows_[state].result[row];
    const ColumnBits<W> decided = result.draws() & ~best.draws() & watched_[row];
    if (!decided.any()) return;
    result = {result.wins | (decided & ~best.holds), result.holds & ~(decided & best.wins)};
    rows_[state].changed[row] = decided;
    Changes& group = rows_[state].changes[row / 64];
    group.rows |= std::uint64_t{1} << row % 64;
    group.cells += decided.count();
  }

  const Sweep& sweep_;
  int states_;
  std::size_t word_;
  const Scores<W>* base_;
  const ColumnBits<W>* open_;
  const ColumnBits<W>* watched_;
  Rows rows_[Runs ? max_run_states : 1];
  std::size_t inner_[max_pieces * direction_count];
  ColumnBits<W> free_[Flying ? max_squares + 1 : 1];  ///< by square, the columns in which a king can pass over it
  ColumnBits<W> fresh_[2];
};

template <int W>
CROWNHEAD_INLINE void sweep_of_width(const Sweep& sweep, std::size_t nth) {
  const bool runs = sweep.runs.limit() > 0;
  if (sweep.flying)
    return runs ? StripSweep<W, true, true>(sweep, nth).run() : StripSweep<W, true, false>(sweep, nth).run();
  return runs ? StripSweep<W, false, true>(sweep, nth).run() : StripSweep<W, false, false>(sweep, nth).run();
}

CROWNHEAD_INLINE void sweep_any_width(const Sweep& sweep, std::size_t nth, int strip) {
  return strip == Axis::narrow_strip ? sweep_of_width<1>(sweep, nth)
                                     : sweep_of_width<Axis::wide_strip / 64>(sweep, nth);
}

#if defined(__x86_64__)
[[gnu::target("avx2,popcnt")]] void sweep_with_avx2(const Sweep& sweep, std::size_t nth, int strip) {
  sweep_any_width(sweep, nth, strip);
}
#endif

}  // namespace

void sweep_strip(const Sweep& sweep, std::size_t nth, int strip, [[maybe_unused]] InstructionSet instructions) {
#if defined(__x86_64__)
  if (instructions >= InstructionSet::avx2) return sweep_with_avx2(sweep, nth, strip);
#endif
  sweep_any_width(sweep, nth, strip);
}

}  // namespace crownhead
