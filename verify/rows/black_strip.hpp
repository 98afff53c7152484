#pragma once

#include "verify/rows/cells.hpp"

namespace crownhead::checking {

/// The armies of one strip of an axis as Black's, which are the columns when White is to move.
class BlackStrip {
 public:
  /// The variant must outlive the strip.
  BlackStrip(const Variant& variant, const Axis& axis, ArmyIndex begin);

  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] Force force() const { return force_; }
  [[nodiscard]] IndexRange places() const { return {begin_, begin_ + armies_.size()}; }
  /// Empty where the axis has none.
  [[nodiscard]] const Army& army(std::size_t column) const { return armies_[column]; }

  [[nodiscard]] const Cells& occupying(Square square) const { return occupying_[square.index]; }
  [[nodiscard]] Cells occupying(SquareSet squares) const {
    Cells cells;
    for (const Square square : squares) cells |= occupying(square);
    return cells;
  }
  [[nodiscard]] Cells with(Piece piece, Square square) const {
    return piece == Piece::man ? men_[square.index] : occupying(square) - men_[square.index];
  }

  /// The armies that make a position with this one of White's.
  [[nodiscard]] Cells positions(const Army& white) const { return real_ - occupying(white.all()); }
  /// Those of the positions in which White is not forced to capture.
  [[nodiscard]] Cells unforced(const Army& white, const Cells& positions) const;

 private:
  /// The armies that a piece can take a first piece from, unless its own side stands in the way.
  struct FirstJump {
    Cells cells;
    SquareSet way;
  };

  void list_first_jumps(Piece piece, Square from);
  template <std::size_t Words>
  [[nodiscard]] Cells forced(const Army& white) const;

  const Variant& variant_;
  Force force_;
  ArmyIndex begin_;
  std::vector<Army> armies_;
  Cells real_;
  std::vector<Cells> occupying_;
  std::vector<Cells> men_;
  std::vector<FirstJump> first_jumps_;
  std::vector<std::size_t> jumps_before_{0};  ///< by square, for a man and then for a king
};

}  // namespace crownhead::checking
