#include "analysis/find/bands.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "crownhead/platform/parallel.hpp"
#include "platform/machine.hpp"

namespace crownhead {
namespace {

constexpr std::uint64_t cells_per_band = std::uint64_t{1} << 26;
/// So many cells are read in the time of one probe.
constexpr std::uint64_t cells_per_probe = 200;

bool asks_about_passing(const Filter& filter) { return filter.zugzwang || filter.full_point_zugzwang; }

bool looks_at_play(const Filter& filter) {
  return filter.bounds_length() || filter.only_move || filter.unique_solution || filter.sacrifice;
}

/// Turns 64 x 64 cells over their diagonal, by exchanging ever smaller squares.
void transpose_outcomes(std::array<OutcomeBits, 64>& rows) {
  std::uint64_t low = 0xFFFFFFFF;
  for (unsigned side = 32; side > 0; side /= 2, low ^= low << side) {
    for (unsigned row = 0; row < 64; row = (row + side + 1) & ~side) {
      for (const auto plane : {&OutcomeBits::wins, &OutcomeBits::losses}) {
        const std::uint64_t differing = (rows[row].*plane >> side ^ rows[row + side].*plane) & low;
        rows[row].*plane ^= differing << side;
        rows[row + side].*plane ^= differing;
      }
    }
  }
}

/// A block of the swapped table, as a block of this shape.
std::vector<OutcomeBits> transposed_block(const std::vector<OutcomeBits>& swapped, BlockShape shape) {
  const std::size_t across = shape.words_across();
  const std::size_t down = shape.rows() / 64;
  std::vector<OutcomeBits> block(swapped.size());
  std::array<OutcomeBits, 64> square;
  for (std::size_t y = 0; y < down; ++y) {
    for (std::size_t x = 0; x < across; ++x) {
      for (std::size_t row = 0; row < 64; ++row) square[row] = swapped[(64 * x + row) * down + y];
      transpose_outcomes(square);
      for (std::size_t row = 0; row < 64; ++row) block[(64 * y + row) * across + x] = square[row];
    }
  }
  return block;
}

}  // namespace

Bands::Bands(const Tablebase& tablebase, const TableIndex& index, const Filter& filter, bool wants_outcomes,
             StopToken stop)
    : tablebase_(tablebase.plain()),
      index_(index),
      filter_(filter),
      grid_(index),
      block_filter_(tablebase.variant(), index, filter),
      stop_(std::move(stop)),
      may_read_(!tablebase.rules().any() && (wants_outcomes || filter.asks_about_value())),
      cells_held_(OutcomeReader::cells_held(tablebase.variant(), index.material())) {
  if (const Material swapped = index.material().swapped(); asks_about_passing(filter) && swapped != index.material()) {
    cells_held_ += OutcomeReader::cells_held(tablebase.variant(), swapped);
  }
}

std::vector<FilteredBlock> Bands::next() {
  // The first bands are small, since a few matches are often all that is wanted.
  const std::uint64_t down = grid_.blocks_down;
  std::uint64_t size =
      std::min({blocks_done_ + 1, cells_per_band / grid_.cells_per_block(), grid_.block_count() - blocks_done_});
  size = blocks_done_ % down == 0 && size >= down ? size - size % down : std::min(size, down - blocks_done_ % down);

  std::vector<FilteredBlock> band(size);
  std::vector<std::uint64_t> candidates(size);
  parallel_for(size, [&](std::size_t nth) {
    const std::uint64_t block = (blocks_done_ + nth) % down * grid_.blocks_across + (blocks_done_ + nth) / down;
    FilteredBlock& filtered = band[nth];
    filtered = {grid_.rows_of(block), grid_.columns_of(block)};
    filtered.cells = block_filter_.candidates(filtered.rows, filtered.columns);
    filtered.settled = block_filter_.is_exact() && !filter_.asks_about_value();
    candidates[nth] = count_cells(filtered.cells);
  });
  blocks_done_ += size;
  if (should_read(std::reduce(candidates.begin(), candidates.end()), size * grid_.cells_per_block())) {
    read_outcomes(band);
  }
  return band;
}

bool Bands::should_read(std::uint64_t candidates, std::uint64_t cells) {
  if (!may_read_ || candidates * cells_per_probe <= cells) return false;
  if (reader_) return true;
  probes_ += candidates;
  if (probes_ * cells_per_probe < cells_held_) return false;
  const std::uint64_t memory = OutcomeReader::memory_for(cells_held_);
  if (memory > default_memory() / 2) return may_read_ = false;
  reader_ = std::make_unique<OutcomeReader>(tablebase_.folder(), tablebase_.variant(), memory, stop_);
  return may_read_ = reader_->can_read(index_.material()) &&
                     (!asks_about_passing(filter_) || reader_->can_read(index_.material().swapped()));
}

void Bands::read_outcomes(std::vector<FilteredBlock>& band) {
  const IndexRange rows{band.front().rows.begin, band.back().rows.end};
  const IndexRange columns{band.front().columns.begin, band.back().columns.end};
  const auto block_at = [&](ArmyIndex row, ArmyIndex column) -> FilteredBlock& {
    return band[((column - columns.begin) >> grid_.column_shift) * (rows.size() >> grid_.row_shift) +
                ((row - rows.begin) >> grid_.row_shift)];
  };
  reader_->read(index_.material(), rows, columns, [&](TableCell corner, std::vector<OutcomeBits> outcomes) {
    FilteredBlock& block = block_at(corner.row, corner.column);
    block.outcomes = std::move(outcomes);
    if (!asks_about_passing(filter_)) keep_results(block, {});
  });
  if (!asks_about_passing(filter_)) return;
  reader_->read(index_.material().swapped(), columns, rows,
                [&](TableCell corner, const std::vector<OutcomeBits>& read) {
                  keep_results(block_at(corner.column, corner.row), transposed_block(read, grid_.shape()));
                });
}

void Bands::keep_results(FilteredBlock& block, const std::vector<OutcomeBits>& passed) const {
  const auto all_if = [&](Outcome outcome) { return filter_.allows(outcome) ? ~std::uint64_t{0} : 0; };
  const std::uint64_t wins = all_if(Outcome::win);
  const std::uint64_t draws = all_if(Outcome::draw);
  const std::uint64_t losses = all_if(Outcome::loss);
  for (std::size_t word = 0; word < block.cells.size(); ++word) {
    const OutcomeBits own = block.outcomes[word];
    block.cells[word] &= (own.wins & wins) | (~own.decided() & draws) | (own.losses & losses);
    if (passed.empty()) continue;
    // No win is left here, and no draw if it is to be a full point.
    block.cells[word] &= passed[word].losses | (filter_.full_point_zugzwang ? 0 : own.losses & ~passed[word].wins);
  }
  block.settled = block_filter_.is_exact() && !looks_at_play(filter_);
}

}  // namespace crownhead
