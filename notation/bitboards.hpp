#pragma once

#include <array>
#include <vector>

#include "crownhead/rules/variant.hpp"

namespace crownhead {

/// Converts to and from the bitboards that other programs see, in which bit n - 1 stands for the square numbered n.
class Bitboards {
 public:
  using Bits = SquareSet::Bits;

  explicit Bitboards(const Variant& variant);

  /// Throws IllegalPosition for a bit beyond the last square.
  [[nodiscard]] SquareSet squares(Bits bits) const {
    if ((bits & off_board_) != 0) refuse(bits);
    // A byte at a time rather than a piece at a time, so that no branch depends on the position.
    SquareSet found;
    for (const auto& squares_of_byte : by_byte_) {
      found |= squares_of_byte[static_cast<std::uint8_t>(bits)];
      bits >>= 8;
    }
    return found;
  }

  [[nodiscard]] Bits bits(SquareSet squares) const;

 private:
  [[noreturn]] void refuse(Bits bits) const;

  Bits off_board_;
  std::vector<std::array<SquareSet, 256>> by_byte_;
  std::array<std::uint8_t, max_squares> bit_of_square_{};
};

}  // namespace crownhead
