#pragma once

#include <array>
#include <vector>

#include "crownhead/rules/variant.hpp"

namespace crownhead::searching {

/// Counts a side's steps to squares where no enemy next to them could jump. A proof must answer those at length, and a
/// side that runs out of them has to give a piece.
class Freedom {
 public:
  explicit Freedom(const Variant& variant);

  [[nodiscard]] int of(const Position& position, Colour colour) const;

 private:
  struct Jump {
    SquareSet over;
    SquareSet onto;
  };
  /// What a piece on some square can do on an empty board, without flying.
  struct Reach {
    SquareSet steps;
    std::vector<Jump> jumps;
  };

  [[nodiscard]] const std::vector<Reach>& reach(Colour colour, Piece piece) const {
    return reach_[static_cast<int>(colour)][static_cast<int>(piece)];
  }

  std::array<std::array<std::vector<Reach>, 2>, 2> reach_;
};

}  // namespace crownhead::searching
