#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "analysis/find/mirror_images.hpp"

namespace crownhead {

/// Keeps the first of the positions that it is offered, and a few more that differ from it and from each other as much
/// as it can find. A mirror image is no other example.
class VariedExamples {
 public:
  VariedExamples(const Variant& variant, std::size_t most) : variant_(variant), most_(most) {}

  void offer(const Position& position);
  [[nodiscard]] const std::vector<Position>& kept() const { return kept_; }

 private:
  [[nodiscard]] int difference(const Position& a, const Position& b);
  /// From the nearest of those that are kept, leaving out the one in that place.
  [[nodiscard]] int novelty(const Position& position, std::size_t place);

  const Variant& variant_;
  std::size_t most_;
  std::vector<Position> kept_;
  std::map<Material, std::vector<BoardSymmetry>> symmetries_;
};

}  // namespace crownhead
