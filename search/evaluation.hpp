#pragma once

#include <array>

#include "crownhead/rules/variant.hpp"

namespace crownhead::searching {

/// A guess at a quiet position's worth, in hundredths of a man. It is derived from the rules, so it fits any variant.
class Evaluation {
 public:
  explicit Evaluation(const Variant& variant);

  /// For the side to move, within max_guess_score.
  [[nodiscard]] int guess(const Position& position) const;

  /// How far a side that is known to win has got, within max_progress.
  [[nodiscard]] int progress(const Position& position, Colour winner) const;

 private:
  using SquareValues = std::array<int, max_squares>;

  [[nodiscard]] int material(const Army& army) const;
  [[nodiscard]] int placement(const Position& position, Colour colour) const;
  /// How far a side's kings are from the enemy, which short kings must close in on to win.
  [[nodiscard]] int remoteness(const Position& position, Colour hunter) const;

  Board board_;
  bool losing_;
  bool flying_;
  int king_value_;
  std::array<SquareValues, 2> man_squares_{};
  std::array<SquareSet, 2> home_{};
  SquareValues king_squares_{};
};

}  // namespace crownhead::searching
