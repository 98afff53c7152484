#include "generator/solver/row_marks.hpp"

#include "compression/bit_moves.hpp"

namespace crownhead {

RowMarks::RowMarks(const Axis& axis, const Axis::Tile& tile, const KingMoves& king_moves, const ManMoves& man_moves,
                   IndexRange columns, int strip)
    : axis_(axis),
      tile_(tile),
      king_moves_(king_moves),
      columns_(columns),
      strip_(strip),
      words_(tile.places.size() / 64),
      live_(words_ * (columns.size() / strip)),
      due_(live_.size()),
      made_(tile.places.size() / axis.strip() * (columns.size() / 64), ~std::uint64_t{0}),
      changes_(live_.size(), {1, Changes::everything}),
      new_planes_(columns.size() / strip, all_planes) {
  for (std::size_t slice = tile.first_slice; slice < tile.end_slice; ++slice) {
    const ManMoves::OfSlice moves = man_moves.of(slice);
    for (const std::span<const ArmyIndex> targets : {moves.inner, moves.sideways}) {
      for (const ArmyIndex target : targets) {
        man_steps_.emplace_back(axis.slices()[slice].begin - tile.places.begin, target - tile.places.begin);
      }
    }
  }
}

RowMarks::OfPart RowMarks::of(StripPart part) {
  const ArmyIndex row = part.rows.begin - tile_.places.begin;
  const std::size_t word = first_word(part.column) + row / 64;
  const std::size_t stride = columns_.size() / 64;
  return {&live_[word],    &due_[word],
          &changes_[word], &made_[row / axis_.strip() * stride + (part.column - columns_.begin) / 64],
          stride,          new_planes_[(part.column - columns_.begin) / strip_]};
}

bool RowMarks::pass_changes(RowMarks& opponent) {
  if (std::ranges::all_of(made_, [](std::uint64_t word) { return word == 0; })) return false;
  opponent.news_ = made_;
  opponent.news_.push_back(0);  // for bits_from()
  std::ranges::fill(made_, 0);
  std::ranges::fill(opponent.new_planes_, 0);
  const std::size_t groups = axis_.strip() / 64;
  for (auto group = changes_.begin(); group != changes_.end();) {
    for (Planes& planes : opponent.new_planes_) {
      for (const auto end = group + groups; group != end; ++group) planes |= group->changed_planes();
    }
  }
  return true;
}

bool RowMarks::spread(const std::uint64_t* from, std::uint64_t* to) const {
  std::size_t count = 0;
  for (std::size_t word = 0; word < words_; ++word) count += std::popcount(from[word]);
  const bool few = count <= 12 * words_ && king_moves_.reversible();
  std::fill_n(to, words_, few || count == 0 ? 0 : ~std::uint64_t{0});
  if (!few) return false;

  const std::size_t* const first_edge = king_moves_.first_edge();
  const std::uint32_t* const targets = king_moves_.targets();
  for (std::size_t word = 0; word < words_; ++word) {
    for (std::uint64_t rest = from[word]; rest != 0; rest &= rest - 1) {
      const auto row = static_cast<std::uint32_t>(64 * word + std::countr_zero(rest));
      const std::uint32_t rank = row % axis_.slice_size();
      for (std::size_t edge = first_edge[rank], end = first_edge[rank + 1]; edge < end; ++edge) {
        const std::uint32_t other = row - rank + targets[edge];
        to[other / 64] |= std::uint64_t{1} << other % 64;
      }
    }
  }
  return true;
}

bool RowMarks::find_due(ArmyIndex column) {
  const std::size_t first = first_word(column);
  std::uint64_t* const due = &due_[first];
  if (spread(&news_[first], due)) {
    for (const auto& [from, to] : man_steps_) {
      for (ArmyIndex rank = 0, count = 0; rank < axis_.slice_size(); rank += count) {
        const ArmyIndex row = from + rank;
        count = std::min(64 - row % 64, axis_.slice_size() - rank);
        due[row / 64] |= (bits_from(&news_[first], to + rank) & ~std::uint64_t{0} >> (64 - count)) << row % 64;
      }
    }
  }
  std::uint64_t any = 0;
  for (std::size_t word = 0; word < words_; ++word) any |= due[word] &= live_[first + word];
  return any != 0;
}

std::vector<std::uint64_t> RowMarks::read_by_due(ArmyIndex column) const {
  std::vector<std::uint64_t> read(words_, ~std::uint64_t{0});
  if (man_steps_.empty()) spread(&due_[first_word(column)], read.data());
  return read;
}

}  // namespace crownhead
