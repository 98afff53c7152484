#include "analysis/claims/varied_examples.hpp"

#include <algorithm>
#include <limits>

namespace crownhead {
namespace {

int pieces_elsewhere(const Position& a, const Position& b) {
  const auto shared = [](const Army& one, const Army& other) {
    return (one.men & other.men).size() + (one.kings & other.kings).size();
  };
  return a.piece_count() - shared(a.white, b.white) - shared(a.black, b.black);
}

}  // namespace

void VariedExamples::offer(const Position& position) {
  if (novelty(position, kept_.size()) == 0) return;
  if (kept_.size() < most_) return kept_.push_back(position);
  for (std::size_t place = kept_.size() - 1; place > 0; --place) {
    if (novelty(position, place) <= novelty(kept_[place], place)) continue;
    kept_[place] = position;
    return;
  }
}

// Another material counts for more than any placement, and another side to move for more than both.
int VariedExamples::difference(const Position& a, const Position& b) {
  const Material material = Material::of(a);
  if (a.to_move != b.to_move) return 3 * max_pieces;
  if (material != Material::of(b)) return 2 * max_pieces;
  if (!symmetries_.contains(material)) symmetries_.emplace(material, symmetries_of(variant_, material));
  int least = pieces_elsewhere(a, b);
  for (const BoardSymmetry& symmetry : symmetries_.at(material)) {
    least = std::min(least, pieces_elsewhere(symmetry.of(a), b));
  }
  return least;
}

int VariedExamples::novelty(const Position& position, std::size_t place) {
  int least = std::numeric_limits<int>::max();
  for (std::size_t other = 0; other < kept_.size(); ++other) {
    if (other != place) least = std::min(least, difference(position, kept_[other]));
  }
  return least;
}

}  // namespace crownhead
