#pragma once

#include <array>
#include <vector>

#include "crownhead/rules/move_generator.hpp"

namespace crownhead {

/// can_capture(), made quick for the probe: most positions are settled by one table look-up a piece.
class CaptureTest {
 public:
  explicit CaptureTest(const Variant& variant);

  [[nodiscard]] bool operator()(const Position& position) const {
    const Army& mover = position.mover();
    const auto& reach = reach_[static_cast<int>(position.to_move)];
    if (large_board_) return can_capture(variant_, position);
    std::uint64_t within_reach = 0;
    for (std::uint64_t rest = mover.men.low(); rest != 0; rest &= rest - 1) {
      within_reach |= reach[0][std::countr_zero(rest)];
    }
    for (std::uint64_t rest = mover.kings.low(); rest != 0; rest &= rest - 1) {
      within_reach |= reach[1][std::countr_zero(rest)];
    }
    return (within_reach & position.waiter().all().low()) != 0 && can_capture(variant_, position);
  }

 private:
  const Variant& variant_;
  bool large_board_;
  /// By colour, piece and square: the squares that it could jump on an otherwise empty board.
  std::array<std::array<std::array<std::uint64_t, 64>, 2>, 2> reach_{};
};

}  // namespace crownhead
