#include "verify/rows/cells.hpp"

namespace crownhead::checking {
namespace {

/// Turns squares of 64 x 64 cells that lie side by side, by exchanging their quarters, and then the quarters of those.
template <std::size_t Squares>
void turn_squares(const std::uint64_t* from, std::size_t from_across, std::uint64_t* to, std::size_t to_across) {
  std::array<std::array<std::uint64_t, Squares>, 64> lines;
  for (std::size_t line = 0; line < 64; ++line) std::copy_n(from + line * from_across, Squares, lines[line].begin());
  std::uint64_t low = 0xFFFFFFFF;
#pragma GCC unroll 6
  for (std::size_t side = 32; side > 0; side /= 2, low ^= low << side) {
    for (std::size_t first = 0; first < 64; first += 2 * side) {
      for (std::size_t line = first; line < first + side; ++line) {
        for (std::size_t nth = 0; nth < Squares; ++nth) {
          const std::uint64_t differing = (lines[line][nth] >> side ^ lines[line + side][nth]) & low;
          lines[line][nth] ^= differing << side;
          lines[line + side][nth] ^= differing;
        }
      }
    }
  }
  for (std::size_t nth = 0; nth < Squares; ++nth) {
    for (std::size_t line = 0; line < 64; ++line) to[(64 * nth + line) * to_across] = lines[line][nth];
  }
}

}  // namespace

std::uint64_t CellMatrix::count() const {
  std::uint64_t sum = 0;
  for (const std::uint64_t word : words_) sum += count_bits(word);
  return sum;
}

CellMatrix CellMatrix::transposed(std::size_t strip) const {
  CellMatrix turned(64 * across_, words_.size() / across_, strip);
  const auto turn = narrow_ ? turn_squares<1> : turn_squares<Cells::word_count>;
  for (std::size_t y = 0; y < turned.across_; ++y) {
    for (std::size_t x = 0; x < across_; x += narrow_ ? 1 : Cells::word_count) {
      turn(&words_[64 * y * across_ + x], across_, &turned.words_[64 * x * turned.across_ + y], turned.across_);
    }
  }
  return turned;
}

}  // namespace crownhead::checking
