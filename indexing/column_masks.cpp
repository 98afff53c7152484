#include "indexing/column_masks.hpp"

namespace crownhead {
namespace {

void set_bits(std::uint64_t* words, std::uint64_t begin, std::uint64_t end) {
  while (begin < end) {
    const std::uint64_t count = std::min(end - begin, 64 - begin % 64);
    words[begin / 64] |= ~std::uint64_t{0} >> (64 - count) << begin % 64;
    begin += count;
  }
}

}  // namespace

ColumnMasks::ColumnMasks(const Variant& variant, const Axis& axis, IndexRange columns)
    : columns_(columns),
      words_(columns.size() / 64),
      square_count_(variant.board().square_count()),
      bits_((1 + 2 * square_count_) * words_) {
  std::uint64_t* const real = bits_.data();
  const auto kings_on = [&](int square) { return real + (square_count_ - square) * words_; };
  const auto men_on = [&](int square) { return kings_on(square) + square_count_ * words_; };

  for (const Axis::Slice& slice : axis.slices_in(columns)) {
    const std::uint64_t begin = std::max(columns.begin, slice.begin) - columns.begin;
    const std::uint64_t end = std::min(columns.end, slice.begin + axis.slice_size()) - columns.begin;
    set_bits(real, begin, end);
    for (const Square square : slice.men) set_bits(men_on(square.index), begin, end);
    if (axis.force().kings == 0) continue;

    // The lowest king walks up to the next one while the others stand still.
    SquareSet kings = axis.king_set(static_cast<std::uint32_t>(columns.begin + begin - slice.begin));
    for (std::uint64_t column = begin; column < end;) {
      const int lowest = kings.first().index;
      const SquareSet others = kings.without(kings.first());
      const int stop = others.empty() ? static_cast<int>(square_count_) : others.first().index;
      const std::uint64_t run_end = std::min(end, column + stop - lowest);
      for (const Square square : others) set_bits(kings_on(square.index), column, run_end);
      for (int square = lowest; column < run_end; ++square, ++column) {
        kings_on(square)[column / 64] |= std::uint64_t{1} << column % 64;
      }
      kings = next_subset(others.with(Square::at(stop - 1)));
    }
  }

  const int squares = static_cast<int>(square_count_);
  for (int square = 0; square < squares; ++square) {
    const std::uint64_t* const kings = kings_on(square);
    const std::uint64_t* const men = men_on(square);
    for (std::size_t word = 0, words = words_; word < words; ++word) real[word] &= ~(kings[word] & men[word]);
  }
  for (int square = 0; square < squares; ++square) {
    std::uint64_t* const occupied = kings_on(square);
    std::uint64_t* const men = men_on(square);
    for (std::size_t word = 0, words = words_; word < words; ++word) {
      men[word] &= real[word];
      occupied[word] = (occupied[word] & real[word]) | men[word];
    }
  }
}

}  // namespace crownhead
