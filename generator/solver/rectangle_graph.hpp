#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace crownhead {

/// For each tile or panel of an axis, the earlier ones that its men step into.
using Reads = std::vector<std::vector<std::size_t>>;

/// The rectangles that the tiles or panels of two axes make, as tasks for run_graph().
struct RectangleGraph {
  std::vector<std::pair<std::size_t, std::size_t>> rectangles;
  std::vector<std::vector<std::size_t>> comes_after;

  /// If both are the same object, a rectangle stands for its mirror image too.
  RectangleGraph(const Reads& one, const Reads& other) {
    const bool mirrored = &one == &other;
    const auto number = [&](std::size_t a, std::size_t b) {
      if (mirrored && a > b) std::swap(a, b);
      return a * other.size() + b - (mirrored ? a * (a + 1) / 2 : 0);
    };
    for (std::size_t a = 0; a < one.size(); ++a) {
      for (std::size_t b = mirrored ? a : 0; b < other.size(); ++b) {
        rectangles.emplace_back(a, b);
        std::vector<std::size_t>& needed = comes_after.emplace_back();
        for (const std::size_t read : one[a]) needed.push_back(number(read, b));
        for (const std::size_t read : other[b]) needed.push_back(number(a, read));
      }
    }
  }
};

}  // namespace crownhead
