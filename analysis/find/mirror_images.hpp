#pragma once

#include <array>
#include <vector>

#include "crownhead/indexing/material.hpp"

namespace crownhead {

/// A reflection or a turn of the board.
class BoardSymmetry {
 public:
  explicit BoardSymmetry(const std::array<Square, max_squares>& images) : images_(images) {}

  [[nodiscard]] SquareSet of(SquareSet squares) const {
    SquareSet image;
    for (const Square square : squares) image.insert(images_[square.index]);
    return image;
  }
  [[nodiscard]] Army of(const Army& army) const { return {of(army.men), of(army.kings)}; }
  [[nodiscard]] Position of(const Position& position) const {
    return {of(position.white), of(position.black), position.to_move};
  }

 private:
  std::array<Square, max_squares> images_;
};

/// Those that change nothing in the play of a material, leaving out the one that moves no square. Men allow at most
/// the one from left to right, which the usual checkered boards do not have.
[[nodiscard]] std::vector<BoardSymmetry> symmetries_of(const Variant& variant, Material material);

}  // namespace crownhead
