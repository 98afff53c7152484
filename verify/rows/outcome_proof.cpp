// Outcomes are proved a crossing at a time, and within it a strip of a row at once.
//
// Agreement with the successors is not enough, because a ring of false wins and losses agrees with itself. So a win
// counts as *open* until it has a capture or an advance that wins, or another step to a loss that is not open; and a
// loss counts as open until none of its other steps leads to an open win. Sweeps close what they can, and a win that
// stays open is false. Those other steps never leave a crossing, so each is swept by itself.

#include "verify/rows/outcome_proof.hpp"

#include <atomic>
#include <utility>

#include "crownhead/platform/parallel.hpp"
#include "verify/rows/outcome_digest.hpp"
#include "verify/rows/row_play.hpp"

namespace crownhead::checking {
namespace {

/// Tiles of columns are taken together up to this width, so that a tile of rows is listed once for all of them.
constexpr ArmyIndex band_width = 4096;

/// A tile's armies, both as the rows of the side to move and as the columns of the other side's.
struct TileArmies {
  struct Row {
    Army army;
    std::vector<ArmyStep> steps;
  };

  TileArmies(const Variant& variant, const Axis& axis, IndexRange tile)
      : places(tile), strip(axis.strip()), rows(tile.size()) {
    for (ArmyIndex begin = tile.begin; begin < tile.end; begin += strip) strips.emplace_back(variant, axis, begin);
    axis.for_each(tile, [&](ArmyIndex place, const Army& army) {
      const Row& row = rows[place - tile.begin] = {army, army_steps(variant, axis, army, Colour::white)};
      for (const ArmyStep& step : row.steps) {
        if (step.advances || tile.contains(step.place)) continue;
        throw std::logic_error("a move that can be taken back leaves its tile");
      }
    });
  }

  /// Calls `work(nth)` for each strip, in parallel.
  void for_each_strip(const std::function<void(std::size_t)>& work) const {
    strips.size() == 1 ? work(0) : parallel_for(strips.size(), work);
  }

  /// The cells of a row, in the nth strip of the other side's, from which a step that could be taken back leads to a
  /// cell of the matrix.
  [[nodiscard]] Cells waiting_into(const CellMatrix& targets, std::size_t row, const TileArmies& other,
                                   std::size_t nth) const {
    Cells cells;
    for (const ArmyStep& step : rows[row].steps) {
      if (!step.advances) cells |= targets.get(step.place - places.begin, nth) - other.strips[nth].occupying(step.path);
    }
    return cells;
  }

  IndexRange places;
  std::size_t strip;
  std::vector<Row> rows;
  std::vector<BlackStrip> strips;
};

/// A matrix with one side's armies for rows, and the other's for columns.
CellMatrix matrix_of(const TileArmies& rows, const TileArmies& columns) {
  return {rows.places.size(), columns.places.size(), columns.strip};
}

class CrossingProof {
 public:
  CrossingProof(Pass& pass, TableRows& tables, const TileArmies& white, const TileArmies& black)
      : pass_(pass),
        tables_(tables),
        white_(white),
        black_(black),
        open_wins_(matrix_of(white, black)),
        losses_(matrix_of(white, black)) {}

  void run() {
    white_.for_each_strip([&](std::size_t down) {
      for (std::size_t across = 0; across < black_.strips.size(); ++across) compare_block(down, across);
    });
    std::uint64_t open = open_wins_.count();
    if (open == 0) return;

    // Each side's sweep reads what the other's has written, in rows of its own.
    CellMatrix open_wins_for_black = open_wins_.transposed(white_.strip);
    CellMatrix open_losses = losses_.transposed(white_.strip);
    CellMatrix& closed_losses = losses_ = matrix_of(white_, black_);
    std::vector<std::uint8_t> losses_due(black_.rows.size(), 1);
    std::vector<std::uint8_t> wins_due(white_.rows.size(), 1);
    for (bool first = true; open > 0; first = false) {
      sweep(black_, white_, open_losses, losses_due, closed_losses,
            [&](std::size_t row, std::size_t nth, const Cells& losses) {
              const Cells waiting = losses & black_.waiting_into(open_wins_for_black, row, white_, nth);
              return losses -
                     (first && waiting.any() ? white_.strips[nth].unforced(black_.rows[row].army, waiting) : waiting);
            });
      const std::uint64_t closed = sweep(white_, black_, open_wins_, wins_due, open_wins_for_black,
                                         [&](std::size_t row, std::size_t nth, const Cells& wins) {
                                           return wins & white_.waiting_into(closed_losses, row, black_, nth);
                                         });
      if (closed == 0) return report_open_wins();
      open -= closed;
      pass_.hand_in({});
    }
  }

 private:
  void compare_block(std::size_t down, std::size_t across) {
    const BlackStrip& columns = black_.strips[across];
    const std::size_t top = down * white_.strip;
    const StoredBlock block = tables_.stored(tables_.table(pass_.material), white_.places.begin + top, columns);
    const BlockReader& swapped = tables_.table(pass_.material.swapped());
    const std::shared_ptr<const Replies> replies =
        tables_.replies(swapped, swapped.grid().block_of({columns.places().begin, white_.places.begin + top}));

    Findings part{.positions = block.positions};
    part.digests[static_cast<int>(Metric::wdl)] = StripDigest(columns).of(block);
    part.outcomes = {.wins = replies->wins.count(), .losses = replies->losses.count()};
    part.outcomes.draws = block.positions - part.outcomes.total();
    RowPlay play(tables_, columns);
    for (const auto& [row, white] : block.whites) {
      losses_.set(top + row, across, replies->losses.get(row));
      const RowOutcomes stored = block.row(row);
      const RowPlay::Due due = play.unforced(white, white_.rows[top + row].steps, block.stored.get(row));
      const Cells wrong = (stored.wins ^ due.outcomes.wins) | (stored.losses ^ due.outcomes.losses);
      open_wins_.set(top + row, across, due.wins_by_waiting - wrong);
      wrong.for_each([&, &white = white](std::size_t column) {
        part.add({{white, columns.army(column)}, {stored.at(column)}, CheckedValue{due.outcomes.at(column)}});
      });
    }
    pass_.hand_in(part);
  }

  /// Takes `closing(row, strip, open cells)` out of each row that is still `due`, flips those cells in the other side's
  /// matrix, and counts them. A strip of rows has words of its own there, so it needs no lock.
  template <class Closing>
  static std::uint64_t sweep(const TileArmies& mover, const TileArmies& other, CellMatrix& open,
                             std::vector<std::uint8_t>& due, CellMatrix& theirs, Closing closing) {
    std::atomic<std::uint64_t> total = 0;
    mover.for_each_strip([&](std::size_t down) {
      std::uint64_t count = 0;
      for (std::size_t row = down * mover.strip; row < (down + 1) * mover.strip; ++row) {
        if (std::exchange(due[row], 0) == 0) continue;
        for (std::size_t nth = 0; nth < other.strips.size(); ++nth) {
          const Cells cells = open.get(row, nth);
          if (!cells.any()) continue;
          due[row] = 1;
          const Cells closed = closing(row, nth, cells);
          if (!closed.any()) continue;
          open.set(row, nth, cells - closed);
          closed.for_each([&](std::size_t column) {
            theirs.flip(nth * other.strip + column, row);
            ++count;
          });
        }
      }
      total += count;
    });
    return total;
  }

  void report_open_wins() {
    Findings part;
    for (std::size_t row = 0; row < white_.rows.size(); ++row) {
      for (std::size_t nth = 0; nth < black_.strips.size(); ++nth) {
        open_wins_.get(row, nth).for_each([&](std::size_t column) {
          part.add({{white_.rows[row].army, black_.strips[nth].army(column)}, {Outcome::win}, std::nullopt});
        });
      }
    }
    pass_.hand_in(part);
  }

  Pass& pass_;
  TableRows& tables_;
  const TileArmies& white_;
  const TileArmies& black_;
  CellMatrix open_wins_;  ///< with White to move
  CellMatrix losses_;     ///< with Black to move
};

std::uint64_t largest_tile(const Axis& axis) {
  return std::ranges::max(axis.tiles(), {}, [](const Axis::Tile& tile) { return tile.places.size(); }).places.size();
}

std::vector<std::span<const Axis::Tile>> bands_of(const Axis& axis) {
  std::vector<std::span<const Axis::Tile>> bands;
  for (std::span rest = axis.tiles(); !rest.empty(); rest = rest.subspan(bands.back().size())) {
    std::size_t count = 1;
    while (count < rest.size() && rest[count].places.end - rest[0].places.begin <= band_width) ++count;
    bands.push_back(rest.first(count));
  }
  return bands;
}

}  // namespace

void prove_outcomes(Pass& pass, TableRows& tables) {
  const Variant& variant = pass.tablebase.variant();
  const TableIndex& index = tables.table(pass.material).index();
  const std::vector<std::span<const Axis::Tile>> bands = bands_of(index.columns());
  const auto prove_band = [&](std::size_t nth) {
    std::vector<std::optional<TileArmies>> band(bands[nth].size());
    parallel_for(band.size(),
                 [&](std::size_t tile) { band[tile].emplace(variant, index.columns(), bands[nth][tile].places); });
    parallel_for(index.rows().tiles().size(), [&](std::size_t tile) {
      const TileArmies white(variant, index.rows(), index.rows().tiles()[tile].places);
      for (const std::optional<TileArmies>& black : band) CrossingProof(pass, tables, white, *black).run();
    });
  };
  // Threads that share a band share its replies, so they part only if a band has too little for them to do.
  if (index.rows().tiles().size() < 2 * static_cast<std::size_t>(team_size()))
    return parallel_for(bands.size(), prove_band);
  for (std::size_t nth = 0; nth < bands.size(); ++nth) prove_band(nth);
}

std::uint64_t outcome_proof_memory(const Variant& variant, Material material, int threads) {
  const TableIndex index(variant, material);
  const auto tiles_in_work = [&](const Axis& axis) { return std::min<std::uint64_t>(axis.tiles().size(), threads); };
  const std::uint64_t height = largest_tile(index.rows());
  const std::uint64_t width = largest_tile(index.columns());
  const std::uint64_t crossings =
      std::min<std::uint64_t>(tiles_in_work(index.rows()) * tiles_in_work(index.columns()), threads);
  const std::uint64_t columns = std::min(index.columns().size(), std::max(width, band_width) * crossings);
  constexpr std::uint64_t matrices = 5;
  constexpr std::uint64_t bytes_of_army_steps = 1024;
  return crossings * height * width / 8 * matrices + (crossings * height + columns) * bytes_of_army_steps;
}

}  // namespace crownhead::checking
