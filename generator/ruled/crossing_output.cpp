#include "generator/ruled/crossing_output.hpp"

namespace crownhead {

Buffer CrossingOutput::new_plane() const {
  Buffer plane(side_.table().build.workspace(), cell_count());
  std::fill_n(plane.as<std::uint8_t>(), cell_count(), 0);
  return plane;
}

std::uint8_t* CrossingOutput::needs(std::size_t plane) {
  while (needs_.size() <= plane) needs_.push_back(new_plane());
  return needs_[plane].as<std::uint8_t>();
}

void CrossingOutput::note_first_need(const Layer& top, int ending) {
  if (wanted_ && !side_.table().with_needs && side_.table().material.waiter.men > 0) note_changes(top, 0, ending);
}

void CrossingOutput::note_quiet_need(const Layer& layer, int plane, int plies) {
  if (wants_needs()) note_changes(layer, plane, plies);
}

void CrossingOutput::note_changes(const Layer& layer, int plane, int plies) {
  std::uint8_t* const bytes = needs(plane);
  const GridWords open = side_.bits(side_.open());
  side_.for_each_change(layer, [&](std::size_t strip, std::size_t row, std::size_t word, std::uint64_t cells) {
    for (cells &= open.row(strip, row)[word]; cells != 0; cells &= cells - 1) {
      std::uint8_t& need = bytes[cell_at(strip, row, word) + std::countr_zero(cells)];
      if (need == 0) need = static_cast<std::uint8_t>(plies);
    }
  });
}

void CrossingOutput::note_need(const Layer& layer, const Layer* lesser, Need need, const Grid* uncapped) {
  if (!wants_needs()) return;
  if (!needs_noted_) needs_noted_.emplace(new_plane());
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
      const std::size_t nth = needs_noted_->as<std::uint8_t>()[cell]++;
      needs(2 * nth)[cell] = static_cast<std::uint8_t>(need.ending - ((capped & cells & -cells) != 0 ? shortfall : 0));
      if (need.quiet != 0) needs(2 * nth + 1)[cell] = static_cast<std::uint8_t>(need.quiet);
    }
  });
}

void CrossingOutput::finish(std::span<const Layer* const> layers, Need most) {
  if (!wanted_) return;
  const BlockGrid& grid = side_.table().side.blocks;
  const std::size_t down = side_.rows().size() / grid.shape().rows();
  PatchOutput output;
  count(*layers.front(), output.tally);
  const bool is_plain = compare_with_plain(output.tally);
  output.blocks.resize(down * side_.columns().size() / side_.strip());
  side_.for_each_strip([&](std::size_t strip) {
    for (std::size_t nth = 0; nth < down; ++nth) {
      const std::size_t row = nth * grid.shape().rows();
      const std::uint64_t number =
          grid.block_of({side_.rows().begin + row, side_.columns().begin + strip * side_.strip()});
      RuledBlock block{most};
      if (!is_plain) add_outcomes(layers, number, strip, row, block);
      add_needs(cell_at(strip, row, 0), block);
      output.blocks[strip * down + nth] = {number, side_.half().journal.store(block.encoded())};
    }
  });
  side_.half().hand_in(output);
}

/// Notes whether the crossing has the plain values, as far as that can be told. There are notes only where the rules
/// can do no more than turn a result into a draw.
bool CrossingOutput::compare_with_plain(const Tally& tally) const {
  BlockNotes* const notes = side_.table().side.notes.get();
  if (notes == nullptr || notes->at({side_.rows().begin, side_.columns().begin}).turns == 0) return false;
  std::uint64_t draws = 0;
  notes->for_each(side_.rows(), side_.columns(),
                  [&](std::uint64_t, const BlockNotes::Note& note) { draws += note.draws; });
  if (draws != tally.count(Outcome::draw)) return false;
  notes->for_each(side_.rows(), side_.columns(), [](std::uint64_t, BlockNotes::Note& note) { note.is_plain = true; });
  return true;
}

void CrossingOutput::count(const Layer& layer, Tally& tally) const {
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
  tally.add(Code::of(Outcome::win), all - not_wins);
  tally.add(Code::of(Outcome::draw), not_wins - losses);
  tally.add(Code::of(Outcome::loss), losses);
}

void CrossingOutput::add_outcomes(std::span<const Layer* const> layers, std::uint64_t number, std::size_t strip,
                                  std::size_t row, RuledBlock& block) const {
  const TableInProgress& table = side_.table();
  const std::size_t width = side_.strip() / 64;
  const StoredCells open(side_.bits(side_.open()).row(strip, row), table.index.rows().strip() * width);
  const EncodedBlock encoded = table.plain.read(number);
  const bool stands_alone = table.plain.leaves_out(encoded);
  BlockValues values = table.plain.decode(stands_alone ? EncodedBlock{} : encoded, number, open);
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
      block.add(Metric::wdl, plane, whole);
    } else {
      block.add(Metric::wdl, plane, bytes);
    }
  }
}

void CrossingOutput::add_needs(std::size_t first_cell, RuledBlock& block) const {
  if (needs_.empty()) return;
  const TableInProgress& table = side_.table();
  Bytes bytes(BlockGrid(table.index).cells_per_block());
  for (int plane = 0; plane < std::ssize(needs_); ++plane) {
    std::copy_n(needs_[plane].as<std::uint8_t>() + first_cell, bytes.size(), bytes.begin());
    if (plane > 0 && !table.limits.is_ending()) {
      const std::uint8_t* const parent = needs_[table.planes.parent(plane)].as<std::uint8_t>() + first_cell;
      std::transform(bytes.begin(), bytes.end(), parent, bytes.begin(), std::minus<std::uint8_t>());
    }
    block.add(Metric::dtc, plane, bytes);
  }
}

}  // namespace crownhead
