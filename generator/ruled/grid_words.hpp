#pragma once

#include "generator/storage/grid.hpp"

namespace crownhead {

/// The words of a grid of `planes` bits a cell, by row and strip counted from its corner.
class GridWords {
 public:
  GridWords(const Grid& grid, int strip, int planes)
      : origin_(&grid.at<Word>(grid.rows().begin, grid.columns().begin)->bits),
        height_(grid.rows().size()),
        width_(static_cast<std::size_t>(strip / 64 * planes)),
        size_(height_ * grid.columns().size() / 64 * planes) {}

  [[nodiscard]] std::uint64_t* row(std::size_t strip, std::size_t row) const {
    return origin_ + (strip * height_ + row) * width_;
  }
  [[nodiscard]] std::span<std::uint64_t> all() const { return {origin_, size_}; }

 private:
  struct Word {
    static constexpr int columns = 64;
    std::uint64_t bits;
  };

  std::uint64_t* origin_;
  std::size_t height_;
  std::size_t width_;
  std::size_t size_;
};

}  // namespace crownhead
