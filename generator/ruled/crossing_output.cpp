#include "generator/ruled/crossing_output.hpp"

namespace crownhead {

std::uint8_t* CrossingOutput::needs(std::size_t plane) {
  while (needs_.size() <= plane) needs_.emplace_back(cell_count());
  return needs_[plane].data();
}

void CrossingOutput::note_quiet_need(const Layer& layer, int plane, int plies) {
  if (!wants_needs()) return;
  std::uint8_t* const bytes = needs(plane);
  const GridWords open = side_.bits(side_.open());
  side_.for_each_change(layer, [&](std::size_t strip, std::size_t row, std::size_t word, std::uint64_t cells) {
    for (cells &= open.row(strip, row)[word]; cells != 0; cells &= cells - 1) {
      bytes[cell_at(strip, row, word) + std::countr_zero(cells)] = static_cast<std::uint8_t>(plies);
    }
  });
}

void CrossingOutput::note_need(const Layer& layer, const Layer* lesser, Need need, const Grid* uncapped) {
  if (!wants_needs()) return;
  needs_noted_.resize(cell_count());
  const int shortfall = side_.table().limits.shortfall();
  const GridWords open = side_.bits(side_.open());
  side_.for_each_change(layer, [&](std::size_t strip, std::size_t row, std::size_t word, std::uint64_t cells) {
    if (lesser != nullptr) {
      const std::uint64_t* const scores = side_.scores(lesser->result).row(strip, row);
      cells &= scores[side_.strip() / 64 + word] & ~scores[word];
    }
    const std::uint64_t capped = uncapped != nullptr ? ~side_.bits(*uncapped).row(strip, row)[word] : 0;
    for (cells &= open.row(strip, row)[word]; cells != 0; cells &= cells - 1) {
      const std::size_t cell = cell_at(strip, row, word) + std::countr_zero(cells);
      const std::size_t nth = needs_noted_[cell]++;
      needs(2 * nth)[cell] = static_cast<std::uint8_t>(need.ending - ((capped & cells & -cells) != 0 ? shortfall : 0));
      if (need.quiet != 0) needs(2 * nth + 1)[cell] = static_cast<std::uint8_t>(need.quiet);
    }
  });
}

void CrossingOutput::finish(std::span<const Layer* const> layers, Need most) {
  const TableInProgress& table = side_.table();
  if (!wanted_ || !(table.outcomes || table.needs)) return;
  count(*layers.front(), most);
  const BlockGrid grid(table.index);
  for (std::size_t strip = 0; strip < side_.columns().size() / side_.strip(); ++strip) {
    for (std::size_t row = 0; row < side_.rows().size(); row += grid.shape().rows()) {
      const std::uint64_t block =
          grid.block_of({side_.rows().begin + row, side_.columns().begin + strip * side_.strip()});
      if (table.outcomes) add_outcomes(layers, block, strip, row);
      if (table.needs) add_needs(block, cell_at(strip, row, 0));
    }
  }
}

void CrossingOutput::count(const Layer& layer, Need most) const {
  const std::span<const std::uint64_t> positions = side_.bits(side_.positions()).all();
  const std::uint64_t* const scores = side_.scores(layer.result).all().data();
  const std::size_t width = side_.strip() / 64;
  std::uint64_t all = 0;
  std::uint64_t losses = 0;
  std::uint64_t not_wins = 0;
  for (std::size_t first = 0; first < positions.size(); first += width) {
    for (std::size_t word = 0; word < width; ++word) {
      all += count_bits(positions[first + word]);
      losses += count_bits(scores[2 * first + word]);
      not_wins += count_bits(scores[2 * first + width + word]);
    }
  }
  TableInProgress& table = side_.table();
  const std::scoped_lock lock(table.mutex);
  table.counts += {all - not_wins, not_wins - losses, losses};
  table.most = {std::max(table.most.ending, most.ending), std::max(table.most.quiet, most.quiet)};
}

void CrossingOutput::add_outcomes(std::span<const Layer* const> layers, std::uint64_t block, std::size_t strip,
                                  std::size_t row) const {
  TableInProgress& table = side_.table();
  const std::size_t width = side_.strip() / 64;
  const StoredCells open(side_.bits(side_.open()).row(strip, row), table.index.rows().strip() * width);
  const EncodedBlock encoded = table.plain->read(block);
  const bool stands_alone = table.plain->leaves_out(encoded);
  BlockValues values = table.plain->decode(stands_alone ? EncodedBlock{} : encoded, block, open);
  std::vector<OutcomeBits>& changes = values.outcomes;
  for (int plane = 0; plane < std::ssize(layers); ++plane) {
    const std::uint64_t* const own = side_.scores(layers[plane]->result).row(strip, row);
    const std::uint64_t* const parent = side_.scores(layers[table.planes.parent(plane)]->result).row(strip, row);
    for (std::size_t first = 0; first < open.size(); first += width) {
      for (std::size_t word = first, at = 2 * first; word < first + width; ++word, ++at) {
        const OutcomeBits before = plane == 0 ? changes[word] : OutcomeBits{~parent[at + width], parent[at]};
        changes[word] = {(before.wins ^ ~own[at + width]) & open[word], (before.losses ^ own[at]) & open[word]};
      }
    }
    const ByteSpan bytes(reinterpret_cast<const std::uint8_t*>(changes.data()), changes.size() * sizeof(OutcomeBits));
    if (plane == 0 && stands_alone) {
      // A compact table has too little here to differ from, so these are the values themselves. A last byte says so.
      Bytes whole(bytes.begin(), bytes.end());
      whole.push_back(1);
      table.outcomes->add({block, plane}, whole);
    } else {
      table.outcomes->add({block, plane}, bytes);
    }
  }
}

void CrossingOutput::add_needs(std::uint64_t block, std::size_t first_cell) const {
  TableInProgress& table = side_.table();
  Bytes bytes(BlockGrid(table.index).cells_per_block());
  for (int plane = 0; plane < std::ssize(needs_); ++plane) {
    std::copy_n(&needs_[plane][first_cell], bytes.size(), bytes.begin());
    if (plane > 0 && !table.limits.is_ending()) {
      const std::uint8_t* const parent = &needs_[table.planes.parent(plane)][first_cell];
      std::transform(bytes.begin(), bytes.end(), parent, bytes.begin(), std::minus<std::uint8_t>());
    }
    table.needs->add({block, plane}, bytes);
  }
}

}  // namespace crownhead
