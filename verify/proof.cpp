// A table is proved a *band* at a time: all White's armies against one tile of Black's. Every position of the band is
// probed once with Black to move, and White's steps, unless they crown, then find their successors in that array.
//
// Agreement with the successors is not enough, because a ring of false wins and losses agrees with itself. So a win
// counts as *open* until it has a capture or an advance that wins, or another step to a loss that is not open; and a
// loss counts as open until none of its other steps leads to an open win. Sweeps close what they can, and a win that
// stays open is false. Those other steps never leave a tile of rows, so each is swept by itself.

#include "verify/proof.hpp"

#include <atomic>
#include <cstring>

#include "crownhead/indexing/table_index.hpp"
#include "crownhead/platform/parallel.hpp"
#include "crownhead/verify/digest.hpp"
#include "rules/capture_test.hpp"
#include "verify/army_steps.hpp"

namespace crownhead {
namespace {

/// Calls `work(rows)` in parallel for short runs that make up the range.
void for_each_run(IndexRange rows, const std::function<void(IndexRange)>& work) {
  constexpr ArmyIndex length = Axis::narrow_strip;
  parallel_for(rows.size() / length,
               [&](std::size_t run) { work({rows.begin + run * length, rows.begin + (run + 1) * length}); });
}

void require_within_tile(const ArmyStep& step, IndexRange tile) {
  if (!tile.contains(step.place)) throw std::logic_error("a move that can be taken back leaves its tile");
}

/// One tile of Black's armies, and what each is worth against each of White's with Black to move.
class Band {
 public:
  struct Column {
    Army army;
    SquareSet squares;
    std::uint64_t digest_key;
    std::vector<std::pair<SquareSet, std::size_t>>
        waiting_steps;  ///< the path and the column of all that do not advance
  };

  Band(Pass& pass, const TableIndex& index, IndexRange tile) : measured_(pass.distances.any()) {
    list_columns(pass.tablebase.variant(), index.columns(), tile);
    outcomes_.resize(index.rows().size() * width());
    if (measured_) lengths_.resize(outcomes_.size());
    for_each_run({0, index.rows().size()}, [&](IndexRange rows) {
      Findings part;
      index.rows().for_each(rows, [&](ArmyIndex row, const Army& white) { probe_row(pass, row, white, part); });
      pass.hand_in(part);
    });
  }

  [[nodiscard]] std::size_t width() const { return columns_.size(); }
  [[nodiscard]] const Column& operator[](std::size_t column) const { return columns_[column]; }
  [[nodiscard]] Worth worth(ArmyIndex row, std::size_t column) const {
    const std::size_t cell = row * width() + column;
    return measured_ ? Worth{outcomes_[cell], lengths_[cell][0], lengths_[cell][1]} : Worth{outcomes_[cell]};
  }

 private:
  void list_columns(const Variant& variant, const Axis& axis, IndexRange tile) {
    std::vector<std::size_t> column_at(tile.size());
    axis.for_each(tile, [&](ArmyIndex place, const Army& as_white) {
      const Army army = turned(variant.board(), as_white);
      column_at[place - tile.begin] = columns_.size();
      columns_.push_back({army, army.all(), digest_key(army, Colour::black), {}});
    });
    for (Column& column : columns_) {
      for (const ArmyStep& step : army_steps(variant, axis, column.army, Colour::black)) {
        if (step.advances) continue;
        require_within_tile(step, tile);
        column.waiting_steps.emplace_back(step.path, column_at[step.place - tile.begin]);
      }
    }
  }

  void probe_row(const Pass& pass, ArmyIndex row, const Army& white, Findings& part) {
    for (std::size_t column = 0; column < width(); ++column) {
      if (white.all().intersects(columns_[column].squares)) continue;
      const Worth worth = pass.probe({white, columns_[column].army, Colour::black});
      ++part.swapped.of(worth.wdl);
      outcomes_[row * width() + column] = worth.wdl;
      if (measured_) lengths_[row * width() + column] = {worth.dtw, worth.dtc};
    }
  }

  bool measured_;
  std::vector<Column> columns_;
  std::vector<Outcome> outcomes_;
  std::vector<std::array<std::uint16_t, 2>> lengths_;
};

/// Proves the positions of one tile of rows in a band.
class TileProof {
 public:
  TileProof(Pass& pass, const CaptureTest& could_capture, const Axis& axis, IndexRange tile, const Band& band)
      : pass_(pass),
        variant_(pass.tablebase.variant()),
        could_capture_(could_capture),
        axis_(axis),
        tile_(tile),
        band_(band),
        rows_(tile.size()),
        open_wins_(tile.size() * band.width()),
        open_losses_(open_wins_.size()) {}

  void run() {
    for_each_run(tile_, [&](IndexRange rows) {
      Findings part;
      axis_.for_each(rows, [&](ArmyIndex row, const Army& white) { compare_row(row, white, part); });
      pass_.hand_in(part);
    });
    // A sweep of losses writes only what a sweep of wins reads, and the other way round, so rows need no locks.
    for (bool first = true; any_open_win(); first = false) {
      sweep([&](ArmyIndex row) { return close_losses(row, first); });
      if (!sweep([&](ArmyIndex row) { return close_wins(row); })) return report_open_wins();
    }
  }

 private:
  struct Row {
    Army army;
    std::vector<std::pair<SquareSet, ArmyIndex>> waiting_steps;  ///< the path and the row of all that do not advance
    std::size_t open_wins = 0;
  };

  [[nodiscard]] Row& row_at(ArmyIndex row) { return rows_[row - tile_.begin]; }
  [[nodiscard]] std::size_t first_cell(ArmyIndex row) const { return (row - tile_.begin) * band_.width(); }
  [[nodiscard]] bool must_capture(const Position& position) const {
    return variant_.rules().compulsory_capture && could_capture_(position);
  }

  void compare_row(ArmyIndex row, const Army& white, Findings& part) {
    const std::vector<ArmyStep> steps = army_steps(variant_, axis_, white, Colour::white);
    Row& state = row_at(row);
    state.army = white;
    for (const ArmyStep& step : steps) {
      if (step.advances) continue;
      require_within_tile(step, tile_);
      state.waiting_steps.emplace_back(step.path, step.place);
    }
    const std::uint64_t key = digest_key(white, Colour::white);
    for (std::size_t column = 0; column < band_.width(); ++column) {
      if (white.all().intersects(band_[column].squares)) continue;
      ++part.positions;
      open_losses_[first_cell(row) + column] = band_.worth(row, column).wdl == Outcome::loss ? 1 : 0;
      const Position position{white, band_[column].army, Colour::white};
      if (must_capture(position)) continue;  // nothing is stored: the probe plays the captures out
      const Worth stored = pass_.probe(position);
      add_to_digests(part, key + band_[column].digest_key, stored, pass_.distances);
      const auto [due, wins_at_once] = worth_of_moves(position, column, steps);
      if (stored != due) {
        part.add({position, stored, due});
      } else if (due.wdl == Outcome::win && !wins_at_once) {
        open_wins_[first_cell(row) + column] = 1;
        ++state.open_wins;
      }
    }
  }

  /// Also says whether a win needs no step that could be taken back.
  [[nodiscard]] std::pair<Worth, bool> worth_of_moves(const Position& position, std::size_t column,
                                                      std::span<const ArmyStep> steps) const {
    BestMove best(pass_.distances);
    bool wins_for_good = false;
    bool can_step = false;
    const auto offer = [&](Worth reply, bool for_good) {
      best.offer(reply, for_good);
      wins_for_good |= for_good && reply.wdl == Outcome::loss;
    };
    for (const ArmyStep& step : steps) {
      if (step.path.intersects(band_[column].squares)) continue;
      can_step = true;
      offer(step.move.crowns ? pass_.probe(play(position, step.move)) : band_.worth(step.place, column), step.advances);
      if (wins_for_good && best.settled()) return {best.worth(variant_), true};
    }
    if (!variant_.rules().compulsory_capture && could_capture_(position)) {
      for (const Move& move : legal_captures(variant_, position)) offer(pass_.probe(play(position, move)), true);
    }
    return {best.worth(variant_), wins_for_good || !can_step};
  }

  /// Says whether anything was closed.
  template <class Close>
  bool sweep(Close close) {
    std::atomic<bool> closed = false;
    for_each_run(tile_, [&](IndexRange rows) {
      for (ArmyIndex row = rows.begin; row < rows.end; ++row) {
        if (close(row)) closed.store(true, std::memory_order_relaxed);
      }
      pass_.hand_in({});
    });
    return closed;
  }

  /// Clears the flags of the row for which `closes(column)` holds, and counts them.
  template <class Closes>
  std::size_t close_flags(std::vector<std::uint8_t>& flags, ArmyIndex row, Closes closes) const {
    std::uint8_t* const begin = flags.data() + first_cell(row);
    std::uint8_t* const end = begin + band_.width();
    std::size_t closed = 0;
    for (auto* at = begin; (at = static_cast<std::uint8_t*>(std::memchr(at, 1, end - at))) != nullptr; ++at) {
      if (!closes(at - begin)) continue;
      *at = 0;
      ++closed;
    }
    return closed;
  }

  bool close_losses(ArmyIndex row, bool first_sweep) {
    const Row& state = row_at(row);
    const SquareSet white = state.army.all();
    const std::uint8_t* const open_wins = open_wins_.data() + first_cell(row);
    return close_flags(open_losses_, row, [&](std::size_t column) {
             for (const auto& [path, next] : band_[column].waiting_steps) {
               if (open_wins[next] == 0 || path.intersects(white)) continue;
               return first_sweep && must_capture({state.army, band_[column].army, Colour::black});
             }
             return true;
           }) > 0;
  }

  bool close_wins(ArmyIndex row) {
    Row& state = row_at(row);
    if (state.open_wins == 0) return false;
    const std::size_t closed = close_flags(open_wins_, row, [&](std::size_t column) {
      return std::ranges::any_of(state.waiting_steps, [&](const auto& step) {
        const auto& [path, next] = step;
        return open_losses_[first_cell(next) + column] == 0 && band_.worth(next, column).wdl == Outcome::loss &&
               !path.intersects(band_[column].squares);
      });
    });
    state.open_wins -= closed;
    return closed > 0;
  }

  [[nodiscard]] bool any_open_win() const {
    return std::ranges::any_of(rows_, [](const Row& row) { return row.open_wins > 0; });
  }

  void report_open_wins() {
    Findings part;
    for (ArmyIndex row = tile_.begin; row < tile_.end; ++row) {
      close_flags(open_wins_, row, [&](std::size_t column) {
        const Position position{row_at(row).army, band_[column].army, Colour::white};
        part.add({position, pass_.probe(position), std::nullopt});
        return true;
      });
    }
    pass_.hand_in(part);
  }

  Pass& pass_;
  const Variant& variant_;
  const CaptureTest& could_capture_;
  const Axis& axis_;
  IndexRange tile_;
  const Band& band_;
  std::vector<Row> rows_;
  std::vector<std::uint8_t> open_wins_;    ///< with White to move
  std::vector<std::uint8_t> open_losses_;  ///< with Black to move
};

std::uint64_t largest_tile(const Axis& axis) {
  std::uint64_t largest = 0;
  for (const Axis::Tile& tile : axis.tiles()) largest = std::max(largest, tile.places.size());
  return largest;
}

}  // namespace

void prove_tables(Pass& pass) {
  const TableIndex index(pass.tablebase.variant(), pass.material);
  const CaptureTest could_capture(pass.tablebase.variant());
  const std::span<const Axis::Tile> row_tiles = index.rows().tiles();
  for (const Axis::Tile& columns : index.columns().tiles()) {
    const Band band(pass, index, columns.places);
    parallel_for(row_tiles.size(), [&](std::size_t tile) {
      TileProof(pass, could_capture, index.rows(), row_tiles[tile].places, band).run();
    });
  }
}

std::uint64_t proof_memory(const Variant& variant, Material material, Distances distances) {
  constexpr std::uint64_t bytes_of_steps = 1024;
  const TableIndex index(variant, material);
  const std::uint64_t width = largest_tile(index.columns());
  const std::uint64_t rows_in_work = std::min(index.rows().size(), largest_tile(index.rows()) * available_threads());
  return index.rows().size() * width * (distances.any() ? 5 : 1) + rows_in_work * width * 2 +
         (rows_in_work + width) * bytes_of_steps;
}

}  // namespace crownhead
