#include "notation/bitboards.hpp"

#include <fmt/format.h>

#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/errors.hpp"

namespace crownhead {

Bitboards::Bitboards(const Variant& variant)
    : off_board_(~variant.board().squares().bits()), by_byte_((variant.board().square_count() + 7) / 8) {
  for (const Square square : variant.board().squares()) {
    const int bit = square_number(variant, square) - 1;
    bit_of_square_[square.index] = static_cast<std::uint8_t>(bit);
    for (int byte = 0; byte < 256; ++byte) {
      if ((byte >> bit % 8 & 1) != 0) by_byte_[bit / 8][byte].insert(square);
    }
  }
}

Bitboards::Bits Bitboards::bits(SquareSet squares) const {
  Bits found = 0;
  for (const Square square : squares) found |= Bits{1} << bit_of_square_[square.index];
  return found;
}

void Bitboards::refuse(Bits bits) const {
  const int bit = SquareSet(bits & off_board_).first().index;
  throw IllegalPosition(fmt::format("square off the board: bit {} is square {}, and the last one is {}", bit, bit + 1,
                                    SquareSet(~off_board_).size()));
}

}  // namespace crownhead
